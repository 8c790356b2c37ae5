module namespace pb = "urn:pagebase:functions";

(: The URL parser of https://url.spec.whatwg.org/. fn:resolve-uri follows an older standard, and
   raises errors on links that browsers follow.

   A parsed URL is a map of scheme, authority, path, query and fragment. Each part but the scheme
   includes its delimiter, and is "" when absent. :)

declare %private variable $pb:default-ports :=
  map { "http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21, "file": -1 };

(:~ The reference as an absolute URL, or nothing where a browser finds it invalid. :)
declare function pb:resolve-url($reference as xs:string?, $base as xs:string?) as xs:string? {
  if (pb:is-plain-url($reference)) then $reference
  else if (pb:is-plain-path($reference) and pb:is-plain-url($base[not(matches(., "[?#]"))])) then
    let $below := replace($reference, "^(\.\./)+", "")
    let $steps-up := (string-length($reference) - string-length($below)) idiv 3
    let $parts := tokenize($base, "/")
    let $folder := subsequence($parts, 1, max((3, count($parts) - 1 - $steps-up)))
    return string-join(($folder, $below), "/")
  else
    for $url in $reference ! pb:parse-url(., $base)
    return concat($url?scheme, ":", $url?authority, $url?path, $url?query, $url?fragment)
};

(: Most links need no encoding, and have no dots but a leading "../". They skip the parser. The
   column engine reads these patterns too. :)
declare %private variable $pb:plain-rest := "[!#-&amp;(-;=?-Z_a-z~]*";
declare %private variable $pb:plain-domain := "[a-z0-9.\-]*\.[a-z]+";
declare %private variable $pb:plain-octet := "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
declare %private variable $pb:plain-host :=
  "(" || $pb:plain-domain || "|[a-z]+|(" || $pb:plain-octet || "\.){3}" || $pb:plain-octet || ")"
  || "(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}))?";
declare %private variable $pb:plain-url :=
  "^(https?://" || $pb:plain-host || "|file://)/" || $pb:plain-rest || "$";
declare %private variable $pb:plain-path :=
  "^(\.\./)*[A-Za-z0-9_][A-Za-z0-9._\-]*([/?#]" || $pb:plain-rest || ")?$";
(: A dot further on, or a port that may be the default. :)
declare %private variable $pb:plain-exception :=
  "^([./]*[^./].*/(\.|%2)|https?://[^/]*:(80|443)(/|$))";

declare %private function pb:is-plain-url($text as xs:string?) as xs:boolean {
  matches($text, $pb:plain-url) and not(matches($text, $pb:plain-exception))
};

declare %private function pb:is-plain-path($text as xs:string?) as xs:boolean {
  matches($text, $pb:plain-path) and not(matches($text, $pb:plain-exception))
};

declare %private function pb:parse-url($written as xs:string, $base as xs:string?) as map(*)? {
  let $text :=
    if (not(matches($written, "\s"))) then $written
    else translate($written, "&#9;&#10;&#13;", "") => replace("^ +|([^ ]) +$", "$1")
  let $address := substring-before($text || "#", "#")
  let $fragment := pb:percent-encode(pb:rest-after($text, $address), ' "<>`')
  let $location := substring-before($address || "?", "?")
  let $scheme := substring-before($location, ":")[matches(., "^[A-Za-z][A-Za-z0-9+.\-]*$")]
  let $query := pb:rest-after($address, $location)
  return
    if ($scheme) then
      let $rest := substring-after($location, ":")
      return pb:url-with-scheme(lower-case($scheme), $rest, $query, $fragment, $base)
    else
      $base ! pb:parse-url(., ()) ! pb:relative-url(., $location, $query, $fragment)
};

declare %private function pb:url-with-scheme(
  $scheme as xs:string, $written as xs:string, $query as xs:string, $fragment as xs:string,
  $base as xs:string?
) as map(*)? {
  let $location := pb:with-slashes($scheme, $written)
  return
    if (starts-with($location, "//")) then
      pb:url-with-authority($scheme, $location, $query, $fragment)
    else if (pb:is-special($scheme)) then
      (: "http:page" is relative on an http page, and names a host anywhere else. :)
      let $parent := $base ! pb:parse-url(., ())[?scheme = $scheme]
      return
        if (exists($parent)) then pb:relative-url($parent, $location, $query, $fragment)
        else if ($scheme = "file") then
          pb:url-with-authority($scheme, "///" || replace($location, "^/", ""), $query, $fragment)
        else pb:url-with-authority($scheme, "//" || $location, $query, $fragment)
    else
      let $path :=
        if (starts-with($location, "/")) then pb:url-path($location) else escape-html-uri($location)
      return pb:url-of($scheme, "", $path, $query, $fragment)
};

declare %private function pb:relative-url(
  $base as map(*), $written as xs:string, $query as xs:string, $fragment as xs:string
) as map(*)? {
  let $location := pb:with-slashes($base?scheme, $written)
  return
    if (not($base?authority or starts-with($base?path, "/"))) then
      (: Nothing but a fragment is relative to a URL such as mailto:a. :)
      map:put($base, "fragment", $fragment)[$fragment and not($location or $query)]
    else if ($base?scheme = ("file", "upload") and matches($written, "^//[^/\\?#]")) then
      (: The page was saved from the web, and its links to other hosts still lead there. :)
      pb:url-with-authority("https", pb:with-slashes("https", $written), $query, $fragment)
    else if (starts-with($location, "//")) then
      pb:url-with-authority($base?scheme, $location, $query, $fragment)
    else if (not($location)) then
      pb:url-of($base?scheme, $base?authority, $base?path, ($query[.], $base?query)[1], $fragment)
    else
      let $folder :=
        if (starts-with($location, "/")) then "" else replace($base?path, "/[^/]*$", "") || "/"
      let $path := pb:url-path($folder || $location)
      return pb:url-of($base?scheme, $base?authority, $path, $query, $fragment)
};

declare %private function pb:url-with-authority(
  $scheme as xs:string, $location as xs:string, $query as xs:string, $fragment as xs:string
) as map(*)? {
  let $rest :=
    if (pb:is-special($scheme) and $scheme != "file") then replace($location, "^/+", "")
    else substring($location, 3)
  let $written := substring-before($rest || "/", "/")
  for $authority in pb:url-authority($scheme, $written)
  let $path := pb:url-path(pb:rest-after($rest, $written))
  return pb:url-of($scheme, "//" || $authority, $path, $query, $fragment)
};

declare %private function pb:url-of(
  $scheme as xs:string, $authority as xs:string, $path as xs:string, $query as xs:string,
  $fragment as xs:string
) as map(*) {
  map {
    "scheme": $scheme,
    "authority": $authority,
    "path":
      if (not($path) and pb:is-special($scheme)) then "/"
      else if (not($authority) and starts-with($path, "//")) then "/." || $path
      else $path,
    "query": pb:percent-encode($query, if (pb:is-special($scheme)) then ' "<>''' else ' "<>'),
    "fragment": $fragment
  }
};

declare %private function pb:url-authority($scheme as xs:string, $text as xs:string) as xs:string? {
  if ($scheme = "file") then
    if ($text) then pb:url-host($text) ! (if (. = "localhost") then "" else .) else ""
  else
    let $server := if ($text) then tokenize($text, "@")[last()] else ""
    let $user := substring($text, 1, string-length($text) - string-length($server) - 1)
    let $name := replace($server, ":[0-9]*$", "")
    let $port := substring(pb:rest-after($server, $name), 2)[.] ! number()
    for $host in
      if (pb:is-special($scheme) or starts-with($name, "[")) then pb:url-host($name)
      else escape-html-uri($name)[not(matches(., "[ :<>\[\\\]\^|]"))]
    where not($port > 65535) and ($host or not($text))
    return concat(
      pb:url-credentials($user),
      $host,
      $port[not(. = $pb:default-ports($scheme))] ! (":" || .)
    )
};

declare %private function pb:url-credentials($text as xs:string) as xs:string? {
  if ($text = ("", ":")) then ()
  else
    let $parts := (substring-before($text || ":", ":"), substring-after($text, ":")[.])
    return string-join($parts ! pb:percent-encode(., ' "<>`{}/:;=@[\]^|'), ":") || "@"
};

(: The path, which is empty or starts with a slash, encoded and without "." and ".." segments. :)
declare %private function pb:url-path($written as xs:string) as xs:string {
  let $path := pb:percent-encode($written, ' "<>^`{}')
  return
    if (not(contains($path, "/.") or contains($path, "/%2"))) then $path
    else
      let $segments :=
        for $segment in tail(tokenize($path, "/"))
        return (replace($segment, "%2[eE]", ".")[. = (".", "..")], $segment)[1]
      (: A map is the stack, since Saxon would copy a sequence at each step. :)
      let $stack := fold-left($segments, map {}, function($kept, $segment) {
        switch ($segment)
          case "." return $kept
          case ".." return map:remove($kept, map:size($kept))
          default return map:put($kept, map:size($kept) + 1, $segment)
      })
      let $kept := (1 to map:size($stack)) ! $stack(.)
      return string-join(("", $kept, ""[$segments[last()] = (".", "..")]), "/")
};

(: Encodes the given characters, and all that are not printable ASCII. :)
declare %private function pb:percent-encode($text as xs:string, $unsafe as xs:string) as xs:string {
  if (matches($text, "^[A-Za-z0-9#%&amp;()+,._~?\-]*$")) then $text
  else
    let $ascii := escape-html-uri($text)
    return
      if (translate($ascii, $unsafe, "") = $ascii) then $ascii
      else string-join(
        for $character in string-to-codepoints($ascii) ! codepoints-to-string(.)
        return if (contains($unsafe, $character)) then encode-for-uri($character) else $character
      )
};

declare %private function pb:is-special($scheme as xs:string) as xs:boolean {
  map:contains($pb:default-ports, $scheme)
};

declare %private function pb:with-slashes($scheme as xs:string, $text as xs:string) as xs:string {
  if (contains($text, "\") and pb:is-special($scheme)) then translate($text, "\", "/") else $text
};

declare %private function pb:rest-after($text as xs:string, $start as xs:string) as xs:string {
  substring($text, string-length($start) + 1)
};
