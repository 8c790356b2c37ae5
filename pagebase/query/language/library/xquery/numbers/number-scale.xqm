module namespace pb = "urn:pagebase:functions";

(: Words such as "million" and "k". Each is applied or refused. $amount is as in pb:number-in. :)

declare %private variable $pb:scale-table := pb:word-table($pb:scale-words);
declare %private variable $pb:scale-letters := map { "k": 3, "m": 6, "b": 9, "g": 9, "t": 12 };
(: Words that multiply, in forms that the table lacks. :)
declare %private variable $pb:like-a-scale :=
  "^(dozen|grand|hundreds|thou|milliers)$|illion|^(mill?i(o|ó|ar)|milj|м[иі]лл?[иь]|тысяч)";

(: The power of ten that the words around the numeral stand for. :)
declare %private function pb:scale($amount as map(*)) as xs:integer {
  let $after :=
    if (matches($amount?after, "\p{L}")) then pb:scale-after($amount, $amount?after) else 0
  let $word := replace($amount?before, "^(?:.*\P{L})?(\p{L}+)\.? ?¤?[ :(\-]*$|.+", "$1")
  return
    if (not($word) or $after != 0) then $after
    (: "TEUR 500" and "k€ 3", but "M$" and "T$" are currencies. :)
    else if (matches($amount?before, "(^|\P{L})[kKMTmt]¤ ?-?$") and $amount?currency != "$") then
      if (lower-case($word) = "m") then 6 else 3
    else if (
      map:contains($pb:scale-table, lower-case($word))
      and (string-length($word) > 5 or string-length($word) > 2 and contains($amount?before, "¤")
        and not(tokenize($pb:unit-symbols) = lower-case($word))
        and pb:is-sure-scale($word, $pb:scale-table(lower-case($word))))
    ) then pb:refuse-scale($amount, $word)
    else 0
};

(: Powers add up, as in "mil millones" and "千万". :)
declare %private function pb:scale-after($amount as map(*), $after as xs:string) as xs:integer {
  let $gap := replace($after, "^(\+? ?(¤ |de )?|-|\. | ?\((in )?)\p{L}.*|.+", "$1")
  let $start := substring($after, string-length($gap) + 1)
  let $letters := replace($start, "[^\p{L}\p{M}].*", "")
  let $is-unspaced := matches($letters, "^[&#xE00;-&#xE7F;&#x4E00;-&#x9FFF;&#xAC00;-&#xD7AF;]")
  let $word :=
    if (not($is-unspaced)) then $letters
    else string(((1 to 9) ! substring($letters, 1, .)[map:contains($pb:scale-table, .)])[last()])
  let $rest := substring($start, string-length($word) + 1)
  let $power :=
    if (not($word) or $gap = ". " and $after = $amount?after) then 0
    else if ($is-unspaced) then
      (: A kilogram is 千克, and a per cent 百分. :)
      if (matches($start, "^千[克米瓦卡焦升伏赫]|^百分|^[兆京조十십]\p{L}")
        and not(map:contains($pb:scale-table, substring($rest, 1, 1))))
      then 0
      else xs:integer(map:keys($pb:scale-table($word)))
    else if (string-length($word) > 1) then pb:word-scale($amount, $word, $rest)
    else if ($gap = ("", " ")) then pb:letter-scale($amount, $word, $gap = "", $rest)
    else 0
  return
    if ($power = 0) then 0
    else if (contains($gap, "(")) then pb:refuse-scale($amount, $word)
    else $power + pb:scale-after($amount, $rest)
};

