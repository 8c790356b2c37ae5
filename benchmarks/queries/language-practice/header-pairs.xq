(: The first row of PostgreSQL's tables, as pairs of header and cell. :)
for $table in collection('pages')//table[@class = 'table'][thead]
return string-join(
  for-each-pair($table/thead/tr[1]/th, $table/tbody/tr[1]/td, function($name, $value) {
    normalize-space($name) || '=' || substring(normalize-space($value), 1, 20)
  }), '; ')
