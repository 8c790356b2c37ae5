"""pb:search gives the same pages in the same order on every engine."""

import pytest

from pagebase import Database
from pagebase.errors import QueryError

PAGES = {
    "a": "<r><h1>a</h1><p>ant and many other words besides</p><next>bee</next></r>",
    "b": "<r><h1>b</h1><p>bee</p><next>ant</next></r>",
    "c": "<r><h1>c</h1><p>ant ant ant</p></r>",
}


@pytest.fixture(scope="module")
def pages(address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    for name, content in PAGES.items():
        (folder / f"{name}.xml").write_text(content)
    with Database(folder / "site.pb") as database:
        database.add(sorted(folder.glob("*.xml")))
        database.sync(str(address))
        yield database


@pytest.mark.parametrize("engine", ["columns", "saxon", "basex"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("pb:search('ant') ! string(.//h1)", "c b a"),
        ("pb:search('ant')//h1/string()", "a b c"),
        ("pb:search('ant')/r/h1[. != 'b'] ! string()", "a c"),
        ("pb:search('ant')[1]//h1/string()", "c"),
        ("(pb:search('ant')//h1)[1]/string()", "a"),
        ("for $page at $rank in pb:search($words) return $page//h1 || $rank", "b1 a2"),
        ("//next ! string(count(pb:search(.)))", "2 3"),
        ("pb:search(pb:search($words)[1]//next)[1]//h1/string()", "c"),
        ("exactly-one(pb:search($words || ' -other'))//h1/string()", "b"),
        ("try { pb:search($words)[1]//h1/string() } catch * { 'caught' }", "b"),
        ("(collection() except pb:search($words))//h1/string()", "c"),
        ("(pb:search(()), pb:search(''), pb:search('nowhere'))", ""),
    ],
)
def test_engines_agree(pages, engine, query, expected):
    variables = {"words": "bee"} if "$words" in query else {}
    assert list(pages.query(query, variables=variables, engine=engine)) == expected.split()


@pytest.mark.parametrize("engine", ["auto", "basex"])
def test_an_error_after_a_computed_search_is_reported(pages, engine):
    with pytest.raises(QueryError) as raised:
        pages.query("exactly-one(pb:search($words))", variables={"words": "ant"}, engine=engine)
    assert raised.value.code == "FORG0005"


@pytest.mark.parametrize(
    "query",
    [
        "//p[. contains text 'ant']",
        "//p/text() contains text 'ant' using stemming",
        "for $p in //p where $p contains text {'ant'} return $p",
        "count(//p[text() contains\n text 'ant'])",
        "for $p score $s in //p[. contains text 'ant'] return $s",
    ],
)
def test_full_text_syntax_points_to_search(pages, query):
    with pytest.raises(QueryError, match="pb:search"):
        pages.query(query)
