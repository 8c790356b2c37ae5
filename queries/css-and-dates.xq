(: Projects by start date, picked with CSS selectors.

   pb:date reads dates as pages write them, so "5 March 2024" and "October 1, 2023" sort by time. :)
for $page in collection()[pb:css(., ".summary")]
let $start := pb:date(pb:css($page, "dt + dd, td + td")[starts-with(preceding-sibling::*[1], "Start")])
order by $start
return map { "project": pb:text(pb:css($page, "h1")), "start": $start }
