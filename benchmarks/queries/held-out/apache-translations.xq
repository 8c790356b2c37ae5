(: Translation coverage: pages and characters of text by language. :)
for $html in collection('pages')/*[@lang][body/div/@id = 'page-header']
group by $language := lower-case($html/@lang)
let $characters := sum($html/body ! string-length(normalize-space(.)))
order by $characters descending
return string-join(($language, count($html), $characters, $characters idiv count($html)), ';')
