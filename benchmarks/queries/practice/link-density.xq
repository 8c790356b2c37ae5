(: Boilerplate detection: pages whose text is nearly all links. :)
for $body in collection('pages')/html/body
let $all := string-length($body)
let $linked := sum(for $a in $body//a return string-length($a))
where $all > 2000 and $linked div $all > 0.8
order by $linked div $all descending, string($body/../head/title)
return round($linked * 100 div $all) || '% ' || normalize-space($body/../head/title)
