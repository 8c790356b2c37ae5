(: Headings about locks, with the word marked. :)
for $heading in collection('pages')//(h1 | h2 | h3)[matches(., 'lock', 'i')]
return <hit>{
  for $part in analyze-string(normalize-space($heading), '[a-z]*lock[a-z]*', 'i')/*
  return if ($part/self::fn:match) then <mark>{string($part)}</mark> else text { $part }
}</hit>
