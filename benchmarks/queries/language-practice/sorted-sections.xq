(: Python's pages with the most sections. :)
let $pages := collection('pages')[.//div[@class = 'sphinxsidebar']]
let $sorted := sort($pages, (), function($page) { count($page//section), string($page/html/head/title) })
return subsequence(reverse($sorted), 1, 15) ! concat(html/head/title, ': ', count(.//section))
