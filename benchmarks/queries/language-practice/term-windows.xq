(: Terms with their definitions, where several terms may share one. :)
for $list in collection('pages')//dl[@class = 'variablelist']
for tumbling window $entry in $list/*
  start $first previous $before when $first/self::dt and not($before/self::dt)
  end $last next $after when $last/self::dd and not($after/self::dd)
where count($entry/self::dt) gt 1
return <entry terms="{count($entry/self::dt)}">{normalize-space($first)}</entry>
