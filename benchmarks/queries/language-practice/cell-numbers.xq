(: How many table cells are whole numbers, and their sum. :)
let $numbers := for $cell in collection('pages')//td[not(*)][not(contains(., '&#160;'))] return try { xs:int($cell) } catch * { () }
return <cells count="{count($numbers)}" small="{sum($numbers[abs(.) lt 100000])}"/>
