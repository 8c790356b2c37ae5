import random
import re

import pytest
from lxml import etree

from pagebase.errors import InputError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES, clean
from pagebase.ingest.cleaning.html_input import careful_draft, parse_html
from pagebase.ingest.cleaning.screening import may_hold_forbidden_characters, suspect_tags
from pagebase.ingest.cleaning.xhtml import to_xhtml
from pagebase.xml_names import xml_name
from tests.ingest.cleaning.support import random_pages, read_canonical, whole_documents

XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


def body(html):
    xml = clean(f"<body>{html}".encode(), name="page.html").xml
    read_canonical(xml)
    return xml.decode().removeprefix("<html><head/><body>").removesuffix("</body></html>")


@pytest.mark.parametrize(
    ("html", "xml"),
    [
        ("<b @click=1 :a=2 x-on:tap=3>", '<b _AT_click="1" _COLON_a="2" x-on_COLON_tap="3"/>'),
        ("<b _AT_a=1 @a=2 1st>", '<b _at_a="1" _AT_a="2" _U0031_st=""/>'),
        ('<b a="1"-x>', '<b a="1" _DASH_x=""/>'),
        ("<o:p>a</o:p><größe>b", "<o_COLON_p>a</o_COLON_p><größe>b</größe>"),
        ("<a\u2070 \U00010000>", '<a_U2070_ _U10000_=""/>'),
        ("<p xml:id='1 2' xml:lang=de>", '<p xml_COLON_id="1 2" xml:lang="de"/>'),
        ("<p xmlns=u xmlns:o=v>", '<p XMLNS="u" xmlns_COLON_o="v"/>'),
        (f'<svg xmlns="http://www.w3.org/2000/svg" {XLINK}>', "<svg/>"),
        ("<svg><use xlink:href=#i>", f'<svg><use {XLINK} xlink:href="#i"/></svg>'),
        ("<svg><clippath @a>", '<svg><clipPath _AT_a=""/></svg>'),
        ("<svg><desc><p>a", "<svg><desc><p>a</p></desc></svg>"),
        ("<image @a>", '<img _AT_a=""/>'),
        ("<p @a class=' x  y'>", '<p _AT_a="" class=" x  y"/>'),
        ("<template #a><td>x</template>", '<template _HASH_a=""><td>x</td></template>'),
        ("<template shadowrootmode=open>x", '<template shadowrootmode="open">x</template>'),
        ("<noscript><p>x</noscript>", "<noscript><p>x</p></noscript>"),
        ("<script>a<b&&c</script>", "<script>a&lt;b&amp;&amp;c</script>"),
        ("a&#1;b\x0cc&#13;<p a='\x0c\t'>", 'a\ufffdb c&#13;<p a=" &#9;"/>'),
        ('<svg/><!--<svg xmlns="u"> -- -->', '<svg/><!--<svg xmlns="u"> - - -->'),
    ],
)
def test_odd_markup_is_mapped(html, xml):
    assert body(html) == xml


def test_mapped_names_never_collide():
    chance = random.Random(1)
    pieces = ["_", "at", "@", ":", "colon", "-", "1", "u0031", "é", "\u2070", "_at_"]
    names = {"".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(20_000)}
    assert len(set(map(xml_name, names))) == len(names)


def test_screening_gives_what_looking_at_every_node_gives():
    passed_screening = 0
    for page in random_pages(seed=1, count=6000):
        xml = clean(page).xml
        assert xml == careful_draft(parse_html(page)).finished(), page
        read_canonical(xml)
        passed_screening += not may_hold_forbidden_characters(page) and not suspect_tags(page)
    assert passed_screening > 1000


def test_no_element_attribute_or_word_is_lost():
    for page in random_pages(seed=2, count=3000):
        document, root = parse_html(page), read_canonical(clean(page).xml)
        for parsed, stored in zip(document.iter_elements(), root.iter("*"), strict=True):
            assert stored.tag == xml_name(parsed.tag), page
            names = [n for n in parsed.attrs if not n.startswith("xmlns")]
            assert len(names) <= len(stored.attrib) <= len(parsed.attrs), page
        assert re.findall(r"\w+", document.root.text) == re.findall(r"\w+", root.xpath("string()"))


