(: What BaseX needs beside, or in place of, the declarations in ../shared/*.xqm. None of this is
   rewritten, so here the standard functions are BaseX's own. :)
declare namespace host = "urn:pagebase:basex";
declare namespace pages = "urn:pagebase:host:pages";
declare namespace values = "urn:pagebase:host:values";

declare variable $values:parsed := parse-json($values:variables);

declare function host:opaque($items) { $items };

declare function host:numbered($items) as array(*)+ {
  if (exists($items)) then for $item at $place in $items return [$item, $place] else [(), 0]
};

declare function host:path($node as node()?) as xs:string? {
  for $own in $node
  let $steps := string-join(($own/ancestor-or-self::node())[..] ! ("/" || host:step(.)))
  return
    if (root($own) instance of document-node()) then head(($steps[.], "/"))
    else "Q{http://www.w3.org/2005/xpath-functions}root()" || $steps
};

declare function host:step($node as node()) as xs:string {
  let $name := "Q{" || namespace-uri($node) || "}" || local-name($node)
  let $numbered := function($test, $alike) { $test || "[" || count($alike) + 1 || "]" }
  return typeswitch ($node)
    case attribute() return "@" || (if (namespace-uri($node)) then $name else local-name($node))
    case text() return $numbered("text()", $node/preceding-sibling::text())
    case comment() return $numbered("comment()", $node/preceding-sibling::comment())
    case element() return $numbered(
      $name,
      $node/preceding-sibling::*
        [local-name() = local-name($node)][namespace-uri() = namespace-uri($node)]
    )
    default return $numbered(
      "processing-instruction(" || name($node) || ")",
      $node/preceding-sibling::processing-instruction()[name() = name($node)]
    )
};

(: Pages. But for searches, every question that has an answer is in the catalog, under the URL as
   it is stored. :)

declare function pages:ask(
  $kind as xs:string, $name as xs:string?, $may-guess as xs:boolean
) as item() {
  let $answer := $pages:parsed?answers($kind || $name ! (" " || .))
  return
    if (exists($answer)) then $answer
    else if ($kind = "search") then host:ask-later("pagebase-search:" || encode-for-uri($name) || ";")
    else "there is no collection '" || $name || "'"
};

(: Words that the query computes. The client reads them in the trace or the error, and runs it again. :)
declare function host:ask-later($question as xs:string) as item() {
  if ($pages:parsed?stops-to-ask) then error(xs:QName("host:question"), $question)
  else array { trace($question)[. = ""] }
};

declare function pages:ask-for-page($url as xs:string, $harmless as xs:boolean) as item() {
  let $bare := substring-before($url || "#", "#")
  let $answer := $pages:parsed?answers("doc " || $bare)
  return
    if (exists($answer)) then $answer
    else head((
      host:stored-url($bare) ! $pages:parsed?answers("doc " || .),
      "no stored page has the URL " || $bare || ": add it, or fetch it with --allow-external"
    ))
};

(: As store/urls.py spells it. :)
declare function host:stored-url($text as xs:string) as xs:string? {
  for $url in pb:resolve-url($text, ())
  return
    if (starts-with($url, "file:")) then
      let $path := substring-before($url || "?", "?")
      let $parts := analyze-string($path, "%[0-9a-fA-F]{2}|[%^]")/* ! string()
      return string-join($parts ! host:file-spelling(.)) || substring-after($url, $path)
    else replace($url, "^([^/]*//)[^/?]*@", "$1")
};

declare variable $host:unescaped := map:merge(
  for $code in 33 to 126
  let $character := codepoints-to-string($code)
  where matches($character, "[A-Za-z0-9_.~/!$&amp;'()*+,;=:@\[\]|\-]")
  let $digits := ($code idiv 16, $code mod 16) ! substring("0123456789ABCDEF", . + 1, 1)
  return map:entry("%" || string-join($digits), $character)
);

declare function host:file-spelling($part as xs:string) as xs:string {
  if ($part = ("%", "^")) then encode-for-uri($part)
  else if (starts-with($part, "%")) then upper-case($part) ! head(($host:unescaped(.), .))
  else $part
};

(: Maps. See maps.py. :)

declare variable $host:order := QName("urn:pagebase:basex", "order");

