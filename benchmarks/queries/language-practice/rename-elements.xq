(: Examples with some elements renamed, in the manner of FunctX. :)
declare function local:rename($nodes as node()*, $old as xs:QName*, $new as xs:QName*) as node()* {
  for $node in $nodes
  return if ($node instance of element())
    then element { ($new[index-of($old, node-name($node))], node-name($node))[1] } { $node/@*, local:rename($node/node(), $old, $new) }
    else $node
};
local:rename(
  collection('pages')//div[@class = 'tip'],
  (xs:QName('code'), xs:QName('p')),
  (xs:QName('literal'), xs:QName('para'))
)
