(: The loose text that follows a bold label such as "Note:". :)
for $label in collection('pages')//(b | strong)[matches(., '^(Note|Warning|Caution):?$')]
let $text := normalize-space($label/following-sibling::node()[1][self::text()])
where string-length($text) > 20
return upper-case(translate($label, ':', '')) || ' ' || substring($text, 1, 60)
