(: A report with a prolog, as a tutorial would write it. :)
xquery version '3.1';
declare namespace output = 'http://www.w3.org/2010/xslt-xquery-serialization';
declare boundary-space strip;
declare default order empty greatest;
declare option output:indent 'no';
declare variable $least as xs:int external := xs:int(150);
for $page in collection('pages')
let $methods := count($page//section[@class = 'method-details']//section[@class = 'detail'])
where $methods ge $least
stable order by $methods descending
return <class methods="{format-number($methods, '#,##0')}">{$page//h1/string()}</class>
