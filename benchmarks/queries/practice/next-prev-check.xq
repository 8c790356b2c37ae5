(: Navigation check: PostgreSQL pages joined to the page that names them as its next. :)
let $pages := collection('pages')/html[body/@id = 'docContent']
for $page in $pages, $next in $pages
where $page/head/link[@rel = 'next']/@title = $next/head/title
  and $next/head/link[@rel = 'prev']/@title != $page/head/title
return $page/head/title || ' -> ' || $next/head/title
