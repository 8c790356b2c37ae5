(: How deep lists nest. :)
declare function local:depth($list as element()) as xs:integer {
  1 + max((0, for $inner in $list/li/(ul | ol) return local:depth($inner)))
};
for $list in collection('pages')//(ul | ol)[not(parent::li)]
group by $depth := local:depth($list)
order by $depth
return $depth || ': ' || count($list)
