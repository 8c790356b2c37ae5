(: Apache directives that have an English description but no Japanese one. :)
let $japanese := collection('pages')/html[@lang = 'ja']//div[@class = 'directive-section']/h2/@id
for $heading in collection('pages')/html[@lang = 'en']//div[@class = 'directive-section']/h2
where not($heading/@id = $japanese)
return data($heading/@id)
