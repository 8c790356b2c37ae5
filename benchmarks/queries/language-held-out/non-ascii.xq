(: The commonest characters beyond ASCII in headings. :)
for $code in collection('pages')//(h1 | h2) ! string-to-codepoints(.)[. gt 127]
group by $key := $code
order by count($code) descending, $key
count $rank where $rank le 20
return codepoints-to-string($key) || ' ' || normalize-unicode(codepoints-to-string($key), 'NFD') ! string-length() || ' ' || count($code)
