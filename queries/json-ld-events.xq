(: Events from the schema.org data that pages embed as JSON-LD. Each object is a map. :)
for $event in pb:json-ld(collection())[?("@type") = "Event"]
order by $event?startDate
return map {
  "event": $event?name,
  "date": xs:date($event?startDate),
  "place": $event?location?name
}
