(: External links, with their attributes but for the class. :)
for $link in collection('pages')//a[starts-with(@href, 'https://www.')]
return <link>{$link/(@* except @class), attribute words { count(tokenize($link)) }, normalize-space($link)}</link>
