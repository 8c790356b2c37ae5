(: Questions and answers: each heading that asks, and the first paragraph below it. :)
for $heading in collection('pages')//(h2 | h3)
let $question := replace(pb:text($heading), '\s*¶$', '')
where ends-with($question, '?')
return <faq source="{pb:url($heading)}"><q>{$question}</q><a>{pb:text($heading/following-sibling::p[1])}</a></faq>
