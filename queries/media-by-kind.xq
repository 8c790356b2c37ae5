(: Images and media files by kind, whether embedded or linked.

   The kind comes from the extension, without the query string. "files" is a list in each row. :)
declare variable $kinds := map {
  "gif": "image", "jpeg": "image", "jpg": "image", "png": "image", "svg": "image", "webp": "image",
  "mp4": "video", "webm": "video",
  "mp3": "audio", "ogg": "audio",
  "pdf": "document"
};

for $url in distinct-values(pb:link(collection()//(@src | @poster | @href)))
let $path := replace($url, "[?#].*", "")
let $kind := $kinds(lower-case(tokenize($path, "\.")[last()]))
where exists($kind)
group by $kind
order by $kind
return map { "kind": $kind, "count": count($url), "files": array { sort($url) } }
