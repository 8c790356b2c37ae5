module namespace pb = "urn:pagebase:functions";

(:~ The data that the scripts in or below the nodes hold, and the attributes among the nodes. :)
declare function pb:state($nodes as node()*) as element(json)* {
  $nodes/descendant-or-self::*:script/pb:derived-for(., "state")/json
  | (
    for $attribute in $nodes[. instance of attribute()]
    return $attribute/../pb:derived-for(., "state")/attribute/json[@name = name($attribute)]
  )
};
