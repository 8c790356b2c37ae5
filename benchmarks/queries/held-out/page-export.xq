(: Text for a search index: the URL, title and visible text of each Git page. :)
for $page in collection('pages')[contains(pb:url(.), '/git-doc/')]
return <page url="{pb:url($page)}" title="{pb:text($page//title)}">{pb:text($page//div[@id = 'content'])}</page>
