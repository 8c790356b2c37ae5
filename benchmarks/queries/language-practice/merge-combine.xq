(: For each Java exception, how many methods document it. :)
let $throwers := map:merge(
  for $dd in collection('pages')//dt[. = 'Throws:']/following-sibling::dd[1][code]
  return map:entry(string($dd/code[1]), string($dd/../../@id)),
  map { 'duplicates': 'combine' }
)
for $name in sort(map:keys($throwers))
where count($throwers($name)) ge 50
return $name || ' ' || count($throwers($name))
