(: The dates of PostgreSQL's releases, or the error that reading one gives. :)
for $p in collection('pages')//p[strong = 'Release date:&#160;']
let $text := normalize-space(string-join($p/text()))
return try { format-date(xs:date($text), '[D] [MNn] [Y]') } catch * { local-name-from-QName($err:code) }