declare function host:map-keys($map as map(*)) as xs:anyAtomicType* {
  if (map:contains($map, $host:order)) then $map($host:order) else map:keys($map)
};

declare function host:map-size($map as map(*)) as xs:integer {
  map:size($map) - (if (map:contains($map, $host:order)) then 1 else 0)
};

declare function host:map-for-each($map as map(*), $action as function(*)) as item()* {
  for $key in host:map-keys($map) return $action($key, $map($key))
};

declare function host:map-put($map as map(*), $key as xs:anyAtomicType, $value) as map(*) {
  let $changed := map:put($map, $key, $value)
  return
    if (map:contains($map, $key)) then $changed
    else map:put($changed, $host:order, (host:map-keys($map), $key))
};

declare function host:map-remove($map as map(*), $keys as xs:anyAtomicType*) as map(*) {
  let $rest := map:remove($map, $keys)
  return map:put($rest, $host:order, host:map-keys($map)[map:contains($rest, .)])
};

declare function host:map-merge($maps as map(*)*) as map(*) { host:map-merge($maps, map {}) };

declare function host:map-merge($maps as map(*)*, $options as map(*)) as map(*) {
  let $merged := map:merge($maps ! map:remove(., $host:order), host:plain($options))
  let $keys := $maps ! host:map-keys(.)
  return map:put(
    $merged,
    $host:order,
    if (count($keys) = map:size($merged)) then $keys
    else
      let $first := map:merge(for $key at $place in $keys return map:entry($key, $place))
      for $key at $place in $keys
      where $first($key) = $place
      return $key
  )
};

declare function host:map-find($items, $key as xs:anyAtomicType) as array(*) {
  array:join(
    for $item in $items[. instance of map(*) or . instance of array(*)]
    return (
      $item[. instance of map(*)][map:contains(., $key)] ! [.($key)],
      host:map-find(host:members($item), $key)
    )
  )
};

declare function host:members($items) as item()* {
  for $item in $items
  return if ($item instance of map(*)) then host:map-keys($item) ! $item(.) else $item?*
};

