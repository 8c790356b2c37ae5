"""Parsed queries and plans are used again, and results never are."""

import pytest

from pagebase import Database, QueryError
from pagebase.query.engines.columns.plan import cache
from pagebase.query.language import prepare, recent


@pytest.fixture
def db(tmp_path):
    (tmp_path / "a.html").write_text("<p>one</p><p>two</p>")
    with Database(tmp_path / "db") as db:
        db.add(tmp_path / "a.html")
        yield db


def answer(db, query=None, **options):
    return db.query(query, engine="columns", **options).items


def test_a_query_is_parsed_and_planned_once_for_all_values_and_pages(db, tmp_path, monkeypatch):
    query = "count(//p[. = $word])"
    assert answer(db, query, variables={"word": "one"}) == [1]
    (tmp_path / "b.html").write_text("<p>two</p>")
    db.add(tmp_path / "b.html")
    monkeypatch.delattr(prepare, "parse")
    monkeypatch.delattr(cache, "plan")
    assert answer(db, query, variables={"word": "two"}) == [2]
    assert answer(db, query, variables={"word": ["one", "two"]}) == [3]


def test_a_default_holds_again_when_no_value_is_given(db):
    query = "declare variable $n external := 1; $n"
    assert [answer(db, query, variables=each) for each in ({}, {"n": 2}, {})] == [[1], [2], [1]]


def test_a_change_in_a_module_of_a_module_counts(db, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "q.xq").write_text("import module namespace a = 'a' at 'lib/a.xqm'; $a:n")
    (tmp_path / "lib/a.xqm").write_text(
        "module namespace a = 'a'; import module namespace b = 'b' at 'b.xqm';"
        "declare variable $a:n := $b:n;"
    )
    for n in (1, 2, 1):
        (tmp_path / "lib/b.xqm").write_text(
            f"module namespace b = 'b'; declare variable $b:n := {n};"
        )
        assert answer(db, file=tmp_path / "q.xq") == [n]


def test_a_change_in_a_view_counts(db):
    for n in (1, 2, 1):
        db.view_save("numbers", f"map {{ 'n': {n} }}")
        assert answer(db, "pb:view('numbers')?n") == [n]


def test_leave_to_read_outside_is_not_remembered(db):
    query = "if (1) then () else transform(map {})"
    assert db.query(query, allow_external=True).items == []
    with pytest.raises(QueryError, match="allow-external"):
        db.query(query)


def test_the_memory_is_bounded():
    memory, made = recent.Recent(), []
    for key in ("first", "first", *range(3), "first"):
        memory.get(key, recent.MOST_CHARACTERS // 3, lambda key=key: made.append(key))
    assert made == ["first", 0, 1, 2, "first"]
