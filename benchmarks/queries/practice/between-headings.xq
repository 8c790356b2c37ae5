(: Flat pages: the number of paragraphs between each h2 and the next, in SQLite's documents. :)
for $heading in collection('pages')//div[@class = 'fancy']/h2
let $next := $heading/following-sibling::h2[1]
let $paragraphs := $heading/following-sibling::p[empty($next) or . << $next]
return normalize-space($heading) || ' [' || count($paragraphs) || ']'
