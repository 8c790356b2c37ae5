(: All research projects of a department: name, description, leader, funds.

   Three kinds of page are joined. The department's page links to its projects, a project's page
   gives its code, and the funding page lists grants by code.
   Another department: --var department=Physics :)
declare variable $department external := "Computer Science";

(: The value beside a label, in a definition list or a table. :)
declare function local:field($page as node(), $label as xs:string) as xs:string {
  pb:text($page//(dt | td)[pb:text(.) = ($label, $label || ":")]/following-sibling::*[1])
};

let $grants := pb:table(collection()//table[@id = "grants"])
for $page in collection()[.//h1/pb:text(.) = "Department of " || $department]
for $link in $page//h2[. = "Research projects"]/following-sibling::ul[1]//a
let $project := doc(pb:link($link/@href))
let $code := local:field($project, "Code")
return map {
  "name": pb:text($project//h1),
  "description": pb:text($project//*[contains-token(@class, "summary")]),
  "leader": local:field($project, "Leader"),
  "funds": sum($grants[cell[@name = "Project"] = $code] ! pb:number(cell[@name = "Amount"]))
}
