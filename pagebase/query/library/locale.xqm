module namespace pb = "urn:pagebase:functions";

(: How people write numbers and dates. A language with a region comes before the language alone. :)

declare %private variable $pb:decimal-point-locales := tokenize(
  "ar bn en fa fil ga he hi ja ko mn ms mt sw ta te th ur zh de-ch de-li it-ch es-419 es-do es-gt
   es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us"
);
declare %private variable $pb:decimal-comma-locales := tokenize(
  "af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl
   pt ro ru sk sl sq sr sv tr uk uz vi en-za"
);
declare %private variable $pb:date-orders := map {
  "en": "", "en-ca": "", "fr-ca": "", "en-za": "", "en-us": "mdy", "en-ph": "mdy", "fil": "mdy",
  "eu": "ymd", "fa": "ymd", "hu": "ymd", "ja": "ymd", "ko": "ymd", "lt": "ymd", "mn": "ymd",
  "sv": "ymd", "zh": "ymd", "zh-hk": "dmy", "zh-sg": "dmy"
};

(:~ A locale's `decimal` mark, and its `order` of day, month and year ("" where that varies). :)
declare function pb:locale($tag as xs:string) as map(*) {
  let $parts := tokenize(lower-case(normalize-space($tag)), "[\-_.]")
  let $language := $parts[1]
  let $regional := (tail($parts)[matches(., "^([a-z]{2}|[0-9]{3})$")])[1] ! ($language || "-" || .)
  let $decimal :=
    for $key in ($regional, $language)
    return ("."[$key = $pb:decimal-point-locales], ","[$key = $pb:decimal-comma-locales])
  let $order := (
    $regional ! ($pb:date-orders(.), "dmy"[$language = "en"]),
    $language ! $pb:date-orders(.),
    "dmy"
  )
  return
    if (exists($decimal)) then map { "decimal": $decimal[1], "order": $order[1] }
    else error(
      xs:QName("pb:unknown-locale"),
      "unknown locale '" || $tag || "'; give one such as 'de' or 'en-US', or for pb:number the"
      || " decimal mark, or for pb:date a pattern such as 'dd/mm/yyyy'"
    )
};

(:~ The text with the digits, signs and separators of other scripts in ASCII. NFKC would not do:
    it turns m² into m2. :)
declare function pb:ascii-digits($text as xs:string?) as xs:string {
  let $plain := pb:text($text)
  return
    if (matches($plain, "^[ -~]*$")) then $plain
    else translate(
      $plain,
      "０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯๐๑๒๓๔๕๖๗๘๙"
      || "−‐‑‒–﹣－．，／：（）’&#x66B;&#x66C;&#x200E;&#x200F;&#x61C;",
      string-join((1 to 6) ! "0123456789") || "-------.,/:()'.'"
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
