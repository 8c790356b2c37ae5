import json
from itertools import combinations

import pytest
from lxml import etree

from pagebase.embedded.items import declared_in, declaring_part
from pagebase.embedded.trees import data_tree
from pagebase.ingest.cleaning import clean
from tests.embedded.pages import URL, root_of


def scripts(*texts):
    return "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)


def things(html):
    return declared_in(root_of(html), URL).things


def tree(html):
    return data_tree(root_of(html), URL, None).removeprefix("<data>").removesuffix("</data>")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('//<![CDATA[\n{"name": "a"}\n//]]>', ["a"]),
        ('/*<![CDATA[*/ {"name": "a"} /*]]>*/', ["a"]),
        ('<![CDATA[{"name": "a"}]]>', ["a"]),
        ('<!-- {"name": "a"}; -->', ["a"]),
        ('{ // the name\n"name": /* is */ "http://a"}', ["http://a"]),
        ('{"name": "a" // the name\n}', ["a"]),
        ('{"name": "a\nb\tc"}', ["a\nb\tc"]),
        ('[{"name": "a", "b": [1,],},,]', ["a"]),
        ('{"name": "a"}{"name": "b"},\n{"name": "c"}', ["a", "b", "c"]),
        ('{"b": "c"\n"name": "a"}', ["a"]),
        ('{"price": , "name": "a"}', ["a"]),
        ('{"name": "a 12" pizza", "b": 1}', ['a 12" pizza']),
        ('{"name": "the "best"", "b": 1}', ['the "best"']),
        ("{name: 'a'}", ["a"]),
        (r'{"name": "it\'s C:\dir \ud83d\ude00"}', ["it's C:\\dir 😀"]),
        ("{&quot;name&quot;: &quot;a&quot;}", ["a"]),
        ('{"name": "Tea &amp; Cake&#39;s ?a=1&copy=2"}', ["Tea & Cake's ?a=1&copy=2"]),
        ('{"@context": "c", "@graph": [{"name": "a"}, [{"name": "b"}]]}', ["a", "b"]),
        ('{"schema:name": {"@value": "a", "@language": "en"}}', ["a"]),
        ('{"name": "a"} {"name": "cut', ["a"]),
        ('{"name": "said "hi", then left"}', []),
        ('{"name": {{ template }}}', []),
        ("[" * 5000, []),
        ("", []),
    ],
    ids=lambda it: repr(it)[:40],
)
def test_json_ld_as_pages_write_it_never_loses_other_blocks(text, names):
    found = things(scripts('{"name": "first"}', text, '{"name": "last"}'))
    assert [thing["name"] for thing in found] == ["first", *names, "last"]


def test_an_item_has_short_types_and_exact_numbers():
    text = """{"@context": "https://schema.org", "@type": ["Thing", "https://schema.org/Product"],
        "gtin": 123456789012345678901234,
        "offers": [{"@type": "Offer", "price": 1.10}, {"price": 2e3}]}"""
    assert tree(scripts(text)) == (
        '<item type="Product" types="Thing Product" syntax="json-ld">'
        '<gtin>123456789012345678901234</gtin><offers type="Offer"><price>1.10</price></offers>'
        "<offers><price>2e3</price></offers></item>"
    )


def test_references_are_resolved_across_scripts_and_cycles_end():
    cup = '{"@id": "#cup", "brand": {"@id": "/a/page#acme"}, "image": {"@id": "/i.png"}}'
    acme = '{"@id": "#acme", "@type": "Brand", "name": "Acme", "makes": {"@id": "#cup"}}'
    first, second = things(scripts(cup, acme))
    assert (first["brand"].type, first["brand"]["name"]) == ("Brand", "Acme")
    assert (first["brand"]["makes"], first["brand"]["makes"].id) == ({}, f"{URL}#cup")
    assert second["makes"]["image"] == "https://shop.test/i.png"


def test_a_page_of_a_thing_is_not_that_thing():
    page = '{"@type": "WebPage", "@id": "/p"}'
    [cup] = things(scripts(f'{{"@type": "Product", "@id": "/p", "mainEntityOfPage": {page}}}'))
    assert cup["mainEntityOfPage"].type == "WebPage"


