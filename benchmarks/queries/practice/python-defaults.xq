(: The most common default values of parameters in Python signatures. :)
let $defaults := collection('pages')//em[@class = 'sig-param']/span[@class = 'default_value']
for $value in distinct-values($defaults)
let $uses := count($defaults[. = $value])
where $uses > 5
order by $uses descending, $value
return $value || ' ' || $uses
