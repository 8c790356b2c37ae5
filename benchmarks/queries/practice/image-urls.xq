(: A download list: the absolute URL of every image, once. :)
for $url in distinct-values(collection('pages')//img/pb:link(@src))
order by $url
return $url
