(: A general helper that takes a function, used twice. :)
declare function local:top($items as item()*, $count as xs:integer, $score as function(item()) as xs:numeric) as item()* {
  (for $item in $items stable order by $score($item) descending return $item)[position() le $count]
};
local:top(collection('pages'), 5, function($page) { count($page//a) })/html/head/title/string(),
local:top(collection('pages')//pre, 5, string-length#1) ! string-length()
