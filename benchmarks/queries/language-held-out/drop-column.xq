(: Python's three-column tables without their second column. :)
for $row in collection('pages')//table[contains(@class, 'docutils')]/tbody/tr[count(td) eq 3]
return string-join(insert-before(remove($row/td ! normalize-space(), 2), 1, string(count($row/preceding-sibling::tr) + 1)), '&#9;')
