(: Git manual pages that refer to each other. :)
let $manuals :=
  for $page in collection('pages')[.//div[@id = 'header']/h1[contains(., 'Manual Page')]]
  return map {
    'name': normalize-space($page/html/head/title),
    'refers': distinct-values($page//div[@id = 'content']//a[ends-with(@href, '.html')]/string())
  }
for $a in $manuals, $b in $manuals
where $a?name < $b?name and $a?refers = $b?name and $b?refers = $a?name
return $a?name || ' <-> ' || $b?name
