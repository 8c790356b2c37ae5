module namespace pb = "urn:pagebase:functions";

(: Dates of other calendars are converted or refused. $source is as in pb:date-in. :)

(: The year before each era's first, in Japan and Taiwan. :)
declare %private variable $pb:eras := map {
  "明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911,
  "s": 1925, "h": 1988, "r": 2018
};

(: The text with "令和6年" as "2024年", and without the name of the Thai era. :)
declare %private function pb:in-common-era($text as xs:string, $source as map(*)) as xs:string {
  let $year := " ?(\d{1,3}|元) ?([年./\-])"
  let $apart := "&#9;$1&#9;$2&#9;$3"
  let $named := replace($text, "(明治|大正|昭和|平成|令和|民[國国])" || $year, $apart)
  let $parts := tokenize(
    if ($source?language = "ja") then replace($named, "^([shr])" || $year, $apart) else $named,
    "&#9;"
  )
  return
    if (matches($text, "\d ?(هـ|(ah|a\.h|bce?|b\.c)(\P{L}|$))")) then pb:refuse-calendar($source)
    else string-join(
      for $part at $place in $parts
      return
        switch ($place mod 3)
          case 1 return replace($part, "[พค]\.ศ\. ?", "")
          case 2 return $pb:eras($part) + xs:integer(translate($parts[$place + 1], "元", "1"))
          default return ()
    )
};

(: Two-digit years run from 1969 to 2068, as in POSIX. :)
declare %private function pb:calendar-date(
  $year as xs:integer, $month as xs:integer, $day as xs:integer, $is-named as xs:boolean,
  $source as map(*)
) as xs:date? {
  let $language := $source?language
  let $is-buddhist := $language = ("th", "lo") or matches($source?text, "[&#xE01;-&#xEFF;]")
  let $is-persian := $language = ("fa", "ps")
  return
    if ($is-buddhist and $year >= 2400 and $year < 2700) then
      pb:gregorian-date($year - 543, $month, $day)
    else if ($is-buddhist and $year >= 40 and $year < 100) then
      pb:gregorian-date($year + 2500 - 543, $month, $day)
    else if ($is-persian and not($is-named) and $year >= 1300 and $year < 1425) then
      pb:persian-date($year, $month, $day)
    else if (
      (: Buddhist and Hebrew; Persian and Islamic; Nepali; Ethiopian. :)
      $year >= 2400 and $year < 9000
      or not($is-named) and (
        $year >= 1300 and $year < 1500
          and (empty($language) or $language = ("ar", "fa", "ps", "ur"))
        or $year < 100 and $is-persian
        or $language = "ne" and $year >= 2050
        or $language = ("am", "ti")
      )
    ) then pb:refuse-calendar($source)
    else pb:gregorian-date($year + (2000[$year < 69], 1900[$year < 100], 0)[1], $month, $day)
};

declare %private function pb:gregorian-date(
  $year as xs:integer, $month as xs:integer, $day as xs:integer
) as xs:date? {
  let $iso := concat($year, "-", "0"[$month < 10], $month, "-", "0"[$day < 10], $day)
  return $iso[. castable as xs:date] ! xs:date(.)
};

(: Eight of every 33 years are leap years. Six months of 31 days come before those of 30. :)
declare %private function pb:persian-date(
  $year as xs:integer, $month as xs:integer, $day as xs:integer
) as xs:date? {
  let $start := function($year) { 365 * $year + (8 * $year + 21) idiv 33 }
  let $days := $start($year) + 30 * ($month - 1) + min(($month - 1, 6)) + $day - 1
  where $month = (1 to 12) and $day = (1 to (if ($month <= 6) then 31 else 30))
  where $days < $start($year + 1)
  return xs:date("2021-03-21") + ($days - $start(1400)) * xs:dayTimeDuration("P1D")
};

declare %private function pb:refuse-calendar($source as map(*)) as item()* {
  pb:refuse-text("ambiguous", $source?text, "may be of another calendar; give the locale, as in"
    || " pb:date($text, 'th') for Buddhist years, 'fa' for Persian or 'en' for Gregorian ones")
};
