(: Python classes with many methods, and the methods' names. :)
for $class in collection('pages')//dl[@class = 'py class']
let $methods := $class/dd/dl[@class = 'py method']/dt[1]/span[contains(@class, 'descname')]
where count($methods) ge 10
return
  <class name="{$class/dt[1]/@id}">
    {for $method at $n in $methods return <method n="{$n}">{string($method)}</method>}
  </class>
