(: The forms on the sites, by method and the fields that they send. :)
for $form in collection('pages')//form
let $fields := $form//(input | select | textarea) except $form//input[@type = ('submit', 'reset')]
let $signature := upper-case(($form/@method, 'get')[1]) || ' ' || string-join($fields/@name, '&amp;')
group by $signature
order by $signature
return $signature || ' (' || count($form) || ')'
