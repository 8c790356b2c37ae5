(: Which elements the sites use, and how often. :)
for $element in collection('pages')//body//*
group by $name := local-name($element)
order by count($element) descending, $name
return $name || ',' || count($element)
