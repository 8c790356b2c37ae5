module namespace pb = "urn:pagebase:functions";

(: Digits with their separators. A space joins only groups of three. :)
declare %private variable $pb:numeral :=
  "([0-9]{1,3}( [0-9]{3})+([.,][0-9]+)?|[0-9]+([.,'][0-9]+)*)([eE][+\-]?[0-9]{1,3})?"
  || "( ?[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]";

(: What may follow a numeral, with its power of ten. The first match counts. :)
declare %private variable $pb:magnitudes := (
  [12, "^ ?([万萬][亿億]|([Tt]rillion|tn)(\P{L}|$))"],
  [11, "^ ?千[亿億]"],
  [9, "^ ?(十[亿億]|([Bb]illion|[Bb]n|[Mm]illiard(s|en?)?|Mrd|млрд)(\P{L}|$))"],
  [8, "^ ?[亿億억]"],
  [7, "^ ?(千[万萬]|천만|[Cc]rores?(\P{L}|$))"],
  [6, "^( ?(百[万萬]|백만)|(M| ?([Mm]illion(s|en)?|mill[oó]n(es)?|mn|Mio|mln|млн))(\P{L}|$))"],
  [5, "^ ?[Ll]akhs?(\P{L}|$)"],
  [4, "^ ?[万萬만]"],
  [3, "^( ?(천|千([^克米瓦卡焦升伏赫]|$))|([kK]| ?([Tt]housand|Tsd|тыс))(\P{L}|$))"]
);

(: After an amount of money, these letters cannot be metres, kelvins or bytes. :)
declare %private variable $pb:money-magnitudes := map { "k": 3, "m": 6, "b": 9, "t": 12 };

(: Texts with one reading, which is their digits, point and minus sign. The column engine reads
   this pattern too. :)
declare %private variable $pb:plain-number :=
  "^\s*-?[$€£]?([0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?"
  || "|[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]{1,2}|,[0-9]{3}))( ?[%€])?\s*$";

declare function pb:number($text as xs:anyAtomicType?) as xs:numeric? {
  if (not($text instance of xs:numeric) and matches(string($text), $pb:plain-number))
  then xs:decimal(replace(string($text), "[^0-9.\-]", ""))
  else pb:number($text, ())
};

(:~ The one number in the text, as a decimal; nothing if there is none.
    $locale is a tag such as "de", or the decimal mark itself. :)
declare function pb:number($text as xs:anyAtomicType?, $locale as xs:string?) as xs:numeric? {
  if (empty($text) or $text instance of xs:numeric) then $text
  else
    let $written := string($text)
    let $plain := pb:ascii-digits($written)
    let $around := tokenize($plain, $pb:numeral)
    return
      if (count($around) < 2) then ()
      else if (count($around) > 2 or matches($around[2], "^[⁰¹²³⁴-⁹⁻]")) then
        pb:refuse-text("ambiguous", $written, "is ambiguous: it holds several numbers;"
          || " cut out the one you want, with substring-after() or replace()")
      else
        let $before := $around[1]
        let $after := $around[2]
        let $length := string-length($plain) - string-length($before) - string-length($after)
        let $numeral := substring($plain, string-length($before) + 1, $length)
        let $mark := $locale ! (if (. = (".", ",")) then . else pb:locale(.)?decimal)
        let $value :=
          pb:numeral-value($written, $before, $numeral, ($mark, pb:implied-mark($plain))[1])
        let $scaled := pb:times-ten-to($value, pb:magnitude($before, $numeral, $after))
        return if (pb:is-negative($written, $before, $numeral, $after)) then -$scaled else $scaled
};

(: Some currencies and words are used only where the decimal mark is a point. :)
declare %private function pb:implied-mark($text as xs:string) as xs:string? {
  let $dollars-in-thousands := "\$ ?[1-9][0-9]{0,2},[0-9]{3}([^0-9.,]|[.,]([^0-9]|$)|$)"
  where matches($text, "[£¥￥₹₩万萬亿億元円원]|" || $dollars-in-thousands)
  where not(matches($text, ",[0-9]{1,2}([^0-9,]|$)"))
  return "."
};

