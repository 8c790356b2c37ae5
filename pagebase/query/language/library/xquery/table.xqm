module namespace pb = "urn:pagebase:functions";

(: The table model of https://html.spec.whatwg.org/multipage/tables.html#forming-a-table.

   A line is one `tr` laid out: a map of the `tr` and its `slots`, the cells by column number.
   A cell is a map of its `element`, its `text`, and the number of the `last` row that it covers. :)

(: The column engine reads these as well. :)
declare %private variable $pb:most-table-slots := 5000000;
declare %private variable $pb:span-pattern := "^\s*(\+?[0-9]|-0+([^0-9]|$))";
declare %private variable $pb:most-title-rows := 3;
(: A cell that is hidden in any other way still takes up its slot. :)
declare %private variable $pb:removed-style := "(^|;)\s*display\s*:\s*none";
(: A number without words is data even in bold, unless it is a year. :)
declare %private variable $pb:figure := "^[^\p{L}]*[0-9][^\p{L}]*$";
declare %private variable $pb:year := "^(19|20)[0-9]{2}([^0-9.,]|$)";

(:~ One `row` of `cell` elements for each data row of each table. :)
declare function pb:table($tables as node()*) as element(row)* {
  for $table in $tables
  let $all := pb:table-lines($table)
  let $columns := 1 to pb:table-width($all)
  let $lines := pb:without-titles($all, count($columns))
  let $has-bold-header := not($lines?tr/parent::*:thead) and pb:starts-in-bold($lines)
  let $header := if ($has-bold-header) then $lines[1] else pb:header-lines($lines, count($columns))
  let $names := pb:distinct-names($columns ! pb:column-name($header, .))
  let $header-texts := $header ! pb:line-text(., $columns)
  let $in-header := map:merge($header ! map { generate-id(?tr): true() })
  for $line in $lines
  where not($in-header(generate-id($line?tr)))
  where not(
    ($has-bold-header or pb:is-heading($line?tr)) and pb:line-text($line, $columns) = $header-texts
  )
  return
    <row>{
      for $name at $column in $names
      return <cell name="{ $name }">{ $line?slots($column)?text }</cell>
    }</row>
};

