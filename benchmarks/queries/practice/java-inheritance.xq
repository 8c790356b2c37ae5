(: The deepest class hierarchies in the JDK. :)
for $leaf in collection('pages')//div[@class = 'inheritance'][not(div)]
let $chain := $leaf/ancestor-or-self::div[@class = 'inheritance']
where count($chain) > 6
order by count($chain) descending, normalize-space($leaf)
return string-join(reverse($chain) ! normalize-space((a, text())[1]), ' < ')
