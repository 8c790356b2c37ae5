(: Java members by the release that brought them; old spellings are errors. :)
for $dd in collection('pages')//dt[. = 'Since:']/following-sibling::dd[1]
let $release := try { xs:int(normalize-space($dd)) } catch err:FORG0001 { -1 }
group by $release
order by $release
return $release || ': ' || count($dd)
