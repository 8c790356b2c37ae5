module namespace pb = "urn:pagebase:functions";

(: XPath's regular expressions have no word boundaries, so the text is marked up first: each number
   becomes <5>, and each month's name [3]. :)

declare %private variable $pb:month-names := (
  "january januar jänner janvier enero gennaio janeiro januari январь января styczeń stycznia ocak",
  "february februar février fevrier febrero febbraio fevereiro februari февраль февраля luty lutego
   şubat",
  "march märz maerz mrz mars marzo março maart mrt marts maret март марта marzec marca mart",
  "april avril abril aprile апрель апреля kwiecień kwietnia nisan",
  "may mai mayo maggio maio mei maj май мая maja mayıs",
  "june juni juin junio giugno junho июнь июня czerwiec czerwca haziran",
  "july juli juillet julio luglio julho июль июля lipiec lipca temmuz",
  "august août aout agosto augustus augusti agustus август августа sierpień sierpnia ağustos",
  "september septembre septiembre settembre setembro сентябрь сентября wrzesień września eylül",
  "october oktober octobre octubre ottobre outubro октябрь октября październik października ekim",
  "november novembre noviembre novembro ноябрь ноября listopad listopada kasım",
  "december dezember décembre decembre diciembre dicembre dezembro desember декабрь декабря grudzień
   grudnia aralık"
);

(: Each name, and its first three or four letters where they fit one month only. :)
declare %private variable $pb:month-numbers := map:merge(
  for $names at $month in $pb:month-names
  for $name in tokenize($names)
  for $spelling in ($name, substring($name, 1, 3), substring($name, 1, 4))
  group by $spelling
  where count(distinct-values($month)) = 1
  return map { $spelling: $month[1] }
);

declare %private variable $pb:date-shapes := string-join((
  "<\d{4}> ?[年년] ?<\d\d?> ?[月월] ?<\d\d?>",
  "<\d{4}> ?[\-/.] ?<\d\d?> ?[\-/.] ?<\d\d?>",
  "<\d\d?> ?[\-/.] ?<\d\d?> ?[\-/.] ?<\d{4}>",
  "<\d\d?>[\-/.]<\d\d?>[\-/.]<\d\d>",
  "<\d\d?>[\-/. ]*\[\d+\][\-/., ]*<\d{4}>",
  "\[\d+\][\-/. ]*<\d\d?>[\-/., ]*<\d{4}>",
  "<\d{4}>[\-/., ]*\[\d+\][\-/. ]*<\d\d?>",
  "<\d\d?>[\-/. ]*\[\d+\][\-/.' ]*<\d\d>",
  "\[\d+\][. ]*<\d\d?>,? '<\d\d>"
), "|");

(: ISO 8601, on a day that every year has. The column engine reads this pattern too. :)
declare %private variable $pb:plain-date :=
  "^\s*[1-9][0-9]{3}-"
  || "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
  || "([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[+\-][0-9]{2}:[0-9]{2})?)?\s*$";

declare function pb:date($text as xs:anyAtomicType?) as xs:date? {
  if (matches(string($text), $pb:plain-date))
  then xs:date(substring(normalize-space(string($text)), 1, 10))
  else pb:date($text, ())
};

(:~ The one date in the text; nothing if it has no digit.
    $format is a locale such as "en-US", or a pattern such as "dd/mm/yyyy". :)
declare function pb:date($text as xs:anyAtomicType?, $format as xs:string?) as xs:date? {
  let $written := string($text)
  let $plain := lower-case(pb:ascii-digits($written))
  where matches($plain, "[0-9]")
  let $order := string($format ! pb:date-order(.))
  let $parts := analyze-string(pb:marked-date($plain, $order), $pb:date-shapes)/*
  let $dates := distinct-values($parts[self::*:match] ! pb:one-date($written, string(), $order))
  return
    if (empty($dates)) then
      pb:refuse-text("invalid", $written, "holds no date with a day, a month and a year;"
        || " add what is missing, or skip it with try { pb:date(...) } catch pb:invalid { () }")
    else if (count($dates) > 1 or $parts[self::*:non-match][pb:is-part-of-range(.)]) then
      pb:refuse-text("ambiguous", $written, "is ambiguous: it holds several dates;"
        || " cut out the one you want, with substring-after() or replace()")
    else $dates
};

(: The letters d, m and y in the order that the format has them, or "" if it does not say. :)
declare %private function pb:date-order($format as xs:string) as xs:string {
  let $date-only := replace(lower-case($format), "%?h+:%?m+|\[h\d*\]:\[m\d*\]", "")
  let $letters := translate(replace($date-only, "%b", "m"), replace($date-only, "[dmyb]", ""), "")
  let $order := replace(replace($letters, "b", ""), "(.)\1+", "$1")
  return if ($order = ("dmy", "mdy", "ymd", "ydm")) then $order else pb:locale($format)?order
};

declare %private function pb:marked-date($text as xs:string, $order as xs:string) as xs:string {
  let $eight-digits :=
    if (ends-with($order, "y")) then "^(\d\d)(\d\d)(\d{4})$" else "^(\d{4})(\d\d)(\d\d)(t\d.*)?$"
  let $time := "\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]\.?m\.?)?"
  let $zone := "( ?(utc|gmt|[a-z]{1,2}[sd]t|[cew]et))?( ?[+\-]\d\d:?\d\d)?"
  let $words :=
    replace($text, $eight-digits, "$1-$2-$3")
    => replace("(^|[^\d:])" || $time || $zone, "$1 ")
    => replace("(\d)(st|nd|rd|th|er|º|°)", "$1")
    => replace(" (of|del?) ", " ")
    => translate("<>[]", "    ")
    => replace("\d+", "<$0>")
    => replace("\p{L}+", "&#9;$0&#9;")
  return string-join(tokenize($words, "&#9;") ! ($pb:month-numbers(.) ! ("[" || . || "]"), .)[1])
};

(: What is left of "5-7 March 2024" or "5 March to 7 April 2024" beside the whole date. :)
declare %private function pb:is-part-of-range($rest as element()) as xs:boolean {
  exists($rest/following-sibling::*) and (
    matches($rest, "(<\d\d?>[. ]*\[\d+\]\.?|\[\d+\][. ]*<\d\d?>) ?\P{N}{1,7}$")
    or matches($rest, "(^| )<\d\d?>\.?(-| (to|and|bis|au|al) )$")
  )
};

declare %private function pb:one-date(
  $text as xs:string, $marked as xs:string, $order as xs:string
) as xs:date {
  let $fields := tokenize(replace($marked, "\D+", " "))
  let $possible :=
    if (starts-with($marked, "[")) then "mdy"
    else if (string-length($fields[1]) = 4) then ("ymd", "ydm"[$order = "ydm"])
    else if (contains($marked, "[")) then
      ("dmy", "ymd"[$order = "ymd" and string-length($fields[3]) = 2])
    else ("dmy", "mdy", "ymd"[string-length($fields[3]) = 2])
  let $readings := distinct-values(
    (if ($order = $possible) then $order else $possible) ! pb:date-reading($fields, .)
  )
  return
    if (count($readings) = 1) then $readings
    else if (exists($readings)) then
      pb:refuse-text("ambiguous", $text, "is ambiguous: it may be "
        || string-join($readings ! string(), " or ") || "; give a pattern or a locale,"
        || " as in pb:date($text, 'dd/mm/yy') or pb:date($text, 'en-US')")
    else
      pb:refuse-text("invalid", $text, "is not a day of the calendar"
        || $order[.] ! (" in the order " || .))
};

(: Two-digit years run from 1969 to 2068, as in POSIX. :)
declare %private function pb:date-reading($fields as xs:string+, $order as xs:string) as xs:date? {
  let $field := function($letter) { $fields[string-length(substring-before($order, $letter)) + 1] }
  let $year :=
    $field("y") ! (if (string-length() != 2) then . else if (. < "69") then "20" || . else "19" || .)
  let $iso := string-join(($year, ("m", "d") ! replace($field(.), "^(\d)$", "0$1")), "-")
  return $iso[. castable as xs:date] ! xs:date(.)
};
