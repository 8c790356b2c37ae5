module namespace pb = "urn:pagebase:functions";

(: How people write numbers and dates. :)

declare %private variable $pb:locale-table := pb:word-table($pb:locales);

(:~ A locale's `language`, its `decimal` mark, and its `order` of day, month and year ("" where that
    varies). :)
declare function pb:locale($tag as xs:string) as map(*) {
  let $locale := pb:locale($tag, ())
  return
    if (exists($locale)) then $locale
    else error(
      xs:QName("pb:unknown-locale"),
      "unknown locale '" || $tag || "'; give one such as 'de' or 'en-US', or for pb:number the"
      || " decimal mark, or for pb:date a pattern such as 'dd/mm/yyyy'"
    )
};

(:~ The same, or $default for a tag that is missing or unknown, as a page's may be. :)
declare function pb:locale($tag as xs:string?, $default as map(*)?) as map(*)? {
  let $parts := tokenize(lower-case(normalize-space($tag)), "[\-_.]")
  let $language := $parts[1]
  let $regional := (tail($parts)[matches(., "^([a-z]{2}|[0-9]{3})$")])[1] ! ($language || "-" || .)
  let $found := (($regional, $language) ! $pb:locale-table(.))[1]
  return
    if (empty($found)) then $default
    else map {
      "language": $language, "decimal": substring($found, 1, 1), "order": substring($found, 2)
    }
};

(:~ The language that a node is written in. An attribute is written for programs, so it has none.
    The column engine has a kernel for this. :)
declare function pb:language($node as node()) as xs:string? {
  $node[not(self::attribute())] ! (ancestor-or-self::*/@*:lang)[last()] ! string()
};

(:~ A map from the words of a generated table. Its lines are `meaning = words;`, or
    `meaning = languages = words;`, and then a word has maps from a meaning to its languages. :)
declare function pb:word-table($table as xs:string) as map(*) {
  let $entries :=
    for $line in tokenize($table, ";")
    let $fields := tokenize($line, "=") ! normalize-space()
    let $entry := if ($fields[3]) then map { $fields[1]: $fields[2] } else $fields[1]
    return tokenize($fields[last()]) ! map:entry(., $entry)
  return map:merge($entries, map { "duplicates": "combine" })
};

(:~ What a word means in a language, from its entry in such a table. :)
declare function pb:meanings($entry as map(*)*, $language as xs:string?) as xs:string* {
  $entry[tokenize(?*) = $language] ! map:keys(.)
};

(:~ The text with the digits, signs and separators of other scripts in ASCII. NFKC would not do:
    it turns m² into m2. :)
declare function pb:ascii-digits($text as xs:string?) as xs:string {
  let $plain := pb:text($text)
  return
    if (matches($plain, "^[ -~¡-ſ€]*$")) then $plain
    else
      let $signed := translate(
        $plain,
        "−‐‑‒–﹣－➖．，／：（）’&#x66B;&#x66C;&#x200E;&#x200F;&#x61C;"
        || "&#x202A;&#x202B;&#x202C;&#x2066;&#x2067;&#x2068;&#x2069;",
        "--------.,/:()'.'"
      )
      return
        if (not(matches($signed, "[\d-[0-9]]"))) then $signed
        else translate(
          $signed, $pb:digits, string-join((1 to string-length($pb:digits) idiv 10) ! "0123456789")
        )
};

(:~ Raises pb:ambiguous or pb:invalid, quoting the start of the text. :)
declare function pb:refuse-text(
  $code as xs:string, $text as xs:string, $reason as xs:string
) as item()* {
  let $shown := normalize-space($text)
  return error(
    QName("urn:pagebase:functions", "pb:" || $code),
    concat('"', substring($shown, 1, 80), "..."[string-length($shown) > 80], '" ', $reason)
  )
};