@pytest.mark.parametrize("code", [*range(1, 33), 0xFFFD, 0xFFFE, 0xFFFF])
@pytest.mark.parametrize("spelling", ["{:c}", "&#{};", "&#00{}", "&#x{:x};", "&#X0{:X}"])
def test_no_character_vanishes(code, spelling):
    page = f"<p>x{spelling.format(code)}y".encode()
    assert len(read_canonical(clean(page, encoding="utf-8").xml).xpath("string()")) == 3


def test_html5lib_cases_keep_their_text(data_set):
    cases = whole_documents(data_set("html5lib"))
    assert len(cases) > 1400
    different = []
    for name, source, tree in cases:
        texts = re.findall(r'(?ms)^\| +"(.*?)"$(?=\n\| |\s*\Z)', tree)
        expected = "".join(texts).replace("\x0b", " ").replace("\x0c", " ")
        expected = re.sub("[\x01-\x08\x0e-\x1f\ufffe\uffff]", "\ufffd", expected)
        root = read_canonical(clean(source, encoding="utf-8", name="case.html").xml)
        if root.xpath("string()") != expected:
            different.append(name)
    assert different == []


def test_deep_nesting_is_flattened_as_in_a_browser():
    root = read_canonical(clean(b"<div>" * 3000 + b"end").xml)
    assert root.xpath("count(//div)") == 3000
    assert root.xpath("string()") == "end"
    assert root.xpath("count(//text()/ancestor::*)") <= 512


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "binary data", id="png"),
        pytest.param(b"%PDF-1.7\n1 0 obj", "PDF is damaged", id="pdf"),
        pytest.param(b"<" + random.Random(1).randbytes(9000), "binary data", id="random"),
        pytest.param(b"<meta charset=iso-2022-kr>a", "--encoding", id="refused encoding"),
        pytest.param(
            b"<p>" + b"".join(b"<b a=%d>" % n for n in range(99)) + b"<p>x" * 40_000,
            "unclosed tags",
            id="multiplying",
        ),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        clean(content, name="page.html")


def test_a_page_past_the_size_limit_is_refused():
    with pytest.raises(InputError, match="limit of 100 MiB"):
        clean(bytes(MAX_PAGE_BYTES + 1))


def test_an_empty_file_is_an_empty_page():
    assert clean(b"", name="a.html").xml == b"<html><head/><body/></html>"


@pytest.mark.parametrize(
    "html",
    [
        '<title></title><script src="a"></script><p>x<br>y',
        "<style>a > b {}</style><textarea></textarea><!--<p/>--><a></a>x",
        "<p>quirks<table><tr><td>a</table>",
        "<svg><g/><title/><foreignObject><p></p><math><mi><i></i></mi><mspace/></math>",
        "<math><annotation-xml><svg><a xlink:href=u /></svg></annotation-xml><mo><svg></svg>",
        "<math><annotation-xml encoding=text/html><div></div>",
        "<meta charset=koi8-r><p>&eacute;",
    ],
)
def test_xhtml_is_the_same_tree_as_xml_and_as_html(html):
    xml = clean(html.encode(), name="page.html").xml
    xhtml = to_xhtml(xml)
    assert clean(xhtml, name="page.html").xml == xml
    root = etree.fromstring(xhtml)
    assert root.xpath("string()") == read_canonical(xml).xpath("string()")
    namespaces = {"html": "1999/xhtml", "svg": "2000/svg", "math": "1998/Math/MathML"}
    assert [element.tag for element in root.iter("*")] == [
        f"{{http://www.w3.org/{namespaces[element.namespace.value]}}}{element.tag}"
        for element in parse_html(xhtml).iter_elements()
    ]


def test_xhtml_is_always_well_formed_with_the_same_text():
    for page in random_pages(seed=3, count=2000):
        xml = clean(page).xml
        text = read_canonical(xml).xpath("string()")
        assert etree.fromstring(to_xhtml(xml)).xpath("string()") == text, page


def test_an_xhtml_file_may_have_empty_script_elements():
    page = b"<html><head><title/><script src='a/b'/></head><body><a id='x'/>y<br/></body></html>"
    assert clean(page, name="page.xhtml").xml == page.replace(b"'", b'"')
