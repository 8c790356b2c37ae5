module namespace pb = "urn:pagebase:functions";

(:~ The top visual blocks of the nodes' pages, if those were rendered. :)
declare function pb:blocks($nodes as node()*) as element(block)* {
  $nodes/pb:derived(., "blocks")/block
};
