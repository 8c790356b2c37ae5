(: Who is credited most in PostgreSQL's release notes. :)
for $entry in collection('pages')//div[@class = 'sect1'][starts-with(@id, 'RELEASE-')]//li/p[1]
let $line := normalize-space(string-join($entry/text(), ''))
where ends-with($line, ')')
for $author in tokenize(replace($line, '^.*\(([^()]*)\)$', '$1'), ',\s*')
group by $author
order by count($entry) descending, $author
count $rank
where $rank <= 30
return $rank || '. ' || $author || ' (' || count($entry) || ')'
