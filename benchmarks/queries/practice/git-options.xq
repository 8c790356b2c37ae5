(: Long options that at least ten Git commands have. :)
for $page in collection('pages')[ends-with(html/head/title, '(1)')]
for $option in distinct-values(
  $page//h2[@id = '_options']/following-sibling::div//dt/normalize-space()[starts-with(., '--')]
  ! replace(., '[=\[ ].*', '')[. != '--']
)
group by $option
where count($page) >= 10
order by $option
return $option || ': ' || string-join(sort($page/html/head/title ! substring-before(., '(')), ' ')
