(: A corpus for a language model: each article, unless it nearly repeats another page.

   Run it on a folder with the two JSON files that these commands write:
     pagebase articles site.pb --markdown -o corpus/articles.json
     pagebase describe site.pb --duplicates -o corpus/duplicates.json :)
let $copies := collection()/json/item[original]/string(url)
for $article in collection()/json/item[body]
where not(string($article/url) = $copies)
return map {
  "url": string($article/url),
  "title": string($article/title),
  "text": string($article/body)
}
