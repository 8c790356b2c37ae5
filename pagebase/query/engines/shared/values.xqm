(: Carries values and errors across the process boundary. values.py has the other half. :)
module namespace values = "urn:pagebase:host:values";

declare namespace err = "http://www.w3.org/2005/xqt-errors";

declare variable $values:variables as xs:string external;
declare variable $values:separator as xs:string external;
declare %private variable $values:parsed := parse-json($values:variables);

(: Only a batch has trees. A node in them travels as its number, and so keeps its identity. :)
declare %private variable $values:is-batch := exists($values:parsed("#trees"));
declare %private variable $values:trees :=
  for $tree in $values:parsed("#trees")?* return
    if ($tree(2) = "document") then
      (: A large document cannot be read as a fragment, and a constructed one may be no more. :)
      try { parse-xml($tree(4)) } catch * { parse-xml-fragment($tree(4)) }
    else values:node($tree(2), $tree(3), $tree(4));
declare %private variable $values:nodes := array {
  $values:trees ! descendant-or-self::node() ! (., @*)
};
declare %private variable $values:numbers := map:merge(
  for $node at $number in $values:nodes?* return map:entry(generate-id($node), $number)
);

declare %private variable $values:hiding-by-id := map:merge(
  for $lists in $values:parsed("#styled-away") ! values:read(.)
  for $way at $place in ("removed", "unseen")
  for $number in $lists($place)
  return map:entry(generate-id($values:nodes($number)), $way)
);

(: As pages:styled-away, for the trees of a batch. :)
declare function values:styled-away($element as element()) as xs:string? {
  $values:hiding-by-id(generate-id($element))
};

declare function values:variable($name as xs:string) as item()* {
  values:read($values:parsed($name))
};

