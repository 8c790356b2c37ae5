(: The three longest parameter names of each Python function with many. :)
for $function in collection('pages')//dl[@class = 'py function']/dt[@id][count(em) ge 6]
let $names := array { $function/em/span[@class = 'n'][1]/string() }
let $long := array:filter($names, function($name) { string-length($name) gt 3 })
  => array:sort((), function($name) { -string-length($name) })
return $function/@id || ': ' || string-join($long?*[position() le 3], ', ')
