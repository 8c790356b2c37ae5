(: Links to pages of the same site that are not in the database. :)
for $link in collection()//a[@href]
let $target := replace(pb:link($link/@href), "#.*", "")
let $site := replace(pb:url($link), "^([^/]*//[^/]*/).*", "$1")
where starts-with($target, $site) and ends-with($target, ".html") and not(doc-available($target))
return map { "page": pb:url($link), "text": pb:text($link), "target": $target }
