(: Java methods with more than three declared exceptions. :)
for $notes in collection('pages')//section[@class = 'detail']/dl[@class = 'notes']
for tumbling window $part in $notes/*
  start $label when $label instance of element(dt)
  end next $next when $next instance of element(dt)
where $label = 'Throws:' and count($part) gt 4
return $notes/../@id || ' ' || count($part) - 1
