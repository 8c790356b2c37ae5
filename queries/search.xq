(: Headings, paragraphs and list items that hold a word, in any case.

   The word is bound as a value, so quotes in it do no harm: --var word=atoms :)
declare variable $word external := "compiler";

for $block in collection()//(h1 | h2 | p | li)
let $text := pb:text($block)
where contains(lower-case($text), lower-case($word))
return map { "url": pb:url($block), "element": name($block), "text": $text }
