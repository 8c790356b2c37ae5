(: Before turning on a content security policy: the inline event handlers, by element. :)
for $handler in collection('pages')//@*[starts-with(name(), 'on')]
group by $element := name($handler/..), $event := name($handler)
order by $element, $event
return string-join(($element, $event, string(count($handler))), ' ')
