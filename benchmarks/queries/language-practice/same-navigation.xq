(: Pages whose top and bottom navigation links differ. :)
count(
  for $page in collection('pages')[.//div[@class = 'related']]
  let $bars := $page//div[@class = 'related']/ul
  where not(deep-equal($bars[1]/li[1], $bars[last()]/li[1]))
  return $page
)
