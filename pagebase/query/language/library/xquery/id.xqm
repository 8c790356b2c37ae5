module namespace pb = "urn:pagebase:functions";

(:~ What fn:id and fn:element-with-id stand for. Those know only `xml:id`, and not HTML's `id`. :)
declare function pb:element-with-id($ids as xs:string*, $node as node()) as element()* {
  let $root := root($node)
  return
    if ($root instance of document-node()) then
      (
        for $id in $ids ! tokenize(.)
        return ($root/descendant::*[@id = $id] | $root/descendant::*[@xml:id = $id])[1]
      )/self::*
    else
      error(
        QName("http://www.w3.org/2005/xqt-errors", "FODC0001"),
        "id() searches a document, and this node is in none"
      )
};
