(: The first and last change of each SQLite release, from lists that follow a heading. :)
for $heading in collection('pages')//h2[starts-with(., 'SQLite Release ')]
let $changes := $heading/following::ol[1]/li
let $words := tokenize($heading, '\s+')
return <release version="{$words[3]}" date="{$words[5]}" changes="{count($changes)}">
  <first>{normalize-space($changes[1])}</first>
  <last>{normalize-space($changes[last()])}</last>
</release>
