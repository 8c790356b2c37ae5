(: The domains still linked over plain http, the top 25. :)
(for $link in collection('pages')//a[matches(@href, '^http://')]
 let $domain := lower-case(replace($link/@href, '^http://(www\.)?([^/:?#]*).*$', '$2'))
 group by $domain
 order by count($link) descending, $domain
 return $domain || ' ' || count($link))[position() <= 25]
