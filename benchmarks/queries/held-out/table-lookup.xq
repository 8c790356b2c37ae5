(: From any table with a Description column: the first cell and the description. :)
for $table in collection('pages')//table[.//th[normalize-space() = 'Description']]
for $row in pb:table($table)
let $description := $row/cell[@name = 'Description']
where $description != ''
return $row/cell[1] || ' = ' || $description
