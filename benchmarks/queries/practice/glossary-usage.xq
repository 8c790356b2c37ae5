(: Python's glossary terms, with how often the manual links to each. :)
let $links := collection('pages')//a[contains(@href, 'glossary.html#term-')]
for $term in collection('pages')//dl[contains(@class, 'glossary')]/dt[starts-with(@id, 'term-')]
let $uses := $links[substring-after(@href, '#') = $term/@id]
order by count($uses) descending, string($term/@id)
return normalize-space($term) || ': ' || count($uses)
