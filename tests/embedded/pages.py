from lxml import etree

from pagebase.ingest.cleaning import clean

URL = "https://shop.test/a/page"


def root_of(html):
    xml = clean(html.encode(), content_type="text/html; charset=utf-8").xml
    return etree.fromstring(xml, etree.XMLParser(huge_tree=True))
