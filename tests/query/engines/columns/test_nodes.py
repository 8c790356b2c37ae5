"""Constructors, and functions on nodes and texts, with answers that both engines must give."""

from random import Random

import pytest

from pagebase import Database
from pagebase.query.engines.columns.functions import regex
from pagebase.query.engines.columns.values import constructed
from pagebase.rows.items import Node
from tests.query.engines.columns.compare import exact

PAGE = '<r xmlns:x="urn:x" xml:lang="en-US"><b n="1" x:n="2">t<!--c-->u</b><b n="5"/><x:b/></r>'
P = "declare namespace p = 'urn:p';"

WRITTEN = [
    ("<a>{1, text { '' }, 2, [3, [4]], document { 5 }}</a>", "<a>12 3 45</a>"),
    ("<a>{'', attribute b { 1, 2 }}<!--c--><?d e?></a>", '<a b="1 2"><!--c--><?d e?></a>'),
    ("<a>{(1, 2) ! attribute { 'n' || . } { . }}</a>", '<a n1="1" n2="2"/>'),
    ("<a>{//b[1]/@*}</a>", '<a xmlns:x="urn:x" n="1" x:n="2"/>'),
    ("element { node-name((//*)[4]) } { }", '<x:b xmlns:x="urn:x"/>'),
    ("<a xmlns='urn:a'>{element { 'b' } { }}</a>", '<a xmlns="urn:a"><b/></a>'),
    (
        "<a xmlns='urn:a'>{//*[@n = 5]}</a>",
        '<a xmlns="urn:a"><b xmlns="" xmlns:x="urn:x" n="5"/></a>',
    ),
    (
        """<a xmlns='urn:a'>{parse-xml('<b><p:c xmlns:p="urn:p"/></b>')}</a>""",
        '<a xmlns="urn:a"><b xmlns=""><p:c xmlns:p="urn:p"/></b></a>',
    ),
    (f"{P} <p:a>{{1 ! <p:b/>}}</p:a>", '<p:a xmlns:p="urn:p"><p:b/></p:a>'),
    # A nested direct constructor has only the namespaces that are declared, or that it uses.
    (f"{P} <p:a><b/></p:a>/b", "<b/>"),
    (f"{P} <p:a><b><p:c/></b></p:a>", '<p:a xmlns:p="urn:p"><b><p:c xmlns:p="urn:p"/></b></p:a>'),
    (
        f"{P} declare function local:b() {{ <b/> }}; <p:a>{{local:b()}}</p:a>/b",
        '<b xmlns:p="urn:p"/>',
    ),
    ("parse-xml('<a><![CDATA[<]]></a>')/a", "<a>&lt;</a>"),
    (
        "analyze-string('a1 ', '([a-z])(-)?(\\d)')/fn:match",
        '<match xmlns="http://www.w3.org/2005/xpath-functions">'
        '<group nr="1">a</group><group nr="3">1</group></match>',
    ),
]