(: Footers come last, and no cell reaches out of its row group. :)
declare %private function pb:table-lines($table as node()) as map(*)* {
  if (not($table/self::*:table)) then
    error(
      xs:QName("pb:not-a-table"),
      "pb:table takes table elements, as in pb:table($page//table), but got "
      || (name($table)[.] ! ("<" || . || ">"), "another kind of node")[1]
    )
  else
    let $groups := (
      for tumbling window $run in $table/(*:thead | *:tbody | *:tr)[not(pb:hides-content(.))]
        start $first previous $before when not($first/self::*:tr and $before/self::*:tr)
      return [$run/(self::*:tr | *:tr)[not(pb:hides-content(.))]],
      $table/*:tfoot[not(pb:hides-content(.))] ! [*:tr[not(pb:hides-content(.))]]
    )
    let $most-columns := $pb:most-table-slots idiv max((1, count($groups?*)))
    for $group in $groups
    let $lines := pb:lay-out(array { $group?* }, 1, count($group?*), map {}, $most-columns)
    return $lines[pb:cells(?tr)]
};

declare %private function pb:cells($tr as element()) as element()* {
  $tr/(*:td | *:th)[
    not(@hidden or @style[matches(., $pb:removed-style, "i")] and pb:hides-content(.))
    and not(pb:styled-away(.) = "removed")
  ]
};

declare %private function pb:cell-text($cell as element()) as xs:string {
  if (pb:hides-content($cell)) then "" else pb:text($cell)
};

(: Each row depends on the one above. Halving keeps the recursion shallow, and the copying small. :)
declare %private function pb:lay-out(
  $rows as array(*), $from as xs:integer, $to as xs:integer, $above as map(*),
  $most-columns as xs:integer
) as map(*)* {
  if ($from > $to) then ()
  else if ($from = $to) then
    map { "tr": $rows($from), "slots": pb:row-slots($rows($from), $from, $above, $most-columns) }
  else
    let $middle := ($from + $to) idiv 2
    let $upper := pb:lay-out($rows, $from, $middle, $above, $most-columns)
    return ($upper, pb:lay-out($rows, $middle + 1, $to, $upper[last()]?slots, $most-columns))
};

declare %private function pb:row-slots(
  $tr as element(), $row as xs:integer, $above as map(*), $most-columns as xs:integer
) as map(*) {
  let $carried := map:merge(
    map:for-each($above, function($column, $cell) { map { $column: $cell }[$cell?last >= $row] })
  )
  let $start := map { "slots": $carried, "next": 1 }
  return fold-left(pb:cells($tr), $start, function($state, $element) {
    let $from := pb:free-column($carried, $state?next)
    let $next := $from + max((1, pb:span($element/@colspan, 1000)))
    let $height := pb:span($element/@rowspan, 65534)
    let $cell := map {
      "element": $element,
      "text": pb:cell-text($element),
      "last": if ($height = 0) then xs:double("INF") else $row + $height - 1
    }
    return
      if ($next - 1 > $most-columns) then
        error(
          xs:QName("pb:table-too-large"),
          "with its spans expanded the table has over " || $pb:most-table-slots
          || " cells; select its tr and td elements with a path instead"
        )
      else
        (: Where two cells overlap, the one that reaches further down has the slot. :)
        let $covered := ($from to $next - 1)[not($carried(.)?last >= $cell?last)]
        return map {
          "slots": fold-left($covered, $state?slots, map:put(?, ?, $cell)),
          "next": $next
        }
  })?slots
};

declare %private function pb:free-column($slots as map(*), $from as xs:integer) as xs:integer {
  if (map:contains($slots, $from)) then pb:free-column($slots, $from + 1) else $from
};

(: HTML's rules for a non-negative integer: "2px" is 2, and "" or "-1" is the default. :)
declare %private function pb:span($attribute as attribute()?, $most as xs:integer) as xs:integer {
  if ($attribute and matches($attribute, $pb:span-pattern)) then
    xs:integer(min(($most, number(replace($attribute, "^\s*[+\-]?([0-9]+).*$", "$1", "s")))))
  else 1
};

(: Pages give a note across the table a colspan that is large enough, such as 100. It adds no
   columns to what a browser shows, so rows of one cell count only where there are no others. :)
declare %private function pb:table-width($lines as map(*)*) as xs:integer {
  let $divided :=
    for $slots in $lines?slots
    let $width := max(map:keys($slots))
    return $width[not($slots(1)?element is $slots($width)?element)]
  return (max($divided), max($lines ! map:keys(?slots)), 0)[1]
};

(: Titles are left out only above the names of the columns. Elsewhere they may be data. :)
declare %private function pb:without-titles($lines as map(*)*, $width as xs:integer) as map(*)* {
  let $from := (1 to $pb:most-title-rows + 1)[
    let $line := subsequence($lines, ., 1) return exists($line) and not(pb:is-title($line?tr))
  ][1]
  let $rest := subsequence($lines, ($from, 1)[1])
  let $tr := $rest[1]?tr
  return
    if (
      $width > 1 and exists($rest[2])
      and ($tr/parent::*:thead or pb:is-heading($tr) or pb:starts-in-bold($rest))
    ) then $rest
    else $lines
};

declare %private function pb:is-title($tr as element()) as xs:boolean {
  let $cells := pb:cells($tr)
  return
    (empty($cells[2]) or empty($cells/self::*:th) and empty($cells[pb:cell-text(.)][2]))
    and (every $cell in $cells satisfies pb:span($cell/@rowspan, 2) = 1)
};

(: A first row in bold, above one that is not, names the columns as one of `th` would. :)
declare %private function pb:starts-in-bold($lines as map(*)*) as xs:boolean {
  exists($lines[2]) and not(pb:is-heading($lines[1]?tr)) and (
    let $texts := (pb:cells($lines[1]?tr) ! pb:cell-text(.))[.]
    return
      exists($texts[2]) and empty($texts[matches(., $pb:figure) and not(matches(., $pb:year))])
      and pb:is-bold($lines[1]?tr) and not(pb:is-bold($lines[2]?tr))
  )
};

declare %private function pb:is-bold($tr as element()) as xs:boolean {
  every $text in pb:cells($tr)[self::*:td]/descendant::text()[pb:text(.)]
  satisfies exists($text/ancestor::*[local-name() = ("b", "strong")])
};

(: The `thead`, or else the headings at the top. One that spans the whole table below the names of
   the columns opens a section, and is data. :)
declare %private function pb:header-lines($lines as map(*)*, $width as xs:integer) as map(*)* {
  let $head := $lines[?tr/parent::*:thead][1]?tr/..
  return
    if ($head) then $lines[?tr/.. is $head]
    else
      let $is-banner := $lines ! ($width > 1 and ?slots(1)?element is ?slots($width)?element)
      let $names-from := index-of($is-banner, false())[1]
      let $data-from := (
        for $line at $index in $lines
        where not(pb:is-heading($line?tr)) or ($is-banner[$index] and $index > $names-from)
        return $index
      )[1]
      return subsequence($lines, 1, ($data-from, 2)[1] - 1)
};

(: Headings may have empty `td` among them, as in the corner of a matrix. But one `th` before
   empty cells is a label whose values are missing. :)
declare %private function pb:is-heading($tr as element()) as xs:boolean {
  let $cells := pb:cells($tr)
  return
    (exists($cells[self::*:th][2]) or exists($cells[last()]/self::*:th))
    and empty($cells[self::*:td][pb:cell-text(.)])
};

declare %private function pb:column-name($header as map(*)*, $column as xs:integer) as xs:string {
  let $stacked := ($header ! ?slots($column)?element)/. ! pb:cell-text(.)
  return (string-join($stacked[.], " ")[.], "column " || $column)[1]
};

(: A repeat gets the first number that makes it unlike every other name. :)
declare %private function pb:distinct-names($names as xs:string*) as xs:string* {
  let $written := map:merge($names ! map { .: true() })
  return
    for $name at $column in $names
    group by $key := $name
    let $free := (
      $key,
      if ($column[2]) then ((2 to count($names) + 1) ! ($key || " " || .))[not($written(.))] else ()
    )
    for $place at $repeat in $column
    order by $place
    return $free[$repeat]
};

declare %private function pb:line-text($line as map(*), $columns as xs:integer*) as xs:string {
  string-join($columns ! string($line?slots(.)?text), "&#9;")
};
