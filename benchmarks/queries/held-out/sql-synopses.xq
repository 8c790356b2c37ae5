(: A cheat sheet of SQL commands: name, purpose and the first line of the synopsis. :)
for $entry in collection('pages')//div[@class = 'refentry'][starts-with(@id, 'SQL-')]
let $row := map {
  'command': string(($entry//span[@class = 'refentrytitle'])[1]),
  'purpose': normalize-space(substring-after($entry/div[@class = 'refnamediv']/p, '—')),
  'syntax': head(tokenize(($entry//pre[@class = 'synopsis'])[1], '\n')[normalize-space()])
}
order by $row?command
return string-join(($row?command, $row?purpose, $row?syntax), ' | ')
