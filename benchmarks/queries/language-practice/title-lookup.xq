(: PostgreSQL's pages whose "next" link names a title that no page has. :)
let $pages := collection('pages')[html/body/@id = 'docContent']
let $known := map:merge($pages/html/head/title ! map:entry(normalize-space(), true()), map { 'duplicates': 'use-first' })
for $link in $pages//a[@accesskey = 'n'][1]
where not(map:contains($known, normalize-space($link/@title)))
return string($link/@title)
