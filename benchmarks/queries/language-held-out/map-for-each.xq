(: The most used meta names. :)
let $uses := map:merge(
  for $meta in collection('pages')//meta[@name]
  group by $name := lower-case($meta/@name)
  return map:entry($name, count($meta))
)
return map:for-each(map:remove($uses, 'viewport'), function($name, $count) { $name || '=' || $count }) => sort()
