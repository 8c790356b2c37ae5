(: Fixed storage sizes from PostgreSQL's tables of data types, in bits. :)
for $row in collection('pages')//table[.//th = 'Storage Size']//tr[td]
let $size := $row/td[2]
where matches($size, '^\d+ bytes?$')
let $bits := number(substring-before($size, ' ')) * 8
order by $bits descending, string($row/td[1])
return normalize-space($row/td[1]) || ' ' || $bits
