module namespace pb = "urn:pagebase:functions";

(: The column engine reads these strings too, with library.constant(). Elements go by local name. :)

(: Their own text is code. It is dropped even when the caller hands it in. :)
declare %private variable $pb:code-elements := "script style";

(: In these, no name means what it means in HTML. Every text is a value, and stands apart. :)
declare %private variable $pb:data-elements := "csv json";

(: Below the given node, these are skipped whole, as if they were not there. So is any element with
   a `hidden` attribute, or a `style` that matches the pattern, ignoring case, and any that the
   style sheets hid when its page was rendered. :)
declare %private variable $pb:hidden-elements :=
  "datalist head iframe noembed noframes rp";
declare %private variable $pb:hidden-style :=
  "(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))\s*(!\s*important\s*)?(;|$)";

(: ANCESTOR/NAME: annotations and fallbacks. Elsewhere, as in a feed, these names hold data. :)
declare %private variable $pb:hidden-within :=
  "html/audio html/canvas html/meter html/progress html/video math/annotation math/annotation-xml
   math/mphantom ruby/rt ruby/rtc svg/defs svg/desc svg/metadata svg/symbol svg/title";

(: A `template` is hidden unless its `shadowrootmode` matches this, ignoring case. :)
declare %private variable $pb:shadow-root-mode := "^(open|closed)$";

