module namespace pb = "urn:pagebase:functions";

(: Each currency in the text is first replaced by ¤, so that one rule serves for all. :)

(: Digits with their separators. A space joins only groups of three. :)
declare %private variable $pb:numeral :=
  "([0-9]{1,3}( [0-9]{3})+([.,][0-9]+)?|[0-9]+([.,'][0-9]+)*)([eE][+\-]?[0-9]{1,3})?"
  || "( ?[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]";

(: Texts with one reading in every language, which is their digits, decimal mark and minus sign.
   The column engine reads these patterns too. :)
declare %private variable $pb:plain-number :=
  "^\s*-?([$€£] ?)?([0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?"
  || "|[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]{1,2}|,[0-9]{3}))( ?[%€])?\s*$";
declare %private variable $pb:plain-comma-number :=
  "^\s*-?(€[ &#xA0;]?)?([0-9]+|[1-9][0-9]{0,2}((\.[0-9]{3})+|([ &#xA0;][0-9]{3})+))"
  || ",[0-9]{1,2}([ &#xA0;]?[%€])?\s*$";

declare %private variable $pb:json-number := "^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+\-]?[0-9]+)?$";

declare %private variable $pb:currency-table := pb:word-table($pb:currencies);

declare function pb:number($value as item()?) as xs:numeric? {
  pb:number($value, ())
};

(:~ The one number in a text or a node, as a decimal; nothing if there is none.
    $locale is a tag such as "de", or the decimal mark itself. :)
declare function pb:number($value as item()?, $locale as xs:string?) as xs:numeric? {
  let $text := if ($value instance of node()) then pb:text($value) else data($value)
  return
    if (empty($text) or $text instance of xs:numeric) then $text
    else if (empty($locale) and matches(string($text), $pb:plain-number)) then
      xs:decimal(replace(string($text), "[^0-9.\-]", ""))
    else if (empty($locale) and matches(string($text), $pb:plain-comma-number)) then
      xs:decimal(translate(replace(string($text), "[^0-9,\-]", ""), ",", "."))
    else if ($value instance of node() and pb:is-json-number($value, string($text))) then
      if (matches(string($text), "[eE]")) then xs:double($text) else xs:decimal($text)
    else pb:number-in(string($text), $locale, $value[. instance of node()] ! pb:language(.))
};

(: JSON has one way to write numbers, so 1.299 is not ambiguous there. :)
declare %private function pb:is-json-number($node as node(), $text as xs:string) as xs:boolean {
  matches($text, $pb:json-number) and $node/ancestor::json
  and not($node/ancestor-or-self::*/@kind = "string")
};

