module namespace pb = "urn:pagebase:functions";

(:~ The top-level things that each node's page declares. :)
declare function pb:data($nodes as node()*) as element(item)* {
  for $data in $nodes/pb:derived(., "data")
  where empty($data[@broken] ! pb:note(., "a JSON-LD script is not valid JSON, and was left out"))
  return $data/item
};
