(: What each Python version added, by the object that the note belongs to. :)
for $note in collection('pages')//div[@class = 'versionadded']
let $version := replace(($note//span)[1], '^New in version (\d+\.\d+).*', '$1', 's')
let $object := $note/ancestor::dl[1]/dt[1]/@id
where $object and starts-with($version, '3.')
group by $version
order by xs:integer(substring-after($version, '.'))
return <version number="{$version}" additions="{count($object)}">{
  for $id in subsequence(sort($object ! string()), 1, 5) return <object>{$id}</object>
}</version>
