(: The name and description of each parameter that may be null. :)
for $dd in collection('pages')//dt[text() = 'Parameters:']/following-sibling::dd
where $dd/preceding-sibling::dt[1]/text() = 'Parameters:' and contains(lower-case($dd), 'may be null')
return <parameter method="{$dd/ancestor::section[1]/@id}" name="{$dd/*[1]}">{
  normalize-space(string-join($dd/node()[position() > 1]))
}</parameter>
