(: Configuration samples that use RewriteRule, copied with the paragraph before them. :)
<examples>{
  for $pre in collection('pages')/html[@lang = 'en']//pre[contains(@class, 'lang-config')]
  where contains($pre, 'RewriteRule')
  return <example>{$pre/preceding-sibling::p[1], $pre}</example>
}</examples>
