(: Per Java package: the number of types, and the mean and largest number of methods. :)
for $page in collection('pages')[.//body/@class = 'class-declaration-page']
let $package := $page//span[@class = 'package-label-in-type']/following-sibling::a/string()
let $methods := count($page//section[@id = 'method-detail']/ul/li)
group by $package
order by $package
return <package name="{$package}" types="{count($page)}" mean="{format-number(avg($methods), '0.00')}" most="{max($methods)}"/>
