(: The second column of small tables, through arrays of rows. :)
for $table in collection('pages')//table[@class = 'docutils align-default'][count(.//tr) le 12]
let $grid := array { for $row in $table//tr return array { $row/* ! normalize-space() } }
let $body := array:tail($grid)
where array:size(array:head($grid)) ge 2
return string-join(array:flatten(array:for-each($body, function($row) { array:subarray($row, min((2, array:size($row))), 1) })), ' | ')
