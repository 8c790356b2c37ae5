(: Grants that are new, or whose amount changed, since the previous version of their page.

   pb:history gives every version of every page. For a second version, first run:
   pagebase add demo.pb examples/university-update --base-url https://university.example/ :)
for $version in pb:history("pages")[.//table[@id = "grants"]]
order by pb:fetched($version) descending
group by $url := pb:url($version)
where count($version) > 1
let $before := pb:table($version[2]//table[@id = "grants"])
for $grant in pb:table($version[1]//table[@id = "grants"])
let $old := $before[cell[1] = $grant/cell[1] and cell[2] = $grant/cell[2]]
where not($old/cell[3] = $grant/cell[3])
return map {
  "project": string($grant/cell[1]),
  "sponsor": string($grant/cell[2]),
  "before": pb:number($old/cell[3]),
  "now": pb:number($grant/cell[3])
}
