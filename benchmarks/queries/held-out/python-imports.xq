(: The modules that Python's code samples import. :)
for $sample in collection('pages')//div[starts-with(@class, 'highlight-')]//pre
for $line in tokenize($sample, '\r?\n')
where matches($line, '^(>>> )?import \w+')
let $module := replace($line, '^(>>> )?import (\w+).*', '$2')
group by $module
order by count($line) descending, $module
return $module || ' ' || count($line)
