(: Methods with more than eight overloads. :)
for $details in collection('pages')//section[@class = 'method-details']
for $method in $details//h3
group by $class := string(root($details)//title), $name := string($method)
where count($method) > 8
order by $class, $name
return substring-before($class, ' (') || '.' || $name || ' x' || count($method)
