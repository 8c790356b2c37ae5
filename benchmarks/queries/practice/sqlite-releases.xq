(: SQLite releases per year, with the days from the first to the last. :)
for $row in collection('pages')[contains(html/head/title, 'History Of SQLite Releases')]//tr[td]
let $date := xs:date(normalize-space($row/td[1]))
group by $year := year-from-date($date)
order by $year descending
return $year || ': ' || count($row) || ' releases in ' || days-from-duration(max($date) - min($date)) || ' days'
