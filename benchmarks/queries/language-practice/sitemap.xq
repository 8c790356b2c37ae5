(: A sitemap of the canonical addresses. :)
for $link in collection('pages')/html/head/link[@rel = 'canonical']
return <url xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><loc>{string($link/@href)}</loc></url>
