(: An indented outline of the Python manual's sections. :)
declare function local:heading($section as element()) as xs:string {
  normalize-space(translate($section/*[matches(name(), '^h[1-6]$')][1], '¶', ''))
};
for $section in collection('pages')//div[@role = 'main']//section
let $depth := count($section/ancestor::section)
return string-join(for $i in 1 to $depth return '--') || local:heading($section)
