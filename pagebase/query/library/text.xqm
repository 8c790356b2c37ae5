module namespace pb = "urn:pagebase:functions";

(: The column engine reads these strings too, with library.constant(). Elements go by local name. :)

(: Their own text is code. It is dropped even when the caller hands it in. :)
declare %private variable $pb:code-elements := "script style";

(: Below the given node, these are skipped whole, as if they were not there. So is any element with
   a `hidden` attribute, or a `style` that matches the pattern, ignoring case. :)
declare %private variable $pb:hidden-elements :=
  "datalist head iframe noembed noframes rp template";
declare %private variable $pb:hidden-style :=
  "(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)\s*(!\s*important\s*)?(;|$)";

(: There is a space where one of these starts, and where it ends. :)
declare %private variable $pb:block-elements :=
  "address article aside blockquote body br button caption center dd details dialog dir div dl dt
   fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main
   menu nav ol optgroup option p plaintext pre search section select summary table tbody td
   textarea tfoot th thead title tr ul xmp";

(: Characters that count as a space, and characters that are dropped. :)
declare %private variable $pb:space-characters :=
  "&#x85;&#xA0;&#x2000;&#x2001;&#x2002;&#x2003;&#x2004;&#x2005;&#x2006;&#x2007;&#x2008;&#x2009;&#x200A;&#x2028;&#x2029;&#x202F;&#x205F;&#x3000;";
declare %private variable $pb:invisible-characters := "&#xAD;&#x200B;&#x2060;&#xFEFF;";

declare %private variable $pb:is-code := pb:name-set($pb:code-elements);
declare %private variable $pb:is-hidden := pb:name-set($pb:hidden-elements);
declare %private variable $pb:is-block := pb:name-set($pb:block-elements);

(:~ What a reader sees of the items, as one string with single spaces. :)
declare function pb:text($items as item()*) as xs:string {
  let $pieces :=
    for $item in $items
    return
      typeswitch ($item)
        case element() | document-node() return pb:visible-text($item)
        case text() return string($item[not($pb:is-code(local-name(..)))])
        case comment() | processing-instruction() return ()
        default return string($item)
  return
    string-join($pieces, " ")
    => replace("[" || $pb:invisible-characters || "]", "")
    => replace("[" || $pb:space-characters || "]", " ")
    => normalize-space()
};

(: A block's start is the element itself. Its end shows in that the next text has another block
   around it than the one before. :)
declare %private function pb:visible-text($top as node()) as xs:string {
  let $hidden := $top/descendant::*[
    $pb:is-hidden(local-name()) or @hidden or @style[matches(., $pb:hidden-style, "i")]
  ]
  let $pieces :=
    $top/descendant::node()[
      if (self::text()) then not($pb:is-code(local-name(..))) else $pb:is-block(local-name(self::*))
    ]
    except outermost($hidden)/descendant-or-self::node()
  return string-join((
    $pieces[1][self::text()],
    for-each-pair($pieces, tail($pieces), function($before, $piece) {
      if ($piece instance of element()) then " "
      else if (pb:block-around($before) is pb:block-around($piece)) then $piece
      else (" ", $piece)
    })
  ))
};

declare %private function pb:block-around($node as node()) as node() {
  ($node/ancestor::*[$pb:is-block(local-name())][1], root($node))[1]
};

declare %private function pb:name-set($names as xs:string) as map(xs:string, xs:boolean) {
  map:merge(tokenize($names) ! map { .: true() })
};
