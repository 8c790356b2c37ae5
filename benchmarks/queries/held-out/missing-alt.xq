(: Accessibility audit: pages with images that have no alt text, worst first. :)
for $page in collection('pages')
let $bare := $page//img[not(@alt) or normalize-space(@alt) = '']
where exists($bare)
order by count($bare) descending, string($page//title[1])
return concat(count($bare), ' ', normalize-space(($page//title)[1]))
