(: Function names that both Python's math module and java.lang.Math have. :)
let $python := collection('pages')//section[@id = 'module-math']//dt/@id ! substring-after(., 'math.')
let $java := collection('pages')[html/head/title[starts-with(., 'Math (')]]//section[@class = 'detail']/h3
for $name in distinct-values($java[. = $python])
order by $name
return upper-case(substring($name, 1, 1)) || substring($name, 2)
