(: Pictures whose width is no number, reported through error(). :)
declare function local:width($image as element()) as xs:unsignedShort {
  if (not($image/@width)) then error(xs:QName('local:missing'), 'no width') else xs:unsignedShort($image/@width)
};
for $image in collection('pages')//img
let $outcome := try { 'ok ' || local:width($image) idiv 100 } catch local:missing { $err:description } catch * { 'bad' }
group by $outcome
order by $outcome
return $outcome || ': ' || count($image)
