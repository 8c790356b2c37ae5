(: The pages of PostgreSQL's and SQLite's manuals that most links point to. :)
(for $page in collection('pages')[matches(pb:url(.), '/(postgresql[^/]*|sqlite3)/')]
 for $link in pb:link($page//a/@href)
 let $target := substring-before($link || '#', '#')
 where $target != pb:url($page)
 group by $target
 order by count($link) descending, $target
 return count($link) || ' ' || $target)[position() le 30]
