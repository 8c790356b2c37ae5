(: The first sentence of every interface's description. :)
declare function local:first-sentence($text as xs:string?) as xs:string {
  let $clean := normalize-space($text)
  return if (contains($clean, '. ')) then concat(substring-before($clean, '. '), '.') else $clean
};
for $main in collection('pages')/html/body//main[div/h1[starts-with(., 'Interface ')]]
return element interface {
  attribute name { substring-after($main/div/h1, ' ') },
  text { local:first-sentence($main/section[@class = 'class-description']/div[@class = 'block'][1]) }
}
