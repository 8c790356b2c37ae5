(: The site's link graph: a row for each pair of stored pages of which one links to the other.

   A link's #fragment is dropped, and so are links from a page to itself. :)
for $link in collection()//a[@href]
let $source := pb:url($link)
let $target := substring-before(pb:link($link/@href) || "#", "#")
where $target = uri-collection() ! string() and $target != $source
group by $source, $target
order by $source, $target
return map { "source": $source, "target": $target, "links": count($link) }
