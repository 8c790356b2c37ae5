(: How often each kind of admonition occurs, counted in a map. :)
let $counts := fold-left(
  collection('pages')//div[contains(@class, 'admonition')]/p[@class = 'admonition-title'],
  map {},
  function($counts, $title) { map:put($counts, string($title), ($counts(string($title)), 0)[1] + 1) }
)
for $kind in map:keys($counts)
order by $counts($kind) descending, $kind
return $kind || ' ' || $counts($kind)
