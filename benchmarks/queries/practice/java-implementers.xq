(: Classes that are both Closeable and Flushable. :)
for $page in collection('pages')
let $interfaces := $page//dt[. = 'All Implemented Interfaces:']/following-sibling::dd[1]//a
where every $wanted in ('Closeable', 'Flushable') satisfies $interfaces = $wanted
return $page//h1/string(@title)
