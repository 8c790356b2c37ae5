(: The C prototypes in SQLite's reference, one a line. :)
for $block in collection('pages')[.//h2 = 'SQLite C Interface']//blockquote/pre
for $statement in tokenize($block, ';')
let $prototype := normalize-space($statement)
where matches($prototype, '^[a-z][\w \*]*sqlite3_\w+\(')
return $prototype || ';'
