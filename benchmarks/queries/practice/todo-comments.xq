(: Notes that authors left in HTML comments. :)
for $comment in collection('pages')//comment()[matches(., 'todo|fixme|do not edit', 'i')]
let $note := substring(normalize-space(translate($comment, 'X', '')), 1, 70)
group by $note
order by $note
return count($comment) || ' ' || $note
