module namespace pb = "urn:pagebase:functions";

(:~ Levenshtein's distance, in code points. :)
declare function pb:distance($a as xs:string?, $b as xs:string?) as xs:integer? {
  if (empty($a) or empty($b)) then ()
  else if (string-length($a) le string-length($b)) then
    pb:edits(string-to-codepoints($a), string-to-codepoints($b))
  else pb:edits(string-to-codepoints($b), string-to-codepoints($a))
};

(:~ Fills the usual table by diagonals, since each needs only the two before it. :)
declare %private function pb:edits($short as xs:integer*, $long as xs:integer*) as xs:integer {
  let $rows := count($short)
  let $columns := count($long)
  return fold-left(0 to $rows + $columns, [(), ()], function($earlier, $sum) {
    let $second-last := $earlier(1)
    let $last := $earlier(2)
    return [
      $last,
      for $row in 0 to min(($rows, $sum))
      let $column := $sum - $row
      return
        if ($row eq 0 or $column eq 0 or $column gt $columns) then $sum
        else min((
          $last[$row] + 1,
          $last[$row + 1] + 1,
          $second-last[$row] + (if ($short[$row] eq $long[$column]) then 0 else 1)
        ))
    ]
  })(2)[last()]
};
