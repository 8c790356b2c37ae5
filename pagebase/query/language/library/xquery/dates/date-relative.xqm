module namespace pb = "urn:pagebase:functions";

(: Dates such as "2 days ago" and "gestern". $source is as in pb:date-in. :)

declare %private variable $pb:relative-table := pb:word-table($pb:relative-times);
declare %private variable $pb:seconds-in :=
  map { "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800 };

declare %private function pb:relative-date(
  $text as xs:string, $source as map(*), $fetched as xs:dateTime?
) as xs:date? {
  let $parts := tokenize($text[string-length() <= 200], "[·•|]")
  let $offsets := distinct-values($parts ! pb:offsets(., $source?language))
  where exists($offsets)
  let $count := xs:integer(substring-before($offsets[1], " "))
  let $unit := substring-after($offsets[1], " ")
  return
    if (count($offsets) > 1) then
      pb:refuse-text("ambiguous", $source?text, "is ambiguous: it may be "
        || string-join($offsets, " or ") || " from when the page was fetched; give the locale,"
        || " or cut out the words you want")
    else if (empty($fetched)) then
      pb:refuse-text("invalid", $source?text, "counts from when its page was fetched;"
        || " give pb:date the page's node, not its text")
    else xs:date(substring(string(
      if ($unit = "year") then $fetched + $count * xs:yearMonthDuration("P1Y")
      else if ($unit = "month") then $fetched + $count * xs:yearMonthDuration("P1M")
      else $fetched + $count * $pb:seconds-in($unit) * xs:dayTimeDuration("PT1S")
    ), 1, 10))
};

(: Such as "-2 day", from the longest runs of words that the table has. Text with a second number,
   as in "2-3 days ago" and "1 year 2 months ago", has none. :)
declare %private function pb:offsets($text as xs:string, $language as xs:string?) as xs:string* {
  let $counted :=
    if (matches($text, "\d")) then $text
    else replace($text, "(^| )(an?|one|eine[mr]|un[ae]?|uma?|een) (\p{L})", " 1 $3")
      => replace("^ ?il y 1 (une? )", "il y a 1 ")
  let $numbers := tokenize(replace($counted, "\D+", " "))
  where count($numbers) <= 1 and empty($numbers[string-length() > 3])
  where not(matches($counted, "(over|than|half) \d+ \p{L}+ ago|[<>] ?\d|\d\+|[.,]\d"))
  let $words :=
    replace($counted, "\d+", " # ")
    => replace("[&#x3040;-&#x9FFF;&#xAC00;-&#xD7AF;]", " $0 ")
    => replace("[^\p{L}\p{M}#]+", " ")
    => tokenize()
  let $found :=
    for $length in 1 to min((count($words), 6)), $start in 1 to count($words) - $length + 1
    let $phrase := string-join(subsequence($words, $start, $length))
    where contains($phrase, "#") = exists($numbers)
    let $entry := $pb:relative-table($phrase)
    where exists($entry)
    let $own := (pb:meanings($entry, $language), pb:meanings($entry, "en"))
    (: A word of another language, such as "ma" or "in 5 d", counts only if it is all the text. :)
    let $meanings :=
      if (exists($own)) then $own
      else ($entry ! map:keys(.))[
        $length = count($words) and (empty($language) or $length > 1)
        or exists($numbers) and string-length($phrase) > 4
      ]
    where exists($meanings) and (exists($numbers) or count($words) - $length <= 3)
    return [$length, $meanings]
  return $found[?1 = max($found?1)]?2 ! replace(., "#", string($numbers))
};
