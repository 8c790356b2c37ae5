(: Warning and caution boxes, each with the heading that precedes it. :)
for $box in collection('pages')//div[tokenize(@class) = ('warning', 'caution')]
let $heading := $box/preceding::*[self::h1 or self::h2][1]
return <warning under="{normalize-space($heading)}">{substring(normalize-space($box), 1, 120)}</warning>
