"""Cleaned pages as queries see them, on each engine."""

import pytest
from lxml import etree

import pagebase
from tests.ingest.cleaning.support import random_pages, whole_documents, whole_feeds

ENGINES = ["columns", "saxon"]
SITE = "https://site.test/"

PAGES = {
    "xmlns.html": b'<html xmlns="http://www.w3.org/1999/xhtml"><div>a</div>',
    "tbody.html": b"<table><tr><td>7</table>",
    "form.html": b"<table><form><tr><td>1</form><tr><td>2</table>",
    "attributes.html": b'<b @click="1" :class="2" class="3" x-on:tap="4" _click="5">',
    "names.html": b"<p>a<o:p>b</o:p><fb:like>c</fb:like><me@site.test>d</p>",
    "svg.html": b'<svg viewbox="0 0 1 1"><use xlink:href="#i"/></svg>',
    "controls.html": b"<p>c&#1;d\x0ce<!-- x -- y ---></p>",
    "deep.html": b"<div>" * 3000 + b"end",
    "empty.html": b'<title></title><script src="a"></script><p>x<br>y',
    "feed.xml": b'<?xml version="1.0"?><Feed><link>u</link></Feed>',
    "chinese.html": b"<meta charset=gb2312><p>\xe9\x46\x95\x32\x82\x36",
    "undeclared.html": b"<p>caf\xc3\xa9",
    "PAGE.HTM": b"<p>caf\xc3\xa9",
    "utf16.html": "<p>café".encode("utf-16"),
    "narrow.xml": "<r xml:id='1 2'><\u2070 \U00010000='a'/></r>".encode(),
}


def load(folder, pages):
    """A database in which each group of pages is a collection."""
    database = pagebase.Database(folder / "test.pb")
    for collection, files in pages.items():
        (folder / collection).mkdir()
        for name, content in files.items():
            (folder / collection / name).write_bytes(content)
        database.add(folder / collection, base_url=SITE, collection=collection)
    return database


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with load(tmp_path_factory.mktemp("cleaning"), {"pages": PAGES}) as database:
        yield database


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("page", "query", "answer"),
    [
        ("xmlns.html", "count($page//div)", [1]),
        ("tbody.html", "$page//table/tbody/tr/td/string()", ["7"]),
        ("tbody.html", "$page//table/tr", []),
        ("form.html", "count($page//tr)", [2]),
        ("attributes.html", "count($page//b/@*)", [5]),
        ("attributes.html", "$page//b/@class/string()", ["3"]),
        ("attributes.html", "$page//b/@_AT_click/string()", ["1"]),
        ("names.html", "$page//p/string()", ["abcd"]),
        ("svg.html", "$page//svg/@viewBox/string()", ["0 0 1 1"]),
        ("svg.html", "$page//use/@*:href/string()", ["#i"]),
        ("controls.html", "$page//p/string()", ["c\ufffdd e"]),
        ("deep.html", "string($page)", ["end"]),
        ("deep.html", "count($page//div)", [3000]),
        ("feed.xml", "$page/Feed/link/string()", ["u"]),
        ("chinese.html", "$page//p/string()", ["镕𠀀"]),
        ("undeclared.html", "$page//p/string()", ["café"]),
        ("PAGE.HTM", "$page//p/string()", ["café"]),
        ("utf16.html", "$page//p/string()", ["café"]),
        ("narrow.xml", "$page/r/_U2070_/@_U10000_/string()", ["a"]),
    ],
)
def test_queries_see_the_browsers_tree(database, engine, page, query, answer):
    text = f"let $page := doc('{SITE}{page}') return {query}"
    assert list(database.query(text, engine=engine)) == answer


@pytest.mark.parametrize("engine", ENGINES)
def test_a_built_row_has_no_namespace(database, engine):
    result = database.query(f"<row>{{doc('{SITE}xmlns.html')//div}}</row>", engine=engine)
    assert result.dumps("items").strip() == "<row><div>a</div></row>"


def test_a_path_that_skips_tbody_gets_a_hint(database):
    assert "tbody" in database.query("//table/tr").hint()


def test_get_keeps_deep_text(database):
    root = etree.fromstring(database.get(f"{SITE}deep.html"), etree.XMLParser(huge_tree=True))
    assert root.xpath("string()") == "end"


def test_get_reads_the_same_as_xml_and_as_html(database):
    import turbohtml

    xhtml = database.get(f"{SITE}empty.html")
    as_xml = [
        (etree.QName(element).localname, element.xpath("string()"))
        for element in etree.fromstring(xhtml).iter("{http://www.w3.org/1999/xhtml}*")
    ]
    assert as_xml == [(e.tag, e.text) for e in turbohtml.parse(xhtml).iter_elements()]


@pytest.fixture(scope="module")
def odd_pages(tmp_path_factory, data_set):
    cases = whole_documents(data_set("html5lib"))
    pages = {
        "html5lib": {f"{name}.html": source for name, source, _ in cases if source.strip()},
        "random": {f"{n}.html": page for n, page in enumerate(random_pages(seed=5, count=500))},
        "feeds": whole_feeds(data_set("feeds")),
    }
    with load(tmp_path_factory.mktemp("odd"), pages) as database:
        for collection, files in pages.items():
            assert list(database.query(f"count(collection('{collection}'))")) == [len(files)]
        yield database


@pytest.mark.parametrize(
    "query",
    [
        "collection()/string()",
        "collection()//*/name()",
        "for $e in collection()//* return count($e/node())",
        "for $a in collection()//@* return concat(name($a), '=', $a)",
        "collection()//text()/string()",
        "collection()//comment()/string()",
    ],
)
def test_odd_pages_read_the_same_on_both_engines(odd_pages, query):
    on_columns, on_saxon = (list(odd_pages.query(query, engine=engine)) for engine in ENGINES)
    assert on_saxon
    assert on_columns == on_saxon
