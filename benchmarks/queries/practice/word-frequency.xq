(: The 50 most frequent long words in the paragraphs of PostgreSQL's manual. :)
let $stop := ('which', 'there', 'their', 'these', 'other', 'would', 'should')
let $ranked :=
  for $word in collection('pages')//body[@id = 'docContent']//p/tokenize(lower-case(.), '[^a-z]+')
  where string-length($word) > 4 and not($word = $stop)
  group by $key := $word
  order by count($word) descending, $key
  return $key || ' ' || count($word)
return $ranked[position() = 1 to 50]
