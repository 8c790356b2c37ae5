(: The commonest words in Java's method names, in the manner of FunctX. :)
declare function local:camel-case-to-words($text as xs:string?, $gap as xs:string) as xs:string {
  concat(substring($text, 1, 1), replace(substring($text, 2), '(\p{Lu})', concat($gap, '$1')))
};
declare function local:capitalize-first($text as xs:string?) as xs:string? {
  concat(upper-case(substring($text, 1, 1)), substring($text, 2))
};
for $word in collection('pages')//section[@class = 'detail']/h3 ! tokenize(local:camel-case-to-words(., ' '))
group by $key := local:capitalize-first($word)
order by count($word) descending, $key
count $rank where $rank le 30
return format-integer($rank, '00') || ' ' || $key
