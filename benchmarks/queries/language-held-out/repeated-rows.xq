(: Rows that repeat the row before them. :)
for $row in collection('pages')//tr[td]
where deep-equal($row/td, $row/preceding-sibling::tr[1]/td)
return normalize-space($row)
