(: The widest row of each table that has a summary, by a fold. :)
for $table in collection('pages')//table[@summary][thead]
return $table/@summary || ': ' || fold-left($table//tr, 0, function($most, $row) { max(($most, count($row/*))) })
