(: The breadcrumb trail of each Python page. :)
collection('pages')/(.//div[@class = 'related'])[1]/string-join(
  ul/li[contains(@class, 'nav-item')][position() < last()]/a/normalize-space(), ' / '
)[. != '']
