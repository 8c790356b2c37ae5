(: The twenty longest titles. :)
sort(collection('pages')//title ! normalize-space(), (), function($title) { -string-length($title) })[position() le 20]
