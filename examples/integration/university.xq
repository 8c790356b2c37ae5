(: The university has a page for each project, and one table of grants. :)
let $grants := pb:table(collection("university")//table[@id = "grants"])
for $page in collection("university")[contains(pb:url(.), "/projects/")]
let $labels := $page//(dt | td)
let $code := pb:text($labels[pb:text(.) = ("Code", "Code:")]/following-sibling::*[1])
return map {
  "name": pb:text($page//h1),
  "start": pb:date(pb:text($labels[pb:text(.) = ("Start", "Start:")]/following-sibling::*[1])),
  "funds": sum($grants[cell[@name = "Project"] = $code] ! pb:number(cell[@name = "Amount"]), ()),
  "url": pb:url($page)
}
