(: SEO audit: how many pages have no description, a short one, a good one or a long one. :)
for $page in collection('pages')
let $length := string-length($page//meta[@name = 'description'][1]/@content)
let $verdict :=
  if ($length = 0) then 'missing'
  else if ($length lt 50) then 'short'
  else if ($length le 160) then 'good'
  else 'long'
group by $verdict
order by $verdict
return $verdict || ': ' || count($page)
