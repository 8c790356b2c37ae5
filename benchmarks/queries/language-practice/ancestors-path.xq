(: Where tables stand, by a recursive walk upwards. :)
declare function local:trail($node as node()?) as xs:string {
  if (empty($node) or $node instance of document-node()) then '' else local:trail($node/..) || '/' || name($node)
};
for $table in collection('pages')//table
group by $trail := local:trail($table)
order by count($table) descending, $trail
count $rank where $rank le 20
return count($table) || ' ' || $trail