declare %private function pb:numeral-value(
  $text as xs:string, $before as xs:string, $numeral as xs:string, $mark as xs:string?
) as xs:decimal {
  (: ".5" is a half, but "No.5" is five. :)
  let $lead :=
    $before[matches(., "(^|[^\p{L}.])\.$|^-?,$")] ! ("0" || substring(., string-length()))
  let $digits := $lead || replace($numeral, " ?[^0-9.,' ].*", "")
  let $readings := distinct-values((if ($mark) then $mark else (".", ",")) ! pb:reading($digits, .))
  let $fraction :=
    tokenize(normalize-unicode(replace($numeral, "[ -~]", ""), "NFKD"), "⁄") ! xs:decimal(.)
  let $exponent := tokenize($numeral, "[eE]")[2] ! xs:integer(replace(., "[^0-9\-]", ""))
  return
    if (count($readings) = 1) then
      pb:times-ten-to($readings, $exponent) + sum($fraction[1] div $fraction[2])
    else if (exists($readings)) then
      pb:refuse-text("ambiguous", $text, concat("is ambiguous: it may be ", $readings[1], " or ",
        $readings[2], "; give the locale, as in pb:number($text, 'en') or pb:number($text, 'de')"))
    else
      pb:refuse-text("invalid", $text, "is not a number"
        || $mark ! (" with the decimal mark '" || . || "'"))
};

(: The digits' value if $mark is the decimal mark, and the rest is then grouped properly. :)
declare %private function pb:reading($digits as xs:string, $mark as xs:string) as xs:decimal? {
  let $whole := substring-before($digits || $mark, $mark)
  let $fraction := substring-after($digits, $mark)
  where matches($fraction, "^[0-9]*$")
  let $in-threes := "[1-9][0-9]{0,2}([.,' ][0-9]{3})+"
  let $as-in-india := "[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"
  where matches($whole, "^([0-9]*|" || $in-threes || "|" || $as-in-india || ")$")
  return xs:decimal("0" || translate($whole, ".,' ", "") || "." || $fraction)
};

declare %private function pb:magnitude(
  $before as xs:string, $numeral as xs:string, $after as xs:string
) as xs:integer? {
  if (not($after)) then ()
  else if (matches($before, "\p{Sc} ?\.?$") and matches($after, "^ ?[kmbt]([^\p{L}\-]|$)", "i"))
    then $pb:money-magnitudes(lower-case(substring(normalize-space($after), 1, 1)))
  else if (matches($numeral, "[.,][0-9]{1,2}$") and matches($after, "^B(\P{L}|$)")) then 9
  else $pb:magnitudes[matches($after, ?2)][1]?1
};

(: Exact, as math:pow is not. :)
declare %private function pb:times-ten-to(
  $value as xs:decimal, $power as xs:integer?
) as xs:decimal {
  if (not($power)) then $value
  else
    let $zeros := string-join((2 to abs($power)) ! "0")
    return $value * xs:decimal(if ($power > 0) then "10" || $zeros else "0." || $zeros || "1")
};

(: A hyphen after a word, as in "COVID-19", or set off as a dash, is no minus sign. :)
declare %private function pb:is-negative(
  $text as xs:string, $before as xs:string, $numeral as xs:string, $after as xs:string
) as xs:boolean {
  if (
    matches($before, "^[A-Z]{0,3}\p{Sc}? ?\( ?[A-Z]{0,3}\p{Sc}? ?$")
    and matches($after, "^ ?[%\p{Sc}]? ?\)$")
  ) then
    matches($before || $after, "\p{Sc}") or pb:refuse-text("ambiguous", $text,
      "is ambiguous: accounts write negative numbers in parentheses; use"
      || " translate($text, '()', '-') if it is negative, and translate($text, '()', '') if not")
  else
    matches($before, "(^|[^\p{Lu}\p{Ll}\-])-(([A-Z]{0,3}\p{Sc}|[A-Z]{3}) ?)?[.,]?$")
    or matches($before, "(^|: )- (\p{Sc} ?)?$")
    or matches($text, "−\s*\p{Sc}?\d")
    or (matches($numeral, "[.,][0-9]{2}$") and $after = "-")
};
