module namespace pb = "urn:pagebase:functions";

(: The host parser of https://url.spec.whatwg.org/. :)

declare %private variable $pb:hex-digits := "0123456789abcdef";

(:~ A domain or IP address as a browser writes it in a URL, or nothing if it is invalid. :)
declare function pb:url-host($text as xs:string) as xs:string? {
  if (matches($text, "^\[.*\]$")) then
    pb:ipv6(lower-case(substring($text, 2, string-length($text) - 2)))
  else
    for $domain in
      if (matches($text, "^[A-Za-z0-9._\-]+$")) then lower-case($text) else pb:ascii-domain($text)
    return
      if (matches($domain, "(^|\.)([0-9]+|0x[0-9a-f]*)\.?$")) then pb:ipv4($domain) else $domain
};

(: NFKC and lower case stand in for the mapping table of Unicode's IDNA processing. :)
declare %private function pb:ascii-domain($text as xs:string) as xs:string? {
  let $characters := string-to-codepoints(normalize-unicode(pb:percent-decode($text), "NFKC"))
  let $domain :=
    string-join($characters ! lower-case(codepoints-to-string(.)))
    => translate("&#x3002;&#xAD;&#x200B;&#x2060;&#xFEFF;&#xFE0F;", ".")
  where $domain and not(matches($domain, "[\s\p{C}&#xFFFD;#%/:<>?@\[\\\]\^|]"))
  (: No name server knows a longer name, and Punycode takes quadratic time. :)
  where string-length($domain) <= 253
  return string-join(tokenize($domain, "\.") ! pb:ascii-label(string-to-codepoints(.)), ".")
};

declare %private function pb:percent-decode($text as xs:string) as xs:string {
  string-join(
    for $part in analyze-string($text, "%[0-7][0-9a-f]|%[c-f][0-9a-f](%[89ab][0-9a-f]){1,3}", "i")/*
    return
      if (local-name($part) = "non-match") then string($part)
      else
        let $bytes := tail(tokenize(lower-case($part), "%")) ! pb:digits-value(., 16)
        let $first := $bytes[1] mod (128, 32, 16, 8)[count($bytes)]
        let $code :=
          fold-left(tail($bytes), $first, function($high, $low) { $high * 64 + $low mod 64 })
        let $character := try { codepoints-to-string($code) } catch * { "&#xFFFD;" }
        let $is-shortest := $code < 128 or encode-for-uri($character) = upper-case($part)
        return if ($is-shortest) then $character else "&#xFFFD;"
  )
};

(: Punycode, RFC 3492. Each character beyond ASCII is inserted in order of code, then of place. :)
declare %private function pb:ascii-label($codes as xs:integer*) as xs:string {
  let $basic := codepoints-to-string($codes[. < 128])
  let $insertions :=
    for $code at $place in $codes
    where $code >= 128
    order by $code, $place
    return map { "code": $code, "index": count(subsequence($codes, 1, $place - 1)[. <= $code]) }
  let $start := map { "code": 128, "index": -1, "length": string-length($basic), "bias": 72 }
  let $end := fold-left($insertions, $start, function($state, $next) {
    let $length := $state?length + 1
    let $delta := ($next?code - $state?code) * $length + $next?index - $state?index - 1
    let $damped := $delta idiv (if ($state?index < 0) then 700 else 2)
    return map:merge(($next, map {
      "length": $length,
      "bias": pb:punycode-bias($damped + $damped idiv $length),
      "text": $state?text || pb:punycode-number($delta, 36 - $state?bias)
    }))
  })
  return if (empty($insertions)) then $basic else concat("xn--", $basic, "-"[$basic], $end?text)
};

declare %private function pb:punycode-number(
  $number as xs:integer, $level as xs:integer
) as xs:string {
  let $threshold := max((1, min((26, $level))))
  let $digit :=
    function($value) { substring("abcdefghijklmnopqrstuvwxyz0123456789", $value + 1, 1) }
  let $rest := $number - $threshold
  return
    if ($rest < 0) then $digit($number)
    else
      $digit($threshold + $rest mod (36 - $threshold))
      || pb:punycode-number($rest idiv (36 - $threshold), $level + 36)
};

declare %private function pb:punycode-bias($delta as xs:integer) as xs:integer {
  if ($delta > 455) then 36 + pb:punycode-bias($delta idiv 35) else 36 * $delta idiv ($delta + 38)
};

(: Up to four numbers, in decimal, octal or hexadecimal. The last fills the remaining bytes. :)
declare %private function pb:ipv4($text as xs:string) as xs:string? {
  let $parts := tokenize(replace($text, "\.$", ""), "\.")
  let $numbers :=
    for $part in $parts
    return
      if (matches($part, "^0x0*[0-9a-f]{0,8}$")) then pb:digits-value(substring($part, 3), 16)
      else if (matches($part, "^0+[0-7]{0,11}$")) then pb:digits-value($part, 8)
      else $part[matches(., "^[1-9][0-9]{0,9}$")] ! xs:integer(.)
  let $weights := (16777216, 65536, 256, 1)
  let $leading := $numbers[position() < last()]
  where count($numbers) = count($parts) and count($parts) <= 4
  where not($leading > 255) and $numbers[last()] < 256 * $weights[count($numbers)]
  let $address :=
    sum(for-each-pair($leading, $weights, function($a, $b) { $a * $b })) + $numbers[last()]
  return string-join($weights ! string($address idiv . mod 256), ".")
};

declare %private function pb:ipv6($text as xs:string) as xs:string? {
  let $halves := tokenize($text, "::")
  let $left := pb:ipv6-groups($halves[1])
  let $right := pb:ipv6-groups($halves[2])
  let $missing := 8 - count(($left, $right))
  where not(($left, $right) = "invalid" or matches($text, "\..*:"))
  where if (count($halves) = 2) then $missing > 0 else count($halves) = 1 and $missing = 0
  let $full := concat(":", string-join(($left, (1 to $missing) ! "0", $right), ":"), ":")
  let $runs := reverse(2 to 8) ! (string-join((1 to .) ! ":0") || ":")
  let $zeros := $runs[contains($full, .)][1]
  let $short :=
    if ($zeros) then substring-before($full, $zeros) || "::" || substring-after($full, $zeros)
    else $full
  return "[" || replace(replace($short, "^:([^:])", "$1"), "([^:]):$", "$1") || "]"
};

declare %private function pb:ipv6-groups($text as xs:string?) as xs:string* {
  for $group in tokenize($text, ":")
  return
    if (matches($group, "^[0-9a-f]{1,4}$")) then replace($group, "^0+(.)", "$1")
    else if (contains($group, ".") and pb:ipv4($group) = $group) then
      let $digits :=
        for $byte in tokenize($group, "\.") ! xs:integer(.)
        return ($byte idiv 16, $byte mod 16) ! substring($pb:hex-digits, . + 1, 1)
      return (1, 5) ! pb:ipv6-groups(string-join(subsequence($digits, ., 4)))
    else "invalid"
};

declare %private function pb:digits-value(
  $digits as xs:string, $radix as xs:integer
) as xs:integer {
  fold-left(string-to-codepoints($digits), 0, function($value, $digit) {
    $value * $radix + index-of(string-to-codepoints($pb:hex-digits), $digit) - 1
  })
};
