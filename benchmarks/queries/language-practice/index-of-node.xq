(: The place of the "Description" column in tables, in the manner of FunctX. :)
declare function local:index-of-node($nodes as node()*, $wanted as node()) as xs:integer* {
  for $place in 1 to count($nodes) return $place[$nodes[$place] is $wanted]
};
for $header in collection('pages')//th[normalize-space() = 'Description']
group by $place := xs:short(local:index-of-node($header/../*, $header))
order by $place
return $place || ': ' || count($header)
