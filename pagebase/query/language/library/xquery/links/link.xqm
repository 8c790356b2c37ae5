module namespace pb = "urn:pagebase:functions";

(:~ The absolute URL that each attribute links to. Of an element it takes `href`, `src`, or else the
    text, as in a feed's `link`. :)
declare function pb:link($nodes as node()*) as xs:string* {
  for $node in $nodes
  for $reference in
    if ($node instance of element())
    then ($node/@href, $node/@src, $node[not(self::*:a)][normalize-space()])[1]
    else $node
  return pb:resolve-url($reference, pb:link-base($reference))
};

(:~ What fn:base-uri stands for where a link is resolved against it. :)
declare function pb:base-uri($node as node()?) as xs:string? {
  for $own in $node
  return if (exists(pb:url($own))) then pb:link-base($own) else base-uri($own)
};

(: The page's URL, changed by its first `base` element, or in XML by each `xml:base` in force. :)
declare %private function pb:link-base($node as node()) as xs:string? {
  fold-left(
    ((root($node)/descendant::base/@href)[1], $node/ancestor-or-self::*/@xml:base),
    pb:url($node),
    function($base, $href) {
      (pb:resolve-url($href, $base)[not(matches(., "^(data|javascript):"))], $base)[1]
    }
  )
};
