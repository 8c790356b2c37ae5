module namespace pb = "urn:pagebase:functions";

(: HTML's character references, as " amp;&" and so on. library/__init__.py gives the value. :)
declare %private variable $pb:character-references as xs:string external;

declare %private variable $pb:json-string := '"[^"\\]*(?:\\.[^"\\]*)*"';

(:~ The JSON-LD objects of each node's page. Arrays and @graph are opened. :)
declare function pb:json-ld($nodes as node()*) as map(*)* {
  for $script in $nodes/root()/descendant::*:script
  where matches($script/@type, "^\s*application/ld\+json\s*(;|$)", "i")
  return pb:json-ld-things(pb:script-json($script))
};

declare %private function pb:json-ld-things($json as item()*) as map(*)* {
  for $thing in array:flatten($json)[. instance of map(*)]
  return (
    $thing[not(map:contains(., "@graph")) or map:contains(., "@type")],
    pb:json-ld-things($thing("@graph"))
  )
};

(: Each step runs only if the one before gave no valid JSON. :)
declare %private function pb:script-json($script as element()) as item()* {
  let $text := string($script)
  return
    try { pb:exact-json($text) }
    catch * {
      try { pb:exact-json(pb:unwrapped-json($text)) }
      catch * {
        try {
          [pb:exact-json(pb:mended-json($text))]
          ! (., pb:note($script, "a JSON-LD script is not valid JSON, and was mended"))
        }
        catch * { pb:note($script, "a JSON-LD script is not valid JSON, and was left out") }
      }
    }
};

(: Pages wrap their JSON in CDATA or comment marks, leave last commas, and break strings. :)
declare %private function pb:unwrapped-json($text as xs:string) as xs:string {
  let $wrapping := "//[^\n{\[]*(?:\[CDATA\[)?|/\*.*?\*/|<!\[CDATA\[|<!--|-->|\]\]>|;"
  return
    replace($text, "(" || $pb:json-string || ")|" || $wrapping, "$1", "s")
    => replace("(" || $pb:json-string || ")|,\s*([}\]])", "$1$2", "s")
    => translate("&#9;&#10;&#13;", "   ")
};

(: Faults with one reading: a script escaped as HTML, escapes that JSON lacks, and objects that
   follow each other without a list or a comma. :)
declare %private function pb:mended-json($text as xs:string) as xs:string {
  let $is-escaped := matches($text, '^[^"]*\{\s*&amp;(quot|#0*34|#x0*22);', "i")
  let $quoted :=
    pb:unwrapped-json(if ($is-escaped) then pb:decode-references($text) else $text)
    => replace("(\\\\)|\\(['&amp;])", "$1$2")
    => replace('(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|(\\)', "$1$2$2")
  (: No tab is left by now, so one can mark the places. Those after a string are taken out again. :)
  let $parted :=
    replace($quoted, "(" || $pb:json-string || ")|(\})\s*(\{)|(\])\s*(\[)", "$1$2$4&#9;$3$5", "s")
    => replace('"\t', '"')
    => translate("&#9;", ",")
  return "[" || replace($parted, ",\s*$", "") || "]"
};

(: parse-json would make every number a double. :)
declare function pb:exact-json($text as xs:string?) as item()? {
  if (normalize-space($text)) then pb:exact-value(json-to-xml($text)/*) else ()
};

declare %private function pb:exact-value($value as element()) as item()? {
  switch (local-name($value))
    case "string" return pb:decode-references(string($value))
    case "map" return map:merge(
      for $member in $value/* return map:entry(string($member/@key), pb:exact-value($member)),
      map { "duplicates": "use-last" }
    )
    case "array" return array:join(for $member in $value/* return [pb:exact-value($member)])
    case "number" return
      (: BaseX has no integers beyond 64 bits. :)
      if (matches($value, "^-?[0-9]{1,18}$")) then xs:integer($value)
      else if (matches($value, "[eE]")) then xs:double($value)
      else xs:decimal($value)
    case "boolean" return xs:boolean($value)
    default return ()
};

(: Only with a semicolon, since "?a=1&copy=2" is a URL. :)
declare %private function pb:decode-references($text as xs:string?) as xs:string? {
  if (not(contains($text, "&amp;") and contains($text, ";"))) then $text
  else string-join(
    for $part in analyze-string($text, "&amp;(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z0-9]+);")/*
    return head(($part/*[1] ! pb:referenced(string(.)), string($part)))
  )
};

declare %private function pb:referenced($name as xs:string) as xs:string? {
  let $code :=
    if (matches($name, "^#[xX]")) then
      fold-left(string-to-codepoints(lower-case(substring($name, 3))), 0, function($high, $digit) {
        $high * 16 + $digit - (if ($digit < 97) then 48 else 87)
      })
    else $name[starts-with(., "#")] ! xs:integer(substring(., 2))
  let $entry := " " || head(($code ! ("#" || .), $name)) || ";"
  return
    if (contains($pb:character-references, $entry))
    then substring-before(substring-after($pb:character-references, $entry), " ")
    else try { $code ! codepoints-to-string(.) } catch * { () }
};
