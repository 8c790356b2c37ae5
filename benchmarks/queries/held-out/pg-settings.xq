(: PostgreSQL's settings, with their type and whether a change needs a restart. :)
for $term in collection('pages')//dt[starts-with(@id, 'GUC-')]
let $description := normalize-space($term/following-sibling::*[1][self::dd])
return
  <setting>
    <name>{data(($term//code[@class = 'varname'])[1])}</name>
    <type>{data(($term//code[@class = 'type'])[1])}</type>
    <restart>{contains($description, 'at server start')}</restart>
  </setting>
