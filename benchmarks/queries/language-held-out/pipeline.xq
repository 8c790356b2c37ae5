(: Headings, cleaned by a list of functions. :)
let $steps := (normalize-space#1, lower-case#1, replace(?, '[^a-z ]', ''))
for $heading in collection('pages')//h1
let $clean := fold-left($steps, string($heading), function($text, $step) { $step($text) })
where contains($clean, 'thread')
return $clean
