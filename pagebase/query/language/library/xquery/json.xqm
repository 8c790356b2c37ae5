module namespace pb = "urn:pagebase:functions";

(: The words of xml_names.py, and the characters that they stand for. :)
declare %private variable $pb:name-words :=
  "AMP APOS AT BANG COLON COMMA DASH DOLLAR DOT EQ HASH LBRACE LBRACKET LPAREN LT PERCENT PLUS QUERY QUOTE RBRACE RBRACKET RPAREN SEMI STAR EMPTY";
declare %private variable $pb:name-characters := "&amp;'@!:,-$.=#{[(<%+?""}]);*";

(:~ The JSON text that a JSON page, or an element of one, stands for. :)
declare function pb:json($node as node()?) as xs:string? {
  for $element in $node/(self::* | self::document-node()/*)
  return
    if ($element/@kind = "lines") then string-join($element/* ! pb:json-value(.), "&#10;")
    else pb:json-value($element)
};

(: For json-doc. JSON Lines give an array. :)
declare function pb:page-json($page as node()?) as xs:string {
  if ($page/json) then pb:json-value($page/json)
  else error(xs:QName("err:FOJS0001"), "json-doc: " || pb:url($page) || " is not JSON; use doc()")
};

declare %private function pb:json-value($element as element()) as xs:string {
  let $kind := string($element/@kind)
  let $members := $element/node()[pb:is-json-member(.)]
  return
    if ($kind = ("array", "lines")) then
      "[" || string-join($element/* ! pb:json-value(.), ",") || "]"
    else if (exists($members) or $kind = "object") then
      "{" || substring(string-join($members ! pb:json-member(.)), 2) || "}"
    else if ($kind = "null") then "null"
    else if ($element/@exact != "") then string($element/@exact)
    else if (
      $kind != "string"
      and matches($element, "^(-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+\-]?[0-9]+)?|true|false)$")
      and not(contains($element, "&#10;"))
    ) then string($element)
    else '"' || pb:json-escaped($element) || '"'
};

declare %private function pb:is-json-member($node as node()) as xs:boolean {
  $node instance of element() or $node instance of processing-instruction(empty-array)
};

(: With the comma before it. The items of an array share its key and its brackets. :)
declare %private function pb:json-member($member as node()) as xs:string {
  if ($member instance of element()) then
    let $before := $member/preceding-sibling::node()[pb:is-json-member(.)][1]
    let $after := $member/following-sibling::node()[pb:is-json-member(.)][1]
    let $goes-on := pb:json-same-array($before, $member)
    let $has-more := pb:json-same-array($member, $after)
    let $is-item := $goes-on or $has-more or exists($member/@array)
    return concat(
      if ($goes-on) then "," else "," || pb:json-key(name($member)) || "["[$is-item],
      pb:json-value($member),
      "]"[$is-item and not($has-more)]
    )
  else "," || pb:json-key(string($member)) || "[]"
};

declare %private function pb:json-same-array($first as node()?, $second as node()?) as xs:boolean {
  exists($first/self::*) and exists($second/self::*[not(@repeated)])
  and name($first) = name($second)
};

(: No name holds a space, so spaces can set the words apart. :)
declare %private function pb:json-key($name as xs:string) as xs:string {
  let $words := "_(" || translate($pb:name-words, " ", "|") || "|U(10|[0-9A-F])?[0-9A-F]{4})_"
  let $parts :=
    for $part at $place in tokenize(replace($name, $words, " $1 "), " ")
    return if ($place mod 2 = 1) then $part else pb:json-character($part)
  return '"' || string-join($parts) || '":'
};

declare %private function pb:json-character($word as xs:string) as xs:string {
  if (not(starts-with($word, "U"))) then
    pb:json-escaped(substring($pb:name-characters, index-of(tokenize($pb:name-words), $word), 1))
  else
    let $code := fold-left(
      string-to-codepoints(substring($word, 2)),
      0,
      function($code, $digit) { 16 * $code + $digit - (if ($digit > 57) then 55 else 48) }
    )
    return
      if (matches($word, "^U(000[0-8BCEF]|001.|D[89A-F]..|FFF[EF])$")) then
        "\u" || substring($word, 2)
      else pb:json-escaped(codepoints-to-string($code))
};

declare %private function pb:json-escaped($text as xs:string) as xs:string {
  if (not(matches($text, '["\\\n\r\t]'))) then $text
  else
    $text
    => replace('["\\]', "\\$0")
    => replace("\n", "\\n")
    => replace("\r", "\\r")
    => replace("\t", "\\t")
};
