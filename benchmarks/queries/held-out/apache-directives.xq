(: Apache's directives in English, one record each, from their label and value tables. :)
declare function local:field($table, $label) {
  normalize-space($table//tr[starts-with(th, $label)]/td)
};
for $table in collection('pages')/html[@lang = 'en']//table[@class = 'directive']
return
  <directive id="{$table/preceding-sibling::h2/@id}">
    <syntax>{local:field($table, 'Syntax')}</syntax>
    <default>{local:field($table, 'Default')}</default>
    <contexts>{tokenize(local:field($table, 'Context'), ', ') ! <context>{.}</context>}</contexts>
  </directive>