(:~ $locale binds. The page's $language only settles what could be read in two ways. :)
declare function pb:number-in(
  $text as xs:string, $locale as xs:string?, $language as xs:string?
) as xs:decimal? {
  let $plain := pb:without-asides(pb:ascii-digits($text))
  let $word := "[A-Za-z]*\p{Sc}|[元円원]|[\p{L}\p{M}-[元円원]]+"
  let $pieces := tokenize(replace($plain, $word, "&#9;$0&#9;"), "&#9;")
  let $currencies := $pieces ! string(pb:currency-of(.))
  let $marked := string-join(for-each-pair($pieces, $currencies, function($piece, $currency) {
    if ($currency) then substring-before($piece || "&#9;", $currency || "&#9;") || "¤" else $piece
  }))
  let $parts := tokenize(pb:with-cents-apart($marked), "&#9;")
  let $rest := $parts[1] || $parts[3]
  let $around := tokenize($rest, $pb:numeral)
  where count($around) >= 2
  return
    if (count($around) > 2 or matches($rest, "[0-9][⁰¹²³⁴-⁹⁻]|[⁰¹²³⁴-⁹][0-9]")) then
      pb:refuse-text("ambiguous", $text, "is ambiguous: it holds several numbers;"
        || " cut out the one you want, with substring-after() or replace()")
    else
      let $start := string-length($around[1])
      let $length := string-length($rest) - $start - string-length($around[2])
      let $before := substring($around[1], $start - 40)
      let $after := substring($around[2], 1, 60)
      let $given := $locale[not(. = (".", ","))] ! pb:locale(.)
      let $is-money := matches($before, "¤[ .(\-]*$") or matches($after, "^[^ ]* ?[^ ]* ?(de )?¤")
      let $amount := map {
        "text": $text,
        "before": $before,
        "numeral": substring($rest, $start + 1, $length),
        "cents": $parts[2],
        "after": $after,
        "currency": $currencies[.][1][$is-money],
        "mark": ($given?decimal, $locale)[1],
        "locale": if (exists($given)) then $given else pb:locale($language, ())
      }
      let $power := pb:scale($amount)
      let $size := pb:times-ten-to(pb:numeral-value($amount, $power), $power)
      return if (pb:is-negative($amount, $power)) then -$size else $size
};

(: Without footnote marks, and without a remark at the end such as "(40.94 inc VAT)". :)
declare %private function pb:without-asides($text as xs:string) as xs:string {
  let $unmarked := replace($text, "\[([a-z]+ )?[0-9]{1,3}\]", "")
  let $main := substring-before($unmarked, " (")
  let $remark := substring-after($unmarked, " (")
  let $is-remark := $remark and matches($remark, "^[^()]*\)$") and matches($remark, "\p{L}{3}")
  return (
    $main[$is-remark and matches($remark, "[0-9]")][matches(., "[0-9]")],
    $unmarked[matches(., "[0-9]")],
    $text
  )[1]
};

(: The currency that a word is, or that ends it after a scale, as in "k€" and "MSEK". :)
declare %private function pb:currency-of($word as xs:string) as xs:string? {
  if (not(matches($word, "^[\p{L}\p{Sc}]"))) then ()
  else if (matches($word, "^[kKMT]?\p{Sc}$")) then substring($word, string-length($word))
  else if (map:contains($pb:currency-table, $word)) then $word
  else if (matches($word, "\p{Sc}")) then substring($word, string-length($word))
  else if (matches($word, "^([kKMTmt]|[Mm](d|n|rd|io)|bn)([A-Z]{3}|euros?|kr|zł)$")) then
    replace($word, "^.+?([A-Z]{3}|euros?|kr|zł)$", "$1")
      [. != "ALL"][map:contains($pb:currency-table, .)]
  else ()
};

(: Puts tabs around the cents of "47€ 50", "$64. 25", "$19 97" and "$24⁹⁵". :)
declare %private function pb:with-cents-apart($text as xs:string) as xs:string {
  if (string-length($text) > 200 or not(contains($text, "¤"))) then $text
  else if (not(matches($text, "\d[.,]?[ ¤][ ¤.,]*\d|[⁰¹²³⁴-⁹]"))) then $text
  else
    let $whole := "(?:[0-9]{1,3}(?:[.,' ][0-9]{3})+|[0-9]+)"
    let $end := "((?: ?[*/)]\D*| TTC| HT| each)?)$"
    let $raised := "[⁰¹²³⁴-⁹]{2}"
    return
      (: Shops repeat a price for programs and screen readers. :)
      replace($text, "^(\D*(\d+)[.,](\d\d)[ ¤]+)\2[.,]\3[ ¤]*$", "$1")
      => replace("^([^\d¤]*" || $whole || ")[.,]? ?¤[.,]? ?(\d\d|" || $raised || ")" || $end,
        "$1&#9;$2&#9;¤$3")
      => replace("^(\D*¤[. \-]*" || $whole || ")(?:\.? | [.,])(\d\d)" || $end, "$1&#9;$2&#9;$3")
      => replace("^(\D*" || $whole || ")(?:[.,] | [.,])(\d\d)( ?¤\D*)$", "$1&#9;$2&#9;$3")
      => replace("^(\D*" || $whole || ")[.,]?(" || $raised || ")(\D*)$", "$1&#9;$2&#9;$3")
};

declare %private function pb:numeral-value($amount as map(*), $power as xs:integer) as xs:decimal {
  let $numeral := $amount?numeral
  let $bare := replace($numeral, " ?[^0-9.,' ].*", "")
  (: ".5" is a half, but "No.5" and "Rs.5" are five. :)
  let $may-lead := matches($amount?before, "(^|[^\p{L}.¤])\.$|^-?,$")
    or (matches($amount?before, "¤\.+$") and matches($amount?currency, "\p{Sc}"))
  let $lead := $amount?before[$may-lead and not(matches($amount?before, "¤\.$")
    and matches($bare, "[.,]"))] ! ("0" || substring(., string-length()))
  let $digits := $lead || $bare
  (: "2.450,-" and "2.450€ 95" have all their cents elsewhere. :)
  let $is-whole := $amount?cents or matches($amount?after, "^[.,:]-")
  let $marks := if ($amount?mark and not($amount?cents)) then $amount?mark else (".", ",")
  let $readings := distinct-values($marks ! pb:reading($digits, .))
  let $settled :=
    if (count($readings) < 2) then $readings
    else if ($is-whole) then max($readings)
    else
      let $mark := pb:likely-mark($amount, translate($digits, "0123456789", ""), $power)
      return if ($mark) then pb:reading($digits, $mark) else $readings
  let $fraction :=
    tokenize(normalize-unicode(replace($numeral, "[ -~]", ""), "NFKD"), "⁄") ! xs:decimal(.)
  let $cents := $amount?cents ! xs:decimal("0." || normalize-unicode(., "NFKD"))
  let $exponent := tokenize($numeral, "[eE]")[2] ! xs:integer(replace(., "[^0-9\-]", ""))
  return
    if (count($settled) = 1) then
      pb:times-ten-to($settled, $exponent) + sum(($fraction[1] div $fraction[2], $cents))
    else if (exists($settled)) then
      pb:refuse-text("ambiguous", $amount?text, concat("is ambiguous: it may be ", $readings[1],
        " or ", $readings[2],
        "; give the locale, as in pb:number($text, 'en') or pb:number($text, 'de')"))
    else
      pb:refuse-text("invalid", $amount?text, "is not a number"
        || $amount?mark ! (" with the decimal mark '" || . || "'"))
};

(: The decimal mark, where one $separator stands before three digits. Money seldom has three
   decimals, so a separator that groups thousands in the currency's countries does so on any page.
   That does not hold for "€1.299bn", nor for the price of a litre. :)
declare %private function pb:likely-mark(
  $amount as map(*), $separator as xs:string, $power as xs:integer
) as xs:string? {
  let $currency := $amount?currency
  let $grouping :=
    (: Only English puts this sign right before the digits. :)
    if ($currency = "€" and ends-with($amount?before, "¤")) then ","
    else string($currency ! $pb:currency-table(.))
  let $groups := contains($grouping, $separator)
  let $other := translate($separator, ".,", ",.")
  let $is-rate :=
    matches($amount?after, "^ ?¤? ?(/|per |pro )(l|L|lit\p{L}+|gal\p{L}*|kWh)(\P{L}|$)")
  return (
    $other[$groups and $power = 0 and not($is-rate)],
    $amount?locale?decimal,
    "."[$currency = "£" or matches($amount?after, "^ ?[万萬亿億만억]")],
    "."[matches($grouping, "^,") and ($groups or $power > 0)]
  )[1]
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

(: Exact, as math:pow is not. :)
declare %private function pb:times-ten-to(
  $value as xs:decimal, $power as xs:integer?
) as xs:decimal {
  if (not($power)) then $value
  else
    let $zeros := string-join((2 to abs($power)) ! "0")
    return $value * xs:decimal(if ($power > 0) then "10" || $zeros else "0." || $zeros || "1")
};
