module namespace pb = "urn:pagebase:functions";

(: XPath's regular expressions have no word boundaries, so the text is marked up first: each number
   becomes <5>, and each month's name [3]. :)

declare %private variable $pb:month-table := pb:word-table($pb:months);

declare %private variable $pb:date-shapes := string-join((
  "<\d{4}> ?[年년] ?<\d\d?> ?[月월] ?<\d\d?>",
  "<\d{4}> ?[\-/.] ?<\d\d?> ?[\-/.] ?<\d\d?>",
  "<\d\d?> ?[\-/.] ?<\d\d?> ?[\-/.] ?<\d{4}>",
  "<\d\d?>[\-/.]<\d\d?>[\-/.]<\d\d>",
  "<\d\d?>[\-/. ]*\[\d+\][\-/., ]*<\d{4}>",
  "\[\d+\][\-/. ]*<\d\d?>[\-/., ]*<\d{4}>",
  "<\d{4}>[\-/., ]*\[\d+\][\-/. ]*<\d\d?>",
  "<\d{4}>[. ]+<\d\d?>\. \[\d+\]",
  "<\d\d?>[\-/. ]*\[\d+\]([\-/]|[.' ]*)<\d\d>",
  "\[\d+\][. ]*<\d\d?>,? '<\d\d>"
), "|");

(: ISO 8601, on a day that every year has, in a year that no other calendar is in. The column engine
   reads this pattern too. :)
declare %private variable $pb:plain-date :=
  "^\s*(1[5-9][0-9]{2}|20[0-4][0-9])-"
  || "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
  || "([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[+\-][0-9]{2}:[0-9]{2})?)?\s*$";

declare function pb:date($value as item()?) as xs:date? {
  pb:date($value, ())
};

(:~ The one date in a text or a node; nothing if it has no digit and names no day.
    $format is a locale such as "en-US", or a pattern such as "dd/mm/yyyy". :)
declare function pb:date($value as item()?, $format as xs:string?) as xs:date? {
  let $node := $value[. instance of node()]
  let $shown := if ($node) then pb:text($node) else string(data($value))
  (: A `time` element that shows "3 months ago" or "5 March" may hold the exact day. :)
  let $stamp := $node/@datetime[matches(., $pb:plain-date) and not(matches($shown, "[0-9]{4}"))]
  let $text := string(($stamp, $shown)[1])
  let $is-typed := $value instance of xs:date or $value instance of xs:dateTime
  return
    if (empty($format) and matches($text, $pb:plain-date)
      or $is-typed and matches($text, "^\d{4}-"))
    then xs:date(substring(normalize-space($text), 1, 10))
    else pb:date-in($text, $format, $node ! pb:language(.), $node ! pb:fetched(.))
};

(:~ $format binds. The page's $language only settles what could be read in two ways, and its
    $fetched time is what "2 days ago" counts from. :)
declare function pb:date-in(
  $text as xs:string, $format as xs:string?, $language as xs:string?, $fetched as xs:dateTime?
) as xs:date? {
  let $plain :=
    pb:ascii-digits($text)
    => replace("([a-z]{2})([A-Z][a-z]{2})", "$1 $2")  (: Two elements read as "PublishedMay". :)
    => translate("İ", "i")
    => lower-case()
  let $has-digit := matches($plain, "[0-9]")
  where $has-digit or $plain and exists($fetched)
  let $pattern := $format ! pb:pattern-order(.)
  let $given := $format[empty($pattern)] ! pb:locale(.)
  let $locale := if (exists($given)) then $given else pb:locale($language, ())
  let $source := map {
    "text": $text,
    "order": string(($pattern, $given?order)[1]),
    "usual-order": $locale?order,
    "language": $locale?language
  }
  let $words := pb:without-times(pb:in-common-era($plain, $source), $source?order)
  let $parts := analyze-string(pb:marked-date($words, $source), $pb:date-shapes)/*
  let $whole := $parts[self::*:match][pb:stands-alone(.)]
  let $dates := distinct-values($whole ! pb:one-date(string(), $source))
  return
    if (empty($dates)) then
      let $relative := pb:relative-date($words, $source, $fetched)
      return
        if (exists($relative) or not($has-digit)) then $relative
        else pb:refuse-text("invalid", $text, "holds no date with a day, a month and a year;"
          || " add what is missing, or skip it with try { pb:date(...) } catch pb:invalid { () }")
    else if (count($dates) > 1 or ($parts except $whole)[pb:is-part-of-range(.)]) then
      pb:refuse-text("ambiguous", $text, "is ambiguous: it holds several dates;"
        || " cut out the one you want, with substring-after() or replace()")
    else $dates
};

(: The letters d, m and y in the order that a pattern has them. Nothing for a locale. :)
declare %private function pb:pattern-order($format as xs:string) as xs:string? {
  let $date-only := replace(lower-case($format), "%?h+:%?m+|\[h\d*\]:\[m\d*\]", "")
  let $letters := translate(replace($date-only, "%b", "m"), replace($date-only, "[dmyb]", ""), "")
  return replace(replace($letters, "b", ""), "(.)\1+", "$1")[. = ("dmy", "mdy", "ymd", "ydm")]
};

declare %private function pb:without-times($text as xs:string, $order as xs:string) as xs:string {
  let $eight-digits :=
    if (ends-with($order, "y")) then "^(\d\d)(\d\d)(\d{4})$" else "^(\d{4})(\d\d)(\d\d)(t\d.*)?$"
  return
    replace($text, $eight-digits, "$1-$2-$3")
    => replace("(^|[^\d:])\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]\.?m\.?)?"
      || "( ?(utc|gmt|[a-z]{1,2}[sd]t|[cew]et))?( ?[+\-]\d\d:?\d\d)?", "$1 ")
    => replace("(^| )(([01]\d|2[0-3])[0-5]\d( ?(hrs?|hours|uhr|h|z|utc|gmt|[cew]et)|-\d{4})"
      || "|\d\d?([.h]\d\d)? ?([ap]m|uhr))(\P{L}|$)", " ")
};

declare %private function pb:marked-date($text as xs:string, $source as map(*)) as xs:string {
  let $words :=
    replace($text, "(\d)(st|nd|rd|th|er|º|°)", "$1")
    => replace("(\d),? (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})", "$1 [$2] $3")
    => replace(" (of|del?|m\.|gada) | d'", " ")
    => replace("([&#xE00;-&#xE7F;])\.", "$1")
    => replace("[<>]|\[(\D|\d{3})", " $1")
    => replace("\d+", "<$0>")
    => replace("\[<(\d+)>\]( <\d{4}>)", "[$1]$2")
    => replace("[\p{L}\p{M}]+", "&#9;$0&#9;")
  return string-join(
    for $word in tokenize($words, "&#9;")
    let $entry := $pb:month-table($word)
    return if (exists($entry)) then pb:marked-month($word, $entry, $text, $source) else $word
  )
};

(: "5. listopada" is in October in Croatia, and "5 listopada" in November in Poland. :)
declare %private function pb:marked-month(
  $word as xs:string, $entry as map(*)*, $text as xs:string, $source as map(*)
) as xs:string {
  let $months :=
    if (count($entry) = 1) then $entry ! map:keys(.)
    else
      let $is-dotted := contains($text, ". " || $word) or contains($text, "." || $word)
      let $alike := $entry?* ! tokenize(.)[(. = tokenize($pb:dotted-day-languages)) = $is-dotted]
      let $own := pb:meanings($entry, $source?language)
      return if (exists($own)) then $own else distinct-values($alike ! pb:meanings($entry, .))
  return if (count($months) = 1) then "[" || $months || "]" else $word
};

(: A short year must be no hour, as in "12 March 19.00", no count, as in "12 March 19 comments", and
   no part of a longer number, such as "v1.2.24" or "10.1.12.10". :)
declare %private function pb:stands-alone($match as element()) as xs:boolean {
  let $before := string($match/preceding-sibling::*[1])
  let $after := string($match/following-sibling::*[1])
  return
    if (matches($match, "<\d{4}>")) then not(matches($match, "<0\d{3}>"))
    else if (matches($after, "^[.,:h]<") or matches($before, "(>[.\-/]|[a-z])$")) then false()
    else if (not(matches($match, "\][. ]*<\d\d>$"))) then true()
    else matches($after, "^ *$|^ ?([,;)|·•]|\.( |$))")
      or matches($after, "^ (at|by|um|à|г|r)(\P{L}|$)|^ <\d\d?>[.h]<\d\d>")
};

(: What is left of "5-7 March 2024" or "5 March to 7 April 2024" beside the whole date. :)
declare %private function pb:is-part-of-range($rest as element()) as xs:boolean {
  exists($rest/following-sibling::*) and (
    matches($rest, "(<\d\d?>[. ]*\[\d+\]\.?|\[\d+\][. ]*<\d\d?>) ?\P{N}{1,7}$")
    or matches($rest, "(^| )<\d\d?>\.?(-| (to|and|bis|au|al) )$")
    or $rest[self::*:match][contains(., "[")]
  )
};

declare %private function pb:one-date($marked as xs:string, $source as map(*)) as xs:date {
  let $order := $source?order
  let $fields := tokenize(replace($marked, "\D+", " "))
  let $is-named := contains($marked, "[")
  let $possible :=
    if (starts-with($marked, "[")) then "mdy"
    else if (ends-with($marked, "]")) then "ydm"
    else if (string-length($fields[1]) = 4) then ("ymd", "ydm"[$order = "ydm"])
    else if ($is-named) then ("dmy", "ymd"[$order = "ymd" and string-length($fields[3]) = 2])
    else if (string-length($fields[3]) = 4) then ("dmy", "mdy")
    (: "10.30.15" is a time, unless the caller says otherwise. :)
    else ("dmy", "mdy"[$order = "mdy" or not(contains($marked, "."))], "ymd")
  let $read := function($each) { pb:date-reading($fields, $each, $is-named, $source) }
  let $readings := distinct-values((if ($order = $possible) then $order else $possible) ! $read(.))
  let $usual := $source?usual-order[count($readings) > 1][. = $possible] ! $read(.)
  return
    if (count($readings) = 1) then $readings
    else if (exists($usual)) then $usual
    else if (exists($readings)) then
      pb:refuse-text("ambiguous", $source?text, "is ambiguous: it may be "
        || string-join($readings ! string(), " or ") || "; give a pattern or a locale,"
        || " as in pb:date($text, 'dd/mm/yy') or pb:date($text, 'en-US')")
    else
      pb:refuse-text("invalid", $source?text, "is not a day of the calendar"
        || $order[.] ! (" in the order " || .))
};

declare %private function pb:date-reading(
  $fields as xs:string+, $order as xs:string, $is-named as xs:boolean, $source as map(*)
) as xs:date? {
  let $field := function($letter) { $fields[string-length(substring-before($order, $letter)) + 1] }
  return pb:calendar-date(
    xs:integer($field("y")), xs:integer($field("m")), xs:integer($field("d")), $is-named, $source
  )
};
