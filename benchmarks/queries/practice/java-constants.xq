(: Integer constants of the JDK that are large powers of two. :)
for $value in collection('pages')[.//h1 = 'Constant Field Values']//div[contains(@class, 'col-last')]/code
where $value castable as xs:integer
let $number := xs:integer($value)
where $number >= 1024 and $number mod 1024 = 0
  and (some $power in (1024, 2048, 4096, 8192, 16384, 32768, 65536) satisfies $power eq $number)
return $value/../preceding-sibling::div[2]/code/@id || ' = ' || $number idiv 1024 || 'K'
