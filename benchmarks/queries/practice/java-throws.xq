(: The exceptions that Java methods document most. :)
let $thrown :=
  for $dd in collection('pages')//dl[@class = 'notes']/dd[preceding-sibling::dt[1] = 'Throws:']
  return $dd/code[1]/string()
return
  for $name in $thrown
  let $key := $name
  group by $key
  order by count($name) descending, $key
  count $place
  where $place le 40
  return <exception place="{$place}" name="{$key}" share="{round(100 * count($name) div count($thrown), 1)}"/>
