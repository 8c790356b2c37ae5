(: Each page's meta data, as attributes named after it. :)
for $head in collection('pages')/html/head[meta/@name = 'generator']
return element page {
  for $name in distinct-values($head/meta/@name[matches(., '^[a-z]+$')])
  order by $name
  return attribute { $name } { $head/meta[@name = $name][1]/@content },
  comment { count($head/*) },
  text { $head/title }
}
