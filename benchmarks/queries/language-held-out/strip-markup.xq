(: Warnings, copied without attributes and spans. :)
declare function local:clean($nodes as node()*) as node()* {
  for $node in $nodes
  return typeswitch ($node)
    case element(span) return local:clean($node/node())
    case element() return element { local-name($node) } { $node/@href, local:clean($node/node()) }
    case text() return $node
    default return ()
};
local:clean(collection('pages')//div[@class = ('warning', 'admonition warning', 'caution')])
