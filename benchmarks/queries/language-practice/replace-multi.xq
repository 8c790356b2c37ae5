(: Titles with several words replaced, in the manner of FunctX. :)
declare function local:replace-multi($text as xs:string?, $from as xs:string*, $to as xs:string*) as xs:string? {
  if (count($from) > 0)
  then local:replace-multi(replace($text, $from[1], ($to[1], '')[1]), $from[position() > 1], $to[position() > 1])
  else $text
};
for $title in collection('pages')//title[contains(., 'Stream')]
return local:replace-multi($title, ('Java SE \d+', ' &amp; JDK \d+', 'Uses of (Class|Interface) '), ('Java', ''))