(: Without the entries that hold the order, at any depth. :)
declare function host:plain($items) as item()* {
  for $item in $items
  return typeswitch ($item)
    case map(*) return map:merge(host:map-keys($item) ! map:entry(., host:plain($item(.))))
    case array(*) return array:for-each($item, host:plain#1)
    default return $item
};

declare function host:deep-equal($left, $right) as xs:boolean {
  deep-equal(host:plain($left), host:plain($right))
};

declare function host:deep-equal($left, $right, $collation as xs:string) as xs:boolean {
  deep-equal(host:plain($left), host:plain($right), $collation)
};

(: JSON. Only its XML form tells the order of keys. :)

declare function host:json-to-xml($text as xs:string?) { json-to-xml($text) };

declare function host:json-to-xml($text as xs:string?, $options as map(*)) {
  json-to-xml($text, host:only($options, ("liberal", "duplicates", "validate", "escape", "fallback")))
};

declare function host:parse-json($text as xs:string?) as item()? { host:parse-json($text, map {}) };

declare function host:parse-json($text as xs:string?, $options as map(*)) as item()? {
  let $given := host:only($options, ("liberal", "duplicates", "escape", "fallback"))
  for $value in parse-json($text, $given)
  return host:in-order($value, json-to-xml($text, map:remove($given, "duplicates"))/*)
};

declare function host:in-order($value, $written as element()?) as item()? {
  typeswitch ($value)
    case map(*) return
      let $entries := $written/*[map:contains($value, string(@key))]
      let $keys := distinct-values(($entries/@key ! string(), map:keys($value)))
      let $entry-of := map:merge($entries ! map:entry(string(@key), .))
      return map:merge((
        $keys ! map:entry(., host:in-order($value(.), $entry-of(.))), map:entry($host:order, $keys)
      ))
    case array(*) return
      let $members := $written/*
      return array:join(
        for $place in 1 to array:size($value)
        return [host:in-order($value($place), $members[$place])]
      )
    default return $value
};

declare function host:json-doc($url as xs:string?) { host:parse-json(unparsed-text($url)) };

declare function host:json-doc($url as xs:string?, $options as map(*)) {
  host:parse-json(unparsed-text($url), $options)
};

declare function host:only($options as map(*), $names as xs:string*) as map(*) {
  map:merge($names[map:contains($options, .)] ! map:entry(., host:plain($options(.))))
};

(: Serialising. BaseX would indent, and would read a file for a parameter of its own. :)

declare variable $host:serialization-parameters := tokenize("
  allow-duplicate-names byte-order-mark cdata-section-elements doctype-public doctype-system
  encoding escape-uri-attributes html-version include-content-type indent item-separator
  json-node-output-method media-type method normalization-form omit-xml-declaration standalone
  suppress-indentation undeclare-prefixes use-character-maps version
");

declare function host:serialize($items) as xs:string {
  serialize($items, map { "indent": false(), "method": "xml" })
};

declare function host:serialize($items, $parameters as item()?) as xs:string {
  let $given :=
    if ($parameters instance of map(*)) then $parameters
    else map:merge($parameters/*[@value] ! map:entry(local-name(), string(@value)))
  let $options := map:merge((
    host:only($given, $host:serialization-parameters), map { "indent": false(), "method": "xml" }
  ))
  let $text := serialize(host:plain($items), $options)
  return
    if ($text and string($options?method) = "json") then host:json($items, $options, "&#10;")
    else $text
};

declare function host:json($item, $options as map(*), $line as xs:string) as xs:string {
  let $indents := string($options?indent) = ("true", "yes", "1")
  let $inner := $line || "  "
  let $enclose := function($opening, $parts, $closing) {
    if ($indents and exists($parts))
    then $opening || $inner || string-join($parts, "," || $inner) || $line || $closing
    else $opening || string-join($parts, ",") || $closing
  }
  return typeswitch ($item)
    case map(*) return $enclose(
      "{",
      for $key in host:map-keys($item)
      return serialize(string($key), $options) || ":" || " "[$indents]
        || host:json($item($key), $options, $inner),
      "}"
    )
    case array(*) return
      $enclose("[", (1 to array:size($item)) ! host:json($item(.), $options, $inner), "]")
    case empty-sequence() return "null"
    default return serialize($item, map:put($options, "indent", false()))
};

(: Without --allow-external. :)

declare function host:refuse($url as xs:string?) as empty-sequence() {
  $url ! error(
    QName("http://www.w3.org/2005/xqt-errors", "FOUT1170"),
    "cannot read " || . || ": a query reads only the database, unless given --allow-external"
  )
};

declare function host:closed-unparsed-text($url) { host:refuse($url) };
declare function host:closed-unparsed-text($url, $encoding) { host:refuse($url) };
declare function host:closed-unparsed-text-lines($url) { host:refuse($url) };
declare function host:closed-unparsed-text-lines($url, $encoding) { host:refuse($url) };
declare function host:closed-json-doc($url) { host:refuse($url) };
declare function host:closed-json-doc($url, $options) { host:refuse($url) };
declare function host:closed-unparsed-text-available($url) { false() };
declare function host:closed-unparsed-text-available($url, $encoding) { false() };
declare function host:closed-environment-variable($name) { () };
declare function host:closed-available-environment-variables() { () };

(: BaseX's parser of whole documents follows entities and XInclude. That of fragments cannot. :)
declare function host:closed-parse-xml($text as xs:string?) as document-node()? {
  for $whole in $text
  let $body := $whole
    => replace("^&#xFEFF;?<\?xml\s[^>]*>", "")
    => replace("^\s*<!DOCTYPE\s[^\[>]*>", "")
  let $fail := function($reason) {
    error(QName("http://www.w3.org/2005/xqt-errors", "FODC0006"), $reason)
  }
  return
    if (matches($body, "^\s*<!DOCTYPE")) then
      $fail("on BaseX, parse-xml() takes a DOCTYPE with declarations only with --allow-external")
    else
      let $parsed := parse-xml-fragment($body)
      return
        if (count($parsed/*) != 1 or $parsed/text()[normalize-space()])
        then $fail("parse-xml() takes one root element, with no text around it")
        else if ($parsed/text()) then document { $parsed/node() except $parsed/text() }
        else $parsed
};

()
