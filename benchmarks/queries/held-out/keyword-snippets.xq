(: Search: innermost blocks that mention both words, with a snippet around the first. :)
for $block in collection('pages')//*[self::p or self::li or self::dd][not(.//p | .//li | .//dd)]
let $text := lower-case(normalize-space($block))
where contains($text, 'timeout') and contains($text, 'socket')
let $before := substring-before($text, 'timeout')
return '...' || substring($text, max((1, string-length($before) - 30)), 70) || '...'
