(: The chain of superclasses of Java's exceptions. :)
for $page in collection('pages')[ends-with(.//h1[1][@class = 'title'][1]/@title, 'Exception')]
let $chain := $page//div[@class = 'inheritance'] ! normalize-space((a, text())[normalize-space()][1])
return fold-right($chain, '', function($name, $rest) { if ($rest) then $name || ' > ' || $rest else $name })
