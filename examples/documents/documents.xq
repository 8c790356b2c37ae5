(: A row for each downloaded file. A PDF's text is the page at the same URL. :)
for $file in pb:files('documents')
let $page := collection('documents')[pb:url(.) = $file?url]
return map {
  'url': $file?url,
  'name': tokenize($file?url, '/')[last()],
  'type': $file?type,
  'size': $file?size,
  'sha256': $file?sha256,
  'start': substring(pb:text(head($page//section)), 1, 80)
}
