(: How many links point at each numbered PEP. :)
let $links := collection('pages')//a[@class = 'pep reference external']
for $number in distinct-values($links/strong ! xs:int(substring-after(., 'PEP ')[. castable as xs:int]))
let $uses := $links[strong = 'PEP ' || $number]
where count($uses) ge 5
order by $number
return 'PEP ' || $number || ': ' || count($uses)
