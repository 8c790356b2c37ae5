"""pb:view and pb:articles in the engines, given readers that hold fixed views."""

from decimal import Decimal

import pytest

from pagebase import Atomic, Node, QueryError
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.source import Source
from pagebase.query.running.named_rows import views_read_by
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.store import Store

ROWS = [
    {"name": "a", "day": Atomic("date", "2024-03-05"), "price": Decimal("1.5"), "tags": ("x", "y")},
    {"name": "b", "day": None, "price": 2, "tags": ["z", None], "more": {}},
]
VIEWS = {
    "names": "//h1 ! map { 'name': string(.), 'url': pb:url(.) }",
    "headings": "//h1",
    "elements": "for $h in //h1 return <row n='{$h}'><size>{string-length($h)}</size></row>",
    "both": "pb:view('names')?name, pb:view('elements')/@n/string()",
    "declares": """declare variable $suffix external := '?'; declare variable $x := 1;
        declare function local:f($x) { $x || $suffix };
        for $h at $x in //h1 return local:f($h) || $x""",
    "undeclared": "$suffix",
    "settings": "declare default collation 'http://www.w3.org/2005/xpath-functions/collation/"
    "html-ascii-case-insensitive'; declare option output:method 'text'; 'a' = 'A'",
    "context": "declare context item := 5; declare variable $x := 1; . + $x",
    "fails": "1,\n xs:integer('x' || count(//h1))",
    "one": "pb:view('two')",
    "two": "pb:view('one')",
    "stored": ROWS,
    "nodes": [Node("element", "r", '<r xmlns:p="urn:p" k="1"><p:c>t</p:c></r>')],
}
VIEWS["settings"] = (
    "declare namespace output = 'http://www.w3.org/2010/xslt-xquery-serialization'; "
    + VIEWS["settings"]
)


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    from pagebase import Database

    folder = tmp_path_factory.mktemp("named")
    for name in ("a", "bb"):
        (folder / f"{name}.html").write_text(f"<h1>{name}</h1>")
    with Database(folder / "db") as db:
        db.add(sorted(folder.glob("*.html")), base_url="https://site.test/")

    def read_view(name, *_):
        return Source(VIEWS[name]) if isinstance(VIEWS[name], str) else VIEWS[name]

    runner = Runner(Store(folder / "db"), lambda name, *_: [{"title": name}], read_view)
    yield runner
    runner.close()


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("pb:view('names')[?name = 'bb']?url", ["https://site.test/bb.html"]),
        ("pb:view('headings')[1]/pb:url(.)", ["https://site.test/a.html"]),
        ("pb:view('both')", ["a", "bb", "a", "bb"]),
        (
            "for $n in pb:view('names'), $e in pb:view('elements')[@n = $n?name]"
            " return xs:integer($e/size)",
            [1, 2],
        ),
        (
            "declare function local:f($x) { 0 }; local:f(1), pb:view('declares'), $x",
            [0, "a!1", "bb!2", 7],
        ),
        ("pb:view('undeclared')", ["!"]),
        ("pb:view('stored')", ROWS),
        ("pb:view('stored')[?day < xs:date('2025-01-01')]?price * 2", [3]),
        ("pb:view('nodes')", VIEWS["nodes"]),
        ("pb:view('nodes') ! (count(..), string(*:c))", [0, "t"]),
        ("pb:articles('news')?title, pb:articles($suffix)?title", ["news", "!"]),
    ],
)
def test_both_engines_read_views(runner, engine, query, expected):
    request = Request(query, variables={"suffix": "!", "x": 7}, engine=engine)
    assert runner.run(request).items == expected


def test_a_view_keeps_its_own_settings_and_context(runner):
    request = Request("pb:view('settings'), 'a' = 'A', pb:view('context')", variables={"x": 7})
    assert runner.run(request).items == [True, False, 6]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("pb:view('one')", "cycle: one -> two -> one"),
        ("pb:view('fails')", "in the view fails, line 2"),
        ("pb:view('na' || 'mes')", "one name in quotes"),
        ("pb:view#1('names')", "one name in quotes"),
        ("pb:articles(1)", "name in quotes"),
    ],
)
def test_errors_name_the_cause(runner, query, message):
    with pytest.raises(QueryError, match=message):
        runner.run(Request(query))


def test_lists_the_views_that_a_query_names():
    query = prepare("pb:view('b'), 'a' => pb:view(), pb:view('b') (: pb:view('c') :)")
    assert views_read_by(query) == ["b", "a"]
