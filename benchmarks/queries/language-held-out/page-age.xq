(: Java's pages by the age in years of their creation date. :)
for $meta in collection('pages')//meta[@name = 'dc.created'][@content castable as xs:date]
let $created := xs:date($meta/@content)
group by $years := days-from-duration(current-date() - $created) idiv 365, $month := month-from-date($created)
order by $years, $month
return $years || ' years, month ' || $month || ': ' || count($meta)
