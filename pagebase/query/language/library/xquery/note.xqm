module namespace pb = "urn:pagebase:functions";

(: The engine prints what is traced under this label. The test keeps the call from being dropped. :)
declare function pb:note($node as node(), $message as xs:string?) as xs:string? {
  let $page := head((pb:url($node), "a constructed page"))
  return trace(encode-for-uri($page || ": " || $message), "pagebase-note")[. = ""]
};
