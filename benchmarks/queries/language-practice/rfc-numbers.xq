(: The RFCs that paragraphs mention most. :)
for $match in collection('pages')//p[contains(., 'RFC')] ! analyze-string(., 'RFC\s?(\d{3,4})')/fn:match
group by $number := xs:integer($match/fn:group[@nr = 1])
order by count($match) descending, $number
count $rank where $rank le 25
return $number || ' ' || count($match)