def test_references_cannot_blow_a_page_up():
    nodes = [{"@id": f"#{n}", "to": [{"@id": f"#{m}"} for m in range(10)]} for n in range(10)]
    assert len(tree(scripts(json.dumps(nodes)))) < 1_000_000
    ids = " ".join(f"i{n}" for n in range(10))
    scopes = (f'<p id="i{n}" itemprop="to" itemscope itemref="{ids}"></p>' for n in range(10))
    assert len(tree(f'<p itemscope itemref="i0"></p>{"".join(scopes)}')) < 1_000_000


def test_microdata():
    [cup] = things("""<base href="/b/">
        <div itemscope itemtype="http://schema.org/Product" itemref="more">
          <h1 itemprop="name alternateName">Tall<br>c<b>up</b><script>x</script><!-- y -->s</h1>
          <img itemprop="image" src="1.png"><a itemprop="image" href="2.png">two</a>
          <div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
            <span itemprop="price" content="4.50">4,50 €</span>
            <time itemprop="validFrom" datetime="2024-03-05">March</time></div></div>
        <p id="more"><meta itemprop="sku" content="007"></p>""")
    assert (cup.type, cup.syntax, cup["offers"].type) == ("Product", "microdata", "Offer")
    assert cup == {
        "name": "Tall cups",
        "alternateName": "Tall cups",
        "image": ["https://shop.test/b/1.png", "https://shop.test/b/2.png"],
        "offers": {"price": "4.50", "validFrom": "2024-03-05"},
        "sku": "007",
    }


def test_a_scope_whose_property_has_no_owner_is_top_level():
    [thing] = things('<p itemprop="mainEntity" itemscope><b itemprop="name">a</b>')
    assert thing == {"name": "a"}


def test_rdfa():
    cup, page = things("""<meta property="dc:creator" content="Ann">
        <div vocab="https://schema.org/" typeof="Product" resource="#cup">
          <b property="name">Cup</b><a property="url" href="/cup">here</a>
          <p property="offers" typeof="schema:Offer">
            <i property="schema:price" content="3">three</i>
        </div>""")
    assert (cup.type, cup.syntax, cup.id) == ("Product", "rdfa", f"{URL}#cup")
    assert cup == {"name": "Cup", "url": "https://shop.test/cup", "offers": {"price": "3"}}
    assert (page.type, page) == ("", {"creator": "Ann"})


def test_rdfa_with_relations():
    [crumb] = things("""<div typeof="v:Breadcrumb">
        <a href="/" rel="v:url" property="v:title">Home</a>
        <p rel="v:child"><i typeof="v:Breadcrumb"><a href="/b" rel="v:url">Cups</a></i></div>""")
    child = {"url": "https://shop.test/b"}
    assert crumb == {"url": "https://shop.test/", "title": "Home", "child": child}


def test_the_text_of_a_scope_without_properties_is_its_value():
    [thing] = things('<p itemscope><b itemprop="author" itemscope>Ann</b>')
    assert thing == {"author": {"value": "Ann"}}


def test_open_graph():
    [thing] = things("""<meta property="og:type" content="product"><meta name="og:title" content=A>
        <meta property="og:image" content="1"><meta property="og:image" content="2">
        <meta property="product:price:amount" content="3"><meta name="description" content="no">""")
    assert (thing.type, thing.syntax) == ("product", "opengraph")
    assert thing == {
        "type": "product",
        "title": "A",
        "image": ["1", "2"],
        "product_price_amount": "3",
    }


def test_the_part_that_is_parsed_declares_what_the_page_does():
    pieces = [
        '<base href="/b/"><meta property="og:title" content="a > b">',
        '<!-- <meta property="og:title" content="old"/> --><meta name="og:url" content="u">',
        '<script type="application/LD+JSON">{"@id": "x", "a": "<b>"}</script>',
        '<svg><script xlink:href="a" type="application/ld+json">{"a": 1}</script></svg>',
        '<meta property="dc:title" content="t"><link rel="a:b" href="c">',
        '<p property="dc:creator">Ann</p>',
        '<p itemscope><b itemprop="name">a</b></p>',
    ]
    sizes = set()
    for some in combinations(pieces, 3):
        xml = clean(f"<!doctype html>{''.join(some)}<p>text".encode()).xml
        part = declaring_part(xml)
        assert len({data_tree(etree.fromstring(it), URL, None) for it in (xml, part)}) == 1
        sizes.add(len(part) < len(xml))
    assert sizes == {True, False}
