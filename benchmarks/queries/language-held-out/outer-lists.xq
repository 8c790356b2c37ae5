(: Outermost and innermost definition lists, by the program that wrote the page. :)
for $page in collection('pages')[.//dl//dl]
group by $maker := xs:token(($page/html/head/meta[@name = 'generator']/substring(@content, 1, 7), 'unknown')[1])
order by $maker
return $maker || ' ' || count(outermost($page//dl)) || ' ' || count(innermost($page//dl))
