(: Code samples that are JSON objects, and how many keys they have. :)
for $sample in collection('pages')//(pre | code)[starts-with(normalize-space(), '{"')]
let $json := try { parse-json($sample) } catch * { () }
where $json instance of map(*)
return map:size($json) || ': ' || string-join(sort(map:keys($json)), ',')
