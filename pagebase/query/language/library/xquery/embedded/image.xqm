module namespace pb = "urn:pagebase:functions";

(:~ The address of each picture in or below the nodes. An attribute or a `source` stands for its
    picture. A copy for readers without scripts counts only if it is among the nodes itself. :)
declare function pb:image($nodes as node()*) as xs:string* {
  let $outer := $nodes/(if (. instance of attribute() or self::source) then .. else .)
  return (
    $outer[self::img or self::amp-img]/pb:derived-for(., "image")/*
    | $outer/(descendant::img | descendant::amp-img)/pb:derived-for(., "image")/address
  ) ! string()
};
