(: Java methods that return something but do not say what. :)
count(
  collection('pages')//section[@class = 'detail']
    [div/span[@class = 'return-type'] ne 'void']
    [ancestor::section[1]/@class = 'method-details']
    [not(dl/dt = 'Returns:')]
)
