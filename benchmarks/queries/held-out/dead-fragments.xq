(: Link check: links within a page to an anchor that the page does not have. :)
for $page in collection('pages')[not(.//meta[@name = 'generator'][starts-with(@content, 'javadoc')])]
let $anchors := ($page//@id, $page//a/@name)
for $href in distinct-values($page//a/@href[starts-with(., '#')][. != '#'])
where not(substring($href, 2) = $anchors)
order by $href, string($page/html/head/title)
return normalize-space($page/html/head/title) || ' ' || $href
