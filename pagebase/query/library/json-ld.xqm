module namespace pb = "urn:pagebase:functions";

(:~ The JSON-LD objects of each node's page. Arrays and @graph are opened. :)
declare function pb:json-ld($nodes as node()*) as map(*)* {
  for $script in $nodes/root()/descendant::*:script
  where matches($script/@type, "^\s*application/ld\+json\s*(;|$)", "i")
  return pb:json-ld-things(pb:script-json(string($script)))
};

declare %private function pb:json-ld-things($json as item()*) as map(*)* {
  for $thing in array:flatten($json)[. instance of map(*)]
  return (
    $thing[not(map:contains(., "@graph")) or map:contains(., "@type")],
    pb:json-ld-things($thing("@graph"))
  )
};

(: Pages wrap their JSON in CDATA or comment marks, and often break its rules in a few ways. :)
declare %private function pb:script-json($text as xs:string) as item()? {
  try { parse-json($text, map { "duplicates": "use-last" }) }
  catch * {
    let $string := '"[^"\\]*(?:\\.[^"\\]*)*"'
    let $wrapping := "//[^\n{\[]*(?:\[CDATA\[)?|/\*.*?\*/|<!\[CDATA\[|<!--|-->|\]\]>|;"
    let $mended :=
      replace($text, "(" || $string || ")|" || $wrapping, "$1", "s")
      => replace("(" || $string || ")|,\s*([}\]])", "$1$2", "s")
      => translate("&#9;&#10;&#13;", "   ")
    return
      try { $mended[normalize-space()] ! parse-json(., map { "duplicates": "use-last" }) }
      catch * {
        error(
          xs:QName("pb:invalid-json-ld"),
          "the page's JSON-LD is not valid JSON (" || $err:description
          || "); to skip such pages, use try { pb:json-ld(...) } catch pb:invalid-json-ld { () }"
        )
      }
  }
};
