"""The functions that Python computes: on each engine, and what is kept of them."""

import sqlite3
from contextlib import closing

import pytest

from pagebase import Database, QueryError
from pagebase.embedded import trees
from pagebase.query.language.library import derivations
from pagebase.store import disk
from tests.loading import file_system_state, respecting_permissions, run
from tests.query.language.library.derived_pages import ANSWERS, PICTURES, add_shop, fill

NAMES = "pb:data(collection())/name/string()"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Database(tmp_path_factory.mktemp("derived") / "shop.pb") as database:
        fill(database)
        yield database


@pytest.fixture
def shop(db):
    fill(db)
    return db


@pytest.fixture
def computed(monkeypatch):
    """The URLs of the pages that are read."""
    urls, compute = [], trees.data_tree
    monkeypatch.setattr(trees, "data_tree", lambda *page: urls.append(page[1]) or compute(*page))
    return urls


def catalog(database, statement):
    with closing(sqlite3.connect(database.path / "pagebase.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def twins(database):
    return list((database.path / "segments").glob("*-*.arrow"))


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize("query", ANSWERS)
def test_answers(shared, query, engine):
    assert shared.query(query, engine=engine).items == ANSWERS[query]


def test_an_expression_that_goes_to_saxon_gets_the_nodes(shared):
    query = "pb:data(collection())/name ! (idref('x', .), .) ! (string(), pb:url(.))"
    result = shared.query(query)
    assert result.items[:2] == ["a", "http://shop.test/a"]
    assert result.plan.startswith("engine: columns\ncolumns declined")


@pytest.mark.parametrize(
    "call", ["data(<p/>)", "state(<p>{//script}</p>)", "image(<img src='a'/>)"]
)
def test_a_constructed_node_is_refused_by_name(shared, call):
    with pytest.raises(QueryError, match="made or copied") as raised:
        shared.query(f"pb:{call}")
    assert raised.value.code == "pb:not-stored"
    assert shared.query(f"try {{ pb:{call} }} catch pb:not-stored {{ 1 }}").items == [1]


def test_a_stylesheet_calls_them(shared, tmp_path):
    (file := tmp_path / "shop.xsl").write_text("""
        <stylesheet version="3.0" xmlns="http://www.w3.org/1999/XSL/Transform"
          xmlns:pb="urn:pagebase:functions"><template match="/">
          <value-of select="pb:data(.)/name, pb:state(//div)/name, pb:image(.)"/>
        </template></stylesheet>""")
    shared.view_save("styled", file=file)
    found = shared.query("pb:view('styled') ! string()").items
    assert found == [f"{name} {name} {url}" for name, url in zip("abc", PICTURES, strict=True)]


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_a_broken_block_is_noted(page, capsys, engine):
    ask = page('<script type="application/ld+json">{"a</script><p itemscope>')
    assert ask("count(pb:data(.//p))", [engine]).items == [1]
    assert "http://site.test/a/page?p=1: a JSON-LD script is not valid" in capsys.readouterr().err


def test_each_version_is_read_once_and_on_first_use(db, computed):
    fill(db)
    assert db.query("pb:data(doc('http://shop.test/b'))/name/string()").items == ["b"]
    assert computed == ["http://shop.test/b"]
    db.query(NAMES)
    db.compact()
    with Database(db.path) as again:
        assert again.query(NAMES).items == ["a", "b", "c"]
        before = file_system_state(db.path / "segments")
        assert again.query(NAMES).items == ["a", "b", "c"]
    assert (len(computed), len(twins(db))) == (3, 1)
    assert file_system_state(db.path / "segments") == before


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_history(db, engine):
    for price in (1, 2, 3):
        add_shop(db, "a", price, at=f"2024-0{price}-01")
    db.compact()
    query = "pb:data(pb:history())/price ! (. || ' ' || month-from-dateTime(pb:fetched(.)))"
    assert db.query(query, engine=engine).items == ["1 1", "2 2", "3 3"]
    query = "pb:data(collection())/price/string()"
    assert db.query(query, engine=engine, as_of="2024-02-02").items == ["2"]


def test_what_is_damaged_is_made_again(shop):
    shop.query(NAMES)
    catalog(shop, "UPDATE derived SET value = substr(value, 1, 30)")
    for file in twins(shop):
        file.write_bytes(file.read_bytes().replace(b"<", b">")[:-900])
    assert shop.query(NAMES).items == ["a", "b", "c"]
    assert shop.check().problems == ()


def test_a_new_revision_is_computed_again(shop, computed, monkeypatch):
    shop.query(NAMES)
    newer = derivations.DERIVATIONS["data"]._replace(method="newer")
    monkeypatch.setitem(derivations.DERIVATIONS, "data", newer)
    assert (shop.query(NAMES).items, len(computed)) == (["a", "b", "c"], 6)


def test_compact_erases_them_with_their_pages(shop):
    shop.query(NAMES)
    shop.remove("http://shop.test/b")
    shop.compact(drop_history=True)
    assert (catalog(shop, "SELECT version FROM derived"), twins(shop)) == ([(1,), (3,)], [])
    assert shop.query(NAMES).items == ["a", "c"]


def test_a_reader_does_not_wait_for_a_writer(db):
    add_shop(db, "a")
    with disk.locked(db.path):
        assert db.query(NAMES).items == ["a"]


def test_workers_give_the_same(shop, monkeypatch):
    eager = derivations.DERIVATIONS["data"]._replace(bytes_worth_workers=0)
    monkeypatch.setitem(derivations.DERIVATIONS, "data", eager)
    assert shop.query(NAMES).items == ["a", "b", "c"]


def test_a_read_only_database(shop):
    shop.close()
    for path in [shop.path, *shop.path.rglob("*")]:
        path.chmod(0o555)
    before = file_system_state(shop.path)
    answer = run("query", shop.path, NAMES, prelude=respecting_permissions())
    assert (answer.stdout.split(), file_system_state(shop.path)) == ([b"a", b"b", b"c"], before)


def test_deep_and_odd_data_is_the_same_on_both_engines(page):
    deep = '{"a":' * 400 + '"end"' + "}" * 400
    odd = r'{"": 1, "@a b": "\u0000\ud800\r", "xmlns": [], "x:y": [[1], null]}'
    ask = page("".join(f'<script type="text/json">{it}</script>' for it in (deep, odd, "[" * 999)))
    assert ask("pb:state(//script) ! (count(.//*), serialize(.))").items[::2] == [400, 5]
