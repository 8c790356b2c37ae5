(: The RFCs that are cited most in running text. :)
for $text in collection('pages')//text()[contains(., 'RFC')]
for $match in analyze-string($text, 'RFC[ \-]?(\d{3,4})')/*:match
group by $number := xs:integer($match/*:group)
where count($match) >= 10
order by count($match) descending, $number
return 'RFC ' || $number || ': ' || count($match)
