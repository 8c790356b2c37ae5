(: Deprecated Python names, as sentences. :)
for $note in collection('pages')//div[@class = 'deprecated']
let $name := $note/ancestor::dl[1]/dt[1]/@id
where $name
return ``[`{$name}` is `{lower-case(normalize-space(($note//span)[1]))}`]``
