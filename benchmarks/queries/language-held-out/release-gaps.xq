(: The longest waits between SQLite's releases. :)
let $dates := sort(distinct-values(
  collection('pages')//h3[matches(., '^\d{4}-\d\d-\d\d \(')] ! xs:date(substring(., 1, 10))
))
for $date at $place in tail($dates)
let $wait := $date - $dates[$place]
where $wait gt xs:dayTimeDuration('P90D')
return string($date) || ' ' || $wait div xs:dayTimeDuration('P1D')
