(: Apache's modules as JSON. :)
for $page in collection('pages')[html/@lang = 'en'][.//table[@class = 'module']]
return serialize(
  array { normalize-space($page//h1[1]), array { $page//table[@class = 'directive']/preceding-sibling::h2/@id ! string() } },
  map { 'method': 'json', 'indent': false() }
)
