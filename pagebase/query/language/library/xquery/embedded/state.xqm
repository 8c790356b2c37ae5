module namespace pb = "urn:pagebase:functions";

(:~ The data that the scripts in or below the nodes hold. :)
declare function pb:state($nodes as node()*) as element(json)* {
  $nodes/descendant-or-self::*:script/pb:derived-for(., "state")/json
};
