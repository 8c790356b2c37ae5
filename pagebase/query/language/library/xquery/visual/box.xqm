module namespace pb = "urn:pagebase:functions";

(:~ Where and how each element was shown, if its page was rendered. :)
declare function pb:box($elements as element()*) as element(box)* {
  $elements/pb:derived-for(., "boxes")/box
};
