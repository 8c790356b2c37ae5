(: The description of each Java package as Markdown. :)
declare function local:md($node as node()) as xs:string {
  typeswitch ($node)
    case text() return replace($node, '\s+', ' ')
    case element(code) return '`' || $node || '`'
    case element(a) return '[' || string-join($node/node() ! local:md(.)) || '](' || $node/@href || ')'
    case element(b) | element(strong) return '**' || string-join($node/node() ! local:md(.)) || '**'
    case element() return string-join($node/node() ! local:md(.))
    default return ''
};
collection('pages')//section[@id = 'package-description']/div[@class = 'block'] ! local:md(.)
