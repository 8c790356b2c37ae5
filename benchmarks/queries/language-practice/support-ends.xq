(: Five years after each date that a table cell gives. :)
for $cell in collection('pages')//td[matches(., '^\s*\d{4}-\d\d-\d\d\s*$')]
let $end := xs:date(normalize-space($cell)) + xs:yearMonthDuration('P5Y')
where $end ge xs:date('2020-01-01')
order by $end descending
return format-date($end, '[Y0001]/[M01]/[D01]')
