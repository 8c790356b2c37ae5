(: The parameters of links, decoded into maps. :)
declare function local:parameters($url as xs:string) as map(xs:string, xs:string*) {
  map:merge(
    tokenize(substring-after($url, '?'), '&amp;') ! map { substring-before(., '='): substring-after(., '=') },
    map { 'duplicates': 'use-last' }
  )
};
for $link in collection('pages')//a[contains(@href, '?')]
for $name in map:keys(local:parameters($link/@href))
group by $name
order by count($link) descending, $name
return encode-for-uri($name) || ' ' || count($link)
