(: One figure for each kind of element, by a map of functions. :)
declare variable $measures := map {
  'table': function($table) { count($table//tr) },
  'pre': function($pre) { count(tokenize($pre, '\n')) },
  'ol': function($list) { count($list/li) }
};
for $element in collection('pages')//(table | pre | ol)
group by $name := name($element)
order by $name
return $name || ' ' || sum($element ! $measures($name)(.))
