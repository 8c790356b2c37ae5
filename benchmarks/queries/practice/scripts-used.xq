(: The script files that pages load, by file name. :)
for $name in distinct-values(collection('pages')//script/@src ! tokenize(., '/')[last()])
order by $name
return $name
