(: The outline of Python's pages, as nested elements. :)
declare function local:toc($parent as element()) as element()* {
  for $section in $parent/section
  return <section id="{$section/@id}" title="{normalize-space(($section/(h1 | h2 | h3 | h4))[1]/text()[1])}">{local:toc($section)}</section>
};
for $body in collection('pages')//div[@class = 'body']
return <page>{local:toc($body)}</page>
