(: Accessibility audit: headings that skip a level, in the Apache and SQLite pages. :)
for $page in collection('pages')[.//div[@id = 'page-header'] or .//div[contains(@class, 'tagline')]]
let $headings := $page//(h1 | h2 | h3 | h4 | h5 | h6)
for $heading at $i in $headings
let $level := xs:integer(substring(name($heading), 2))
where $i > 1 and $level - xs:integer(substring(name($headings[$i - 1]), 2)) > 1
return normalize-space($page/html/head/title) || ' > ' || normalize-space($heading)
