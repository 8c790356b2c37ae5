(: The path of every picture with no alternative text. :)
for $image in collection('pages')//img[not(normalize-space(@alt))]
return path($image) => replace('Q\{\}', '')
