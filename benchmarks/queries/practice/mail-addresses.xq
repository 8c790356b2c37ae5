(: Every e-mail address that is linked to. :)
sort(distinct-values(
  for $href in collection('pages')//(a | link)/@href
  where starts-with($href, 'mailto:')
  return lower-case(substring-after(tokenize($href, '\?')[1], 'mailto:'))
))