CASES = [
    ("attribute xml:id { ' a  b ' }, text { () }", [Node("attribute", "xml:id", "a b")]),
    ("(attribute a { 1 }, text { 2 }) ! count((.., following::node(), root()))", [1, 1]),
    ("try { <a>x{attribute b { 1 }}</a> } catch err:XQTY0024 { 0 }", [0]),
    ("('a', '1') ! (try { name(element { . } { }) } catch err:XQDY0074 { 0 })", ["a", 0]),
    (
        "(//text())[2]/path(), (//@*)[2]/path()",
        ["/Q{}r[1]/Q{}b[1]/text()[2]", "/Q{}r[1]/Q{}b[1]/@n"],
    ),
    ("//b[1] ! (lang('EN'), lang('en-u'), in-scope-prefixes(.))", [True, False, "x", "xml"]),
    ("((1 to 3) ! (if (. = 2) then <a>{.}</a> else <b>{.}</b>))/text() ! string()", [*"123"]),
    ("count(distinct-values((//b, //b) ! generate-id()))", [2]),
    ("deep-equal(<a x='1' y='2'><!--c--></a>, <a y='2' x='1'/>)", [True]),
    ("deep-equal(<a><b/><c/></a>, <a><b><c/></b></a>)", [False]),
    ("deep-equal(<a>x<!--c-->y</a>, <a>xy</a>)", [False]),
    ("deep-equal(map { 1: [<a/>], 'b': () }, map { 'b': (), 1e0: [<a/>] })", [True]),
    ("serialize((1, 2, <a b='&quot;'>&#13;</a>))", ['1 2<a b="&#34;">&#xD;</a>']),
    ("serialize((//b, 1, 2), map { 'method': 'text' })", ["tu1 2"]),
    ("serialize(map { 'a/': [1e21, ()] }, map { 'method': 'json' })", ['{"a\\/":[1e+21,null]}']),
    (
        "serialize([1, map { 'a': [], 'b': [2, 3] }], map { 'method': 'json', 'indent': true() })",
        ['[\n  1,\n  {\n    "a": [  ],\n    "b": [ 2, 3 ]\n  }\n]'],
    ),
    ("serialize(<a><b/></a>, map { 'indent': true() })", ["<a>\n   <b/>\n</a>\n"]),
    (
        "remove(1 to 3, 2), insert-before((4, 5), 9, 6), insert-before(8, 0, 7)",
        [1, 3, 4, 5, 6, 7, 8],
    ),
    ("('a', 'b') ! replace('ab', ., '-')", ["-b", "a-"]),
    ("matches('İ', '[h-j]', 'i'), matches('a', '\\p{Lu}', 'i')", [True, False]),
    ("replace('WAS €5 ₹6 a7 茶8', '(was )?[₠-₿一-龥]\\d', '', 'i')", ["  a7 "]),
    ("replace('a&#10;b', '^ .', 'x', 'mx')", ["x\nx"]),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = tmp_path_factory.mktemp("nodes") / "a.xml"
    page.write_text(PAGE)
    with Database(page.with_name("db")) as db:
        db.add(page)
        yield db


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize(("query", "xml"), WRITTEN)
def test_an_element_is_written_as_saxon_writes_it(site, engine, query, xml):
    assert [node.content for node in site.query(query, engine=engine).items] == [xml]


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize(("query", "expected"), CASES)
def test_the_answer_is_the_specified_one(site, engine, query, expected):
    assert exact(site.query(query, engine=engine).items) == exact(expected)


def test_elements_that_changed_places_keep_the_order_in_which_they_were_made(site):
    query = "let $all := (1, 2) ! (<a>{.}</a>, <b>{-.}</b>) return sort($all, (), name#1)/text()"
    assert [node.content for node in site.query(query).items] == ["1", "-1", "2", "-2"]


def test_nested_constructors_write_their_content_once(site, monkeypatch):
    written = []
    write = constructed._Writer.write
    monkeypatch.setattr(constructed._Writer, "write", lambda *a: written.append(1) or write(*a))
    lets = "let $e := element { 'a' } { $e treat as element(a) } " * 40
    [node] = site.query(f"let $e := <a/> {lets} return $e", engine="columns").items
    assert node.content == "<a>" * 40 + "<a/>" + "</a>" * 40
    assert len(written) == 1


@pytest.mark.parametrize(
    "call",
    [
        r"replace(., '\s+', ' '), replace(., '[^a-z]', ''), replace(., '(\p{Lu})', '-$1é')",
        r"replace(., 'ab', '[$0]'), replace(., 'aa', 'b'), replace(., '[é-𠀀]+', 'x', 's')",
        r"tokenize(., '\W+'), '|', tokenize(., 'I', 'i'), '|', tokenize(., 'éa'), '|', tokenize(.)",
        "translate(., 'aé𠀀 b', '𠀀Éx'), upper-case(.), lower-case(.), normalize-space()",
        "substring(., 2, 3), substring(., string-length() idiv 2), ends-with('aé𠀀', .)",
    ],
)
def test_array_operations_on_characters_agree_with_saxon(site, call, monkeypatch):
    monkeypatch.setattr(regex, "_FEWEST_BYTES_TO_SCAN", 0)
    random = Random(1)
    texts = [
        "".join(random.choices("aaabA \n-éÉßİi𠀀", k=random.randint(0, 8))) for _ in range(300)
    ]
    ours, theirs = (
        site.query(f"$texts ! [{call}]", engine=engine, variables={"texts": texts}).items
        for engine in ("columns", "saxon")
    )
    assert ours == theirs
