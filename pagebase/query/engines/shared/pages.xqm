(: The functions that read the database. pages.py fills the variables. :)
module namespace pages = "urn:pagebase:host:pages";

declare namespace err = "http://www.w3.org/2005/xqt-errors";

declare variable $pages:documents as document-node()* external;
declare variable $pages:catalog as xs:string external;

(: `urls`, `fetched` and `checked` are aligned with the documents. `answers` maps a question, such
   as "doc URL", to an array of positions among them, or to the reason why there is none. :)
declare %private variable $pages:parsed := parse-json($pages:catalog);
declare %private variable $pages:position-by-id := map:merge((
  for $document at $position in $pages:documents
  return map:entry(generate-id($document), $position),
  for $trees in $pages:derived?*
  for $position in 1 to array:size($trees)
  return map:entry(generate-id($trees($position)), $position)
));

(: By the name of a derivation: its trees, aligned with the documents. :)
declare %private variable $pages:derived := map:merge(
  for $entry in $pages:parsed?derived?*
  return map:entry($entry(1), array { $entry(2)?* ! parse-xml(.) })
);
declare %private variable $pages:elements := array:join(
  for $document in $pages:documents return [array { $document/descendant::* }]
);
declare %private variable $pages:mark-by-element := map:merge(
  for $name in map:keys($pages:derived)
  for $position in 1 to count($pages:documents)
  for $mark in $pages:derived($name)($position)/*/at
  let $element := $pages:elements($position)(xs:integer($mark/@element) + 1)
  return map:entry($name || " " || generate-id($element), $mark)
);

(: Saxon cannot call back, so a question with no answer yet is traced, and the run goes on to find
   more of them. With a guess, it goes on as if there were no such page, and stands if that is true.
   With a placeholder, it is always repeated. :)
declare %private function pages:ask(
  $kind as xs:string, $name as xs:string?, $may-guess as xs:boolean
) as item() {
  let $question := $kind || $name ! (" " || .)
  let $answer := $pages:parsed?answers($question)
  let $mark := if ($may-guess) then "guess:" else "placeholder:"
  return
    if (exists($answer)) then $answer
    else trace($mark || encode-for-uri($question), "pagebase-question")
      ! (if (starts-with(., "guess:")) then . else document {})
};

declare %private function pages:found($answer as item()) as document-node()* {
  typeswitch ($answer)
    case array(*) return for $position in $answer?* return $pages:documents[xs:integer($position)]
    case document-node() return $answer
    default return error(xs:QName("err:FODC0002"), $answer)
};

declare %private function pages:fact($name as xs:string, $node as node()?) as xs:string? {
  for $position in $node ! $pages:position-by-id(generate-id(root(.)))
  return $pages:parsed($name)($position)
};

declare function pages:collection($name as xs:string?) as document-node()* {
  pages:found(pages:ask("collection", $name, false()))
};

declare function pages:history($name as xs:string?) as document-node()* {
  pages:found(pages:ask("history", $name, false()))
};

declare function pages:search($words as xs:string?) as document-node()* {
  pages:found(pages:ask("search", string($words), false()))
};

declare function pages:uri-collection($name as xs:string?) as xs:anyURI* {
  pages:collection($name) ! xs:anyURI(pages:url(.))
};

(: A guess would fetch the URL, which is right only when no stored page is known to have it. :)
declare %private function pages:ask-for-page($url as xs:string, $harmless as xs:boolean) as item() {
  pages:ask(
    "doc",
    substring-before($url || "#", "#"),
    if ($pages:parsed?external) then $pages:parsed?knows-every-url else $harmless
  )
};

declare function pages:doc($url as xs:string?) as document-node()? {
  for $answer in $url ! pages:ask-for-page(., false())
  return
    if ($pages:parsed?external and $answer instance of xs:string) then doc(pages:absolute($url))
    else pages:found($answer)
};

declare function pages:doc-available($url as xs:string?) as xs:boolean {
  some $answer in $url ! pages:ask-for-page(., true())
  satisfies
    if ($answer instance of xs:string) then
      $pages:parsed?external and doc-available(pages:absolute($url))
    else true()
};

(: Unlike doc-available, it never looks outside. :)
declare function pages:is-stored($url as xs:string?) as xs:boolean {
  some $answer in $url ! pages:ask-for-page(., true()) satisfies not($answer instance of xs:string)
};

declare %private function pages:absolute($url as xs:string) as xs:anyURI {
  resolve-uri(iri-to-uri($url), $pages:parsed?base)
};

declare function pages:document-uri($node as node()?) as xs:anyURI? {
  $node[self::document-node()] ! head((xs:anyURI(pages:url(.)), document-uri(.)))
};

declare function pages:base-uri($node as node()?) as xs:anyURI? {
  let $url := pages:url($node)
  return if (exists($url)) then xs:anyURI($url) else base-uri($node)
};

declare function pages:url($node as node()?) as xs:string? {
  pages:fact("urls", $node)
};

(: How the style sheets hide an element of a rendered page: it is "removed" or "unseen". :)
declare function pages:styled-away($element as element()) as xs:string? {
  if ($pages:hides-any) then $pages:hiding-by-id(generate-id($element)) else ()
};

declare %private variable $pages:hides-any as xs:boolean := exists($pages:parsed?hidden);

(: `hidden` has, for each document, a map from an element's position to the way it is hidden. :)
declare %private variable $pages:hiding-by-id := map:merge(
  for $document at $position in $pages:documents
  for $ways in $pages:parsed?hidden($position)
  for $element at $place in $document/descendant::*
  for $way in $ways(string($place))
  return map:entry(generate-id($element), $way)
);

declare function pages:fetched($node as node()?) as xs:dateTime? {
  xs:dateTime(pages:fact("fetched", $node))
};

declare function pages:checked($node as node()?) as xs:dateTime? {
  xs:dateTime(pages:fact("checked", $node))
};

declare %private function pages:position($node as node()) as xs:integer {
  let $position := $pages:position-by-id(generate-id(root($node)))
  return
    if (exists($position)) then $position
    else error(
      QName("urn:pagebase:functions", "pb:not-stored"),
      "this function reads a stored page, but the query made or copied this node: "
        || "pass the page's own node"
    )
};

declare function pages:derived($node as node(), $name as xs:string) as element() {
  pages:position($node) ! array:get($pages:derived($name), .)/*
};

declare function pages:derived-for($element as node(), $name as xs:string) as element()? {
  if (pages:position($element) > 0)
  then $pages:mark-by-element($name || " " || generate-id($element))
  else ()
};

declare function pages:page-element($node as node(), $number as xs:integer) as element()? {
  let $elements := $pages:elements(pages:position($node))
  return if ($number >= 0 and $number < array:size($elements)) then $elements($number + 1) else ()
};
