(: The institute lists all its projects on one page, in German. :)
for $project in collection("institute")//div[@class = "projekt"]
return map {
  "name": pb:text($project/h3),
  "start": xs:date($project/@data-beginn),
  "funds": pb:number(pb:text($project/p[starts-with(., "Förderung")]/em), "de"),
  "url": pb:url($project)
}
