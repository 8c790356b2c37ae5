(: Running totals of the options under each heading of Git's pages. :)
for $page in collection('pages')[ends-with(html/head/title, '(1)')]
let $totals := fold-left($page//div[@class = 'sect1'], [], function($totals, $section) {
  array:append($totals, count($section//dt) + (if (array:size($totals)) then $totals(array:size($totals)) else 0))
})
return $page/html/head/title || ' ' || string-join($totals?*, ',')
