(: Cells that span columns, with typed numbers. :)
declare function local:span($cell as element()) as xs:positiveInteger { xs:positiveInteger(($cell/@colspan, 1)[1]) };
for $row in collection('pages')//tr[*/@colspan]
let $width as xs:integer := sum($row/* ! local:span(.))
group by $width
order by $width
return <width columns="{$width}" rows="{xs:unsignedInt(count($row))}" share="{round-half-to-even(xs:float(count($row)) div 8, 1)}"/>
