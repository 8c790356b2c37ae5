(: Git's commands in aligned columns. :)
declare function local:pad($text as xs:string?, $width as xs:integer) as xs:string {
  substring(string-join(($text, for $i in 1 to $width return '.')), 1, $width)
};
let $line := function($page) { local:pad(substring-before($page/html/head/title, '('), 30) || format-number(count($page//dt), '000') }
return collection('pages')[ends-with(html/head/title, '(1)')] => for-each($line) => sort()
