(: The distinct inputs of each page's forms, in the manner of FunctX. :)
declare function local:distinct-deep($nodes as node()*) as node()* {
  for $place in 1 to count($nodes)
  return $nodes[$place][not(some $other in $nodes[position() lt $place] satisfies deep-equal(., $other))]
};
sum(for $page in collection('pages')[.//form] return count(local:distinct-deep($page//form//input)))
