(: Links grouped by the host that they lead to, the most linked first.

   pb:link makes a link absolute as a browser does, honouring <base>. :)
for $link in collection()//a[@href]
let $url := pb:link($link/@href)
where matches($url, "^https?://")
group by $host := tokenize($url, "/")[3]
order by count($link) descending, $host
return map {
  "host": $host,
  "links": count($link),
  "pages": count(distinct-values($link ! pb:url(.)))
}
