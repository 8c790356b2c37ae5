(: Validation: pages where an id is used twice. :)
for $page in collection('pages')
let $ids := $page//*/@id
let $extra := count($ids) - count(distinct-values($ids))
where $extra gt 0
return <page extra="{$extra}">{$page/html/head/title/text()}</page>
