(: Java signatures whose markup is longest. :)
(for $signature in collection('pages')//div[@class = 'type-signature']
 let $size := string-length(serialize($signature, map { 'method': 'xml', 'indent': false() }))
 order by $size descending, string($signature)
 return normalize-space($signature/span[contains(@class, 'element-name')]))[position() le 10]
