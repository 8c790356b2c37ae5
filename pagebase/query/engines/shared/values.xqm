(: Carries values and errors across the process boundary. values.py has the other half. :)
module namespace values = "urn:pagebase:host:values";

declare namespace err = "http://www.w3.org/2005/xqt-errors";

declare variable $values:variables as xs:string external;
declare variable $values:separator as xs:string external;
declare %private variable $values:parsed := parse-json($values:variables);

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

declare %private function values:atomic($type as xs:string, $text as xs:string) as xs:anyAtomicType {
  switch ($type)
    case "" return $text
    case "untypedAtomic" return xs:untypedAtomic($text)
    case "integer" return xs:integer($text)
    case "double" return xs:double($text)
    (: Saxon's cast alone makes a whole decimal an integer. :)
    case "decimal" return xs:decimal($text) + 0.0
    case "boolean" return xs:boolean($text)
    case "anyURI" return xs:anyURI($text)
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
    case xs:anyAtomicType return values:type($item) || ":" || $item
    case element() return "element:" || name($item) || " " || serialize($item)
    case document-node() return "document: " || serialize($item)
    case node() return values:kind($item) || ":" || name($item) || " " || $item
    case map(*) return (
      "(", for $key in map:keys($item) return (values:write(($key, $item($key))), ","), "}"
    )
    case array(*) return (
      "(", for $index in 1 to array:size($item) return (values:write($item($index)), ","), "]"
    )
    default return error(
      xs:QName("err:SENR0001"), "the result holds a function: call it, and return its value"
    )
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
    case xs:base64Binary return "base64Binary"
    default return "QName"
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