declare %private function values:read($sequence as array(*)) as item()* {
  for $item in $sequence?*
  return
    if ($item instance of xs:string) then
      values:atomic(substring-before($item, ":"), substring-after($item, ":"))
    else
      switch ($item(1))
        case "array" return array:for-each(array:tail($item), values:read#1)
        case "node" return values:node($item(2), $item(3), $item(4))
        default return map:merge(
          for $entry in array:tail($item)?*
          return map:entry(values:read([$entry(1)]), values:read($entry(2)))
        )
};

(: A node with no parent, as a constructor makes it. :)
declare %private function values:node(
  $kind as xs:string, $name as xs:string, $content as xs:string
) as node() {
  switch ($kind)
    case "document" return parse-xml-fragment($content)
    case "element" return
      for $parsed in parse-xml-fragment($content)/*
      return element { node-name($parsed) } {
        for $prefix in in-scope-prefixes($parsed)
        return namespace { $prefix } { namespace-uri-for-prefix($prefix, $parsed) },
        $parsed/@*,
        $parsed/node()
      }
    (: A detached attribute has lost the namespace of its prefix. :)
    case "attribute" return attribute { replace($name, ".*:", "") } { $content }
    case "comment" return comment { $content }
    case "processing-instruction" return processing-instruction { $name } { $content }
    default return text { $content }
};

declare %private function values:atomic($type as xs:string, $text as xs:string) as item() {
  switch ($type)
    case "" return $text
    case "untypedAtomic" return xs:untypedAtomic($text)
    case "integer" return xs:integer($text)
    case "double" return xs:double($text)
    (: Saxon's cast alone makes a whole decimal an integer. :)
    case "decimal" return xs:decimal($text) + 0.0
    case "boolean" return xs:boolean($text)
    case "anyURI" return xs:anyURI($text)
    case "sent-node" return $values:nodes(xs:integer($text))
    case "sent-QName" return QName(replace($text, "^\{|\}[^}]*$", ""), replace($text, "^.*\}", ""))
    case "integers" return array { tokenize($text, " ") ! xs:integer(.) }
    case "dateTime" return xs:dateTime($text)
    case "date" return xs:date($text)
    case "time" return xs:time($text)
    case "float" return xs:float($text)
    case "dayTimeDuration" return xs:dayTimeDuration($text)
    case "yearMonthDuration" return xs:yearMonthDuration($text)
    case "duration" return xs:duration($text)
    case "gYearMonth" return xs:gYearMonth($text)
    case "gYear" return xs:gYear($text)
    case "gMonthDay" return xs:gMonthDay($text)
    case "gMonth" return xs:gMonth($text)
    case "gDay" return xs:gDay($text)
    case "hexBinary" return xs:hexBinary($text)
    case "base64Binary" return xs:base64Binary($text)
    case "QName" return xs:QName($text)
    default return error(xs:QName("err:XPST0051"), "a variable cannot have the type xs:" || $type)
};

declare function values:result($items as item()*) as xs:string {
  string-join(values:write($items), $values:separator)
};

declare %private function values:write($items as item()*) as xs:string* {
  for $item in $items
  return typeswitch ($item)
    case xs:string return ":" || $item
    case xs:QName return
      if ($values:is-batch) then "sent-QName:{" || namespace-uri-from-QName($item) || "}" || $item
      else "QName:" || $item
    case xs:anyAtomicType return values:type($item) || ":" || $item
    case node() return
      if ($values:is-batch) then values:write-from-batch($item) else values:write-node($item)
    case map(*) return (
      "(", for $key in map:keys($item) return (values:write(($key, $item($key))), ","), "}"
    )
    case array(*) return (
      "(", for $index in 1 to array:size($item) return (values:write($item($index)), ","), "]"
    )
    default return
      if ($values:is-batch) then "function:"
      else error(
        xs:QName("err:SENR0001"), "the result holds a function: call it, and return its value"
      )
};

declare %private function values:write-node($node as node()) as xs:string {
  typeswitch ($node)
    case element() return "element:" || name($node) || " " || serialize($node)
    case document-node() return "document: " || serialize($node)
    default return values:kind($node) || ":" || name($node) || " " || $node
};

(: Of new nodes, only a document or an element with no parent is all there in its text. :)
declare %private function values:write-from-batch($node as node()) as xs:string {
  let $is-whole := empty($node/..) and ($node/self::* or $node/self::document-node())
  let $number := if (empty($values:trees)) then () else $values:numbers(generate-id($node))
  return
    if (exists($number)) then "sent-node:" || $number
    else if ($is-whole) then values:write-node($node)
    else "new node:"
};

(: A new node that is in a value twice would arrive as two, so one that cannot travel stands in. :)
declare function values:without-repeats($outcome as array(*)) as array(*) {
  let $nodes := values:nodes-in($outcome)
  return
    if (count($nodes) = count($nodes/.)) then $outcome
    else
      let $new := $nodes[not(map:contains($values:numbers, generate-id(.)))]
      return if (count($new) = count($new/.)) then $outcome else [attribute twice { }]
};

declare %private function values:nodes-in($items as item()*) as node()* {
  for $item in $items
  return typeswitch ($item)
    case node() return $item
    case map(*) | array(*) return values:nodes-in($item?*)
    default return ()
};

declare %private function values:type($item as xs:anyAtomicType) as xs:string {
  typeswitch ($item)
    case xs:untypedAtomic return "untypedAtomic"
    case xs:integer return "integer"
    case xs:double return "double"
    case xs:decimal return "decimal"
    case xs:boolean return "boolean"
    case xs:anyURI return "anyURI"
    case xs:dateTime return "dateTime"
    case xs:date return "date"
    case xs:time return "time"
    case xs:float return "float"
    case xs:dayTimeDuration return "dayTimeDuration"
    case xs:yearMonthDuration return "yearMonthDuration"
    case xs:duration return "duration"
    case xs:gYearMonth return "gYearMonth"
    case xs:gYear return "gYear"
    case xs:gMonthDay return "gMonthDay"
    case xs:gMonth return "gMonth"
    case xs:gDay return "gDay"
    case xs:hexBinary return "hexBinary"
    default return "base64Binary"
};

declare %private function values:kind($node as node()) as xs:string {
  typeswitch ($node)
    case text() return "text"
    case attribute() return "attribute"
    case comment() return "comment"
    case processing-instruction() return "processing-instruction"
    default return "namespace"
};

(: With external access off, Saxon's own gives an empty string, not an empty sequence. :)
declare function values:environment-variable($name as xs:string) as xs:string? { () };

(: Saxon's text for an error often lacks the line and the code, so they go into its description. :)
declare function values:fail($code as xs:QName?, $description as xs:string?, $line as xs:integer?) {
  let $prefix := "pb:"[namespace-uri-from-QName($code) = "urn:pagebase:functions"]
  let $name := $prefix || local-name-from-QName($code)
  return error($code, concat("[[", $line, "|", $name, "]]", $description, "[[end]]"))
};
