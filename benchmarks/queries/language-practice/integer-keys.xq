(: A histogram of the rows in tables, kept in a map with numbers as keys. :)
let $histogram := map:merge(
  for $table in collection('pages')//table
  group by $rows := count($table//tr)
  return map { $rows: count($table) }
)
for $rows in 1 to 30
return $rows || ': ' || ($histogram($rows), 0)[1]
