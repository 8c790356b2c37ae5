module namespace pb = "urn:pagebase:functions";

(: Minus signs, and the parentheses of accounts. $amount is as in pb:number-in. :)

declare %private function pb:is-negative($amount as map(*), $power as xs:integer) as xs:boolean {
  let $before := $amount?before
  let $after := if ($power = 0) then $amount?after else replace($amount?after, "^ ?\p{L}+\.?", "")
  return
    if (matches($before, "(^|: )(¤\.? ?)?\( ?(\p{L}{0,3}¤\.? ?)*$")
      and matches($after, "^ ?[%¤]?\.? ?\) ?[%¤]?$") and ($power = 0 or $amount?currency))
    then
      exists($amount?currency) or pb:refuse-text("ambiguous", $amount?text,
        "is ambiguous: accounts write negative numbers in parentheses; use"
        || " translate($text, '()', '-') if it is negative, and translate($text, '()', '') if not")
    else
      pb:has-leading-minus($amount) or contains($after, "-") and pb:has-last-minus($amount, $after)
};

(: A hyphen after a word, as in "COVID-19", or set off as a dash, is no minus sign. :)
declare %private function pb:has-leading-minus($amount as map(*)) as xs:boolean {
  let $before := replace($amount?before, "^—([^ ]|$)", "-$1")
  return
    (: "TOP-10" has a currency's code too. :)
    if (ends-with($before, "¤-") and matches($amount?currency || $amount?numeral, "^[A-Z]{3}\d+$"))
      then pb:refuse-sign($amount, "-")
    else if (
      matches($before, "(^|[^\p{Lu}\p{Ll}\-])-((\p{L}{0,3}¤\.? ?)+|\p{Lu}[/.]* ?)?[.,]?$")
      and not(matches($before, "\p{Lu}[/.]* ?$") and matches($before, "[^ :]-\p{Lu}"))
      or matches($before, "(^|: )(¤\.? ?)?- (\p{L}{0,3}¤\.? ?)*$")
      or matches($before, "(^| )(minus|минус) (¤\.? ?)?$", "i")
      or contains($amount?text, "−") and matches($before, "- ?(\p{L}{0,3}¤\.? ?)*$")
    ) then true()
    else if (matches($before, "(^| )-\p{L}[\p{L}/.]{1,4} ?$")) then pb:refuse-sign($amount, "-")
    (: Japanese accounts write ▲ for minus, and others for a rise. :)
    else if (
      matches($before, "[▼▽] ?¤?$")
      or matches($before, "[▲△] ?¤?$")
        and ($amount?locale?language = "ja" or $amount?currency = ("円", "¥", "￥"))
    ) then pb:refuse-sign($amount, replace($before, "[^▲△▼▽]", ""))
    else false()
};

(: "1.200,00-" is negative. "1.200,-" and "¥1,200-" only say that no cents follow. :)
declare %private function pb:has-last-minus($amount as map(*), $after as xs:string) as xs:boolean {
  let $is-joined := matches($after, "^(- ?[¤%].*|( ?[¤%]\.?)?-)$")
  return
    if ($amount?currency = ("円", "¥", "￥")) then false()
    else if ($is-joined and matches($amount?numeral, "[.,]([0-9]{1,2}|[0-9]{4,})$|\..*,|,.*\."))
      then true()
    else if ($is-joined or matches($after, "^( ?[¤%])? -( ?¤)?$")) then
      contains($amount?text, "−") or pb:refuse-sign($amount, "-")
    else if (matches($after, "^- ") and matches($amount?numeral, "[.,][0-9]{2}$")) then
      pb:refuse-sign($amount, "-")
    else false()
};

declare %private function pb:refuse-sign($amount as map(*), $sign as xs:string) as item()* {
  pb:refuse-text("ambiguous", $amount?text, "is ambiguous: '" || $sign || "' may be a minus sign;"
    || " cut it out with replace(), and negate the number if it is one")
};
