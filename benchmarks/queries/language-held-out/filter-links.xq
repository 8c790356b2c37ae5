(: Links to PDF files. :)
let $is-pdf := function($link as element()) as xs:boolean { ends-with(lower-case($link/@href), '.pdf') }
return filter(collection('pages')//a[@href], $is-pdf) => for-each(function($link) { string($link/@href) }) => distinct-values() => sort()