(: A raised link with such a text is a footnote's mark, which would run into the text before it. :)
declare %private variable $pb:footnote-mark := "^\s*[0-9][0-9,\s&#x2013;\-]*$";

(: Digits on both sides of any other element's edge are two numbers, as in $19<small>97</small>. :)
declare %private variable $pb:emphasis-elements := "b em i mark strong u";
(: But emphasis sets off cents too, where the element around it has a currency sign. :)
declare %private variable $pb:cents := "^[0-9]{2}([^0-9]|$)";
declare %private variable $pb:currency-sign := "[$¢£¥฿₠-₿￥]";
declare %private variable $pb:superscript-digits := "⁰¹²³⁴⁵⁶⁷⁸⁹";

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
declare %private variable $pb:is-data := pb:name-set($pb:data-elements);
declare %private variable $pb:is-emphasis := pb:name-set($pb:emphasis-elements);
declare %private variable $pb:hiding-ancestor := map:merge(
  tokenize($pb:hidden-within) ! map { substring-after(., "/"): substring-before(., "/") }
);
declare %private variable $pb:may-hide := pb:name-set(
  string-join(($pb:hidden-elements, map:keys($pb:hiding-ancestor), "a dialog sup template"), " ")
);
declare %private variable $pb:is-block := pb:name-set($pb:block-elements);

(:~ What a reader sees of the items, as one string with single spaces. :)
declare function pb:text($items as item()*) as xs:string {
  let $pieces :=
    for $item in $items
    return
      typeswitch ($item)
        case element() | document-node() return
          if (pb:lies-in-data($item)) then $item/descendant::text() ! string()
          else pb:visible-text($item)
        case text() return string($item[not($pb:is-code(local-name(..))) or pb:lies-in-data(.)])
        case comment() | processing-instruction() return ()
        default return string($item)
  return
    string-join($pieces, " ")
    => replace("[" || $pb:invisible-characters || "]", "")
    => replace("[" || $pb:space-characters || "]", " ")
    => normalize-space()
};

declare %private function pb:lies-in-data($node as node()) as xs:boolean {
  exists($node/(ancestor-or-self::* | self::document-node()/*)[$pb:is-data(local-name())])
};

declare %private function pb:visible-text($top as node()) as xs:string {
  let $is-composed :=
    exists($top/descendant-or-self::*:slot) or exists($top/descendant::*:template/@shadowrootmode)
  let $pieces :=
    if ($is-composed) then pb:composed-content($top)
    else
      $top/descendant::node()[
        if (self::text()) then not($pb:is-code(local-name(..)))
        else $pb:is-block(local-name(self::*))
      ]
      except outermost($top/descendant::*[pb:hides-content(.)])/descendant-or-self::node()
  let $seams := (
    "none",
    for-each-pair($pieces, tail($pieces), function($before, $piece) {
      (: A block's start is the element itself. Unless it comes again, its end shows in that the
         next text has another block around it than the one before. :)
      if ($piece instance of element()) then "space"
      else if ($is-composed or pb:block-around($before) is pb:block-around($piece))
        then pb:seam($before, $piece)
      else "space"
    })
  )
  return string-join(
    for $piece at $place in $pieces
    let $seam := $seams[$place]
    return (
      " "[$seam = "space"],
      if ($piece instance of element()) then ()
      else if ($seam = "up" or $seams[$place + 1] = "down")
        then translate($piece, "0123456789", $pb:superscript-digits)
      else string($piece)
    )
  )
};

(: The texts in the order shown, and each block at its start and its end. :)
declare %private function pb:composed-content($parent as node()) as node()* {
  for $node in pb:shown-children($parent)
  return
    typeswitch ($node)
      case text() return $node[not($pb:is-code(local-name(..)))]
      case element() return
        if (pb:hides-content($node)) then ()
        else
          let $edge := $node[$pb:is-block(local-name())]
          return ($edge, pb:composed-content($node), $edge)
      default return ()
};

(: A shadow root is shown in place of its host's other children, and those in its slots. :)
declare %private function pb:shown-children($parent as node()) as node()* {
  let $shadow := $parent/*:template[pb:is-shadow-root(.)][1]
  let $root := $parent/self::*:slot/pb:shadow-root-around(.)
  let $name := string($parent/@name)
  let $is-first := $root and $parent is
    $root/descendant::*:slot[string(@name) = $name][pb:shadow-root-around(.) is $root][1]
  let $assigned :=
    $root[$is-first]/../(text() | *[not(pb:is-shadow-root(.))])[string(@slot) = $name]
  return if ($shadow) then $shadow else if ($assigned) then $assigned else $parent/node()
};

declare %private function pb:shadow-root-around($node as node()) as element()? {
  $node/ancestor::*:template[pb:is-shadow-root(.)][1]
};

declare %private function pb:is-shadow-root($element as element()) as xs:boolean {
  matches($element/self::*:template/@shadowrootmode, $pb:shadow-root-mode, "i")
};

declare %private function pb:hides-content($element as element()) as xs:boolean {
  $element/@hidden or $element/@style[matches(., $pb:hidden-style, "i")]
  or $pb:may-hide(local-name($element)) and pb:hides-by-name($element, local-name($element))
  or exists(pb:styled-away($element))
};

declare %private function pb:hides-by-name(
  $element as element(), $name as xs:string
) as xs:boolean {
  if ($name = "a") then $element/*:sup[. = ..] and matches($element, $pb:footnote-mark)
  else if ($name = "sup") then $element/descendant::*:a and matches($element, $pb:footnote-mark)
  else if ($name = "template") then not(pb:is-shadow-root($element))
  else if ($name = "dialog") then not($element/@open) and $element/ancestor::*:html
  else
    every $within in $pb:hiding-ancestor($name)
    satisfies $element/ancestor::*[local-name() = $within]
};

(: How two texts meet within a block. Digits may go "up" into a sup, or come "down" from one. :)
declare %private function pb:seam($before as node(), $piece as node()) as xs:string {
  if (not(pb:is-digit(substring($piece, 1, 1)) and $before instance of text())) then "none"
  else
    let $length := string-length($before)
    let $last := substring($before, $length)
    let $was-raised := exists($before/ancestor::*:sup)
    let $is-raised := exists($piece/ancestor::*:sup)
    return
      if ($last = (".", ",") and pb:is-digit(substring($before, $length - 1, 1))) then
        (: $24.<sup>95</sup> is one number, and 450.<sup>2</sup> is not. :)
        if ($is-raised and not($was-raised or matches($piece, $pb:cents))) then "up" else "none"
      else if (not(pb:is-digit($last))) then "none"
      else if ($was-raised ne $is-raised) then (if ($is-raised) then "up" else "down")
      else if ($before/.. is $piece/..) then "none"
      else if (not(pb:element-around($before) is pb:element-around($piece))) then "space"
      else if (matches($piece, $pb:cents) and matches(pb:element-around($piece), $pb:currency-sign))
        then "space"
      else "none"
};

declare %private function pb:is-digit($character as xs:string) as xs:boolean {
  $character and contains("0123456789", $character)
};

declare %private function pb:element-around($node as node()) as node() {
  ($node/ancestor::*[not($pb:is-emphasis(local-name()))][1], root($node))[1]
};

declare %private function pb:block-around($node as node()) as node() {
  ($node/ancestor::*[$pb:is-block(local-name())][1], root($node))[1]
};

declare %private function pb:name-set($names as xs:string) as map(xs:string, xs:boolean) {
  map:merge(tokenize($names) ! map { .: true() })
};
