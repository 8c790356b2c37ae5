(: The items of RSS feeds, newest first. XML names keep their case: pubDate, not pubdate. :)
for $item in collection()/rss/channel/item
let $published := parse-ietf-date($item/pubDate)
order by $published descending
return map {
  "title": string($item/title),
  "published": $published,
  "url": string($item/link)
}