declare %private function pb:word-scale(
  $amount as map(*), $word as xs:string, $rest as xs:string
) as xs:integer {
  let $key := lower-case($word)
  let $entry := $pb:scale-table($key)
  let $own := pb:meanings($entry, $amount?locale?language)
  let $english := pb:meanings($entry, "en")
  let $at-home := pb:meanings($entry, pb:currency-language($amount))
  let $is-short := string-length($word) <= 3
  let $powers :=
    if (empty($entry)) then
      if ($key = "mm" and matches($amount?before, "¤ ?$")) then 6
      else 0[$word != "MM" and not(matches($key, $pb:like-a-scale))]
    (: Crores, or a credit. :)
    else if ($key = "cr") then
      7[$word != "CR" and $amount?currency = ("₹", "Rs", "INR")
        and not(contains($amount?numeral, ","))]
    else if (tokenize($pb:unit-symbols) = $key and empty($english)) then
      if ($amount?currency and exists(($own, $at-home))) then ($own, $at-home)
      else 0[empty($own)]
    else if ($is-short and matches($rest, "^-\p{L}") and empty($english)) then 0
    else if (exists($own)) then ($own, $english[$is-short])
    else if (exists($english)) then $english
    else if (exists($at-home)) then $at-home
    (: Whether "bil" is 9 or 12 depends on the language. :)
    else if (string-length($key) <= 4 and starts-with($key, "bi")) then ()
    else if (pb:is-sure-scale($word, $entry) or matches($rest, "^\.? ?¤")) then $entry ! map:keys(.)
    else ()
  return pb:one-power($amount, $word, $powers)
};

(: A short word of one language, such as "bin" or "bill", may mean something else in another. :)
declare %private function pb:is-sure-scale($word as xs:string, $entry as map(*)*) as xs:boolean {
  string-length($word) > 5 or not(matches($word, "^([a-z]{2}|[a-z]*[aeiou][a-z]*)$", "i"))
  or count($entry?* ! tokenize(.)) > 2
};

(: Beside money, a letter cannot be metres, kelvins or bytes. :)
declare %private function pb:letter-scale(
  $amount as map(*), $letter as xs:string, $is-joined as xs:boolean, $rest as xs:string
) as xs:integer {
  let $entry := $pb:scale-table($letter)
  let $usual := $pb:scale-letters(lower-case($letter))
  let $language := ($amount?locale?language, pb:currency-language($amount))[1]
  let $own := pb:meanings($entry, $language[. != "en"]) ! xs:integer(.)
  let $is-money := matches($amount?before, "¤[ .(\-]*$") or matches($rest, "^\.? ?(de )?¤")
  let $has-decimals := matches($amount?numeral, "[.,][0-9]{1,2}$")
  (: The Turkish "12 B" is 12,000, but "12B" on a Turkish page may be English. :)
  let $meant :=
    if (empty($own)) then $usual else ($own, $usual[$is-joined or empty($amount?locale)])
  let $powers :=
    if (matches($rest, "^[²³&amp;]") or not($is-joined) and matches($rest, "^-\p{L}")) then 0
    else if ($letter = ("T", "t") and matches($rest, "^¤")) then 3[$amount?currency != "$"]
    else if ($letter = "g") then 0
    else if ($is-money) then if (exists($meant)) then $meant else 0[empty($entry)]
    else if ($letter = "k" or $is-joined and $letter = ("K", "M")) then $meant
    else if ($is-joined and $has-decimals and $letter = "B") then $meant
    else if (not($is-joined) and $letter = ("K", "M", "B") and exists($own)) then $own
    else if ($letter = ("K", "M") or $has-decimals and $letter = ("B", "T", "b")) then ()
    else if ($is-joined and $letter = ("m", "b", "B") and matches($rest, "^\+? \p{L}{2}")) then ()
    else 0
  return pb:one-power($amount, $letter, $powers)
};

declare %private function pb:currency-language($amount as map(*)) as xs:string? {
  $amount?currency ! $pb:currency-table(.) ! translate(., ".,", "")
};

declare %private function pb:one-power(
  $amount as map(*), $word as xs:string, $powers as xs:anyAtomicType*
) as xs:integer {
  let $distinct := distinct-values($powers ! xs:integer(.))
  return if (count($distinct) = 1) then $distinct else pb:refuse-scale($amount, $word)
};

declare %private function pb:refuse-scale($amount as map(*), $word as xs:string) as item()* {
  pb:refuse-text("ambiguous", $amount?text, "is ambiguous: '" || $word || "' may multiply the"
    || " number; give the locale, or cut the word out with replace() and multiply as it means")
};
