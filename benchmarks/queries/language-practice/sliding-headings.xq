(: Headings that jump two levels below the one before them. :)
for $page in collection('pages')
for sliding window $pair in $page//(h1 | h2 | h3 | h4 | h5)
  start $first at $from when true()
  only end $second at $to when $to - $from eq 1
where xs:integer(substring(name($second), 2)) gt xs:integer(substring(name($first), 2)) + 1
return name($first) || ' > ' || name($second) || ': ' || normalize-space($second)
