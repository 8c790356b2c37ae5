import random

import pytest

from pagebase import Database
from pagebase.errors import NotFoundError, QueryError, UsageError
from pagebase.views.library.files import file_text

STYLESHEET = """<?xml version="1.0"?>
<r xsl:version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" n="{count(//*)}"/>"""


def test_revisions_keep_what_is_not_given(db, shop):
    assert db.view_save("v", "map { 'a': 1 }", key="a", description="One").revision == 1
    assert db.view_save("v", "map { 'a': 1 }\n").revision == 1
    second = db.view_save("v", "map { 'a': 2 }")
    assert (second.revision, second.key, second.description) == (2, ("a",), "One")
    third = db.view_save("v", "map { 'a': 2 }", no_key=True, description="")
    assert (third.key, third.description) == ((), "")
    assert db.view_show("v", revision=1).query == "map { 'a': 1 }"
    assert [row["revision"] for row in db.view_revisions("v")] == [1, 2, 3]
    with pytest.raises(NotFoundError, match="no revision 4"):
        db.view_show("v", revision=4)
    with pytest.raises(NotFoundError, match="the database has: 'prices', 'v'"):
        db.view_run("w")


def test_parameters_include_free_variables_and_those_of_read_views(db, shop):
    query = """declare variable $a external := 1; declare variable $fixed := 2;
    declare function local:f($b) { $b + $fixed };
    let $c := $c + $b for $d at $e in local:f($a) return $c + $d + $e"""
    assert db.view_save("inner", query).parameters == ("a", "c", "b")
    db.view_save("outer", "pb:view('inner')")
    assert db.view_run("outer", variables={"b": 10, "c": 100}).items == [114]


def test_a_cycle_is_refused_at_save(db, shop):
    db.view_save("a", "pb:view('b')")
    db.view_save("b", STYLESHEET, on="c")
    with pytest.raises(QueryError, match="cycle: c -> a -> b -> c"):
        db.view_save("c", "pb:view('a')")
    with pytest.raises(QueryError, match="cycle: d -> d"):
        db.view_save("d", "pb:view('d')")
    assert [row["name"] for row in db.view_list()] == ["a", "b", "prices"]


def test_removal(db, shop):
    db.view_save("all", "pb:view('prices')")
    db.view_run("prices")
    db.view_run("prices")
    db.view_correct("prices", shop.url(0), hide=True)
    with pytest.raises(UsageError, match="is read by 'all'"):
        db.view_remove("prices")
    db.view_remove("prices", force=True)
    with pytest.raises(NotFoundError, match="no view 'prices'"):
        db.view_run("all")
    db.view_save("prices", "1")
    assert (len(db.view_runs("prices")), len(db.view_corrections("prices"))) == (0, 0)
    assert (db.info().run_bytes, db.check().problems) == (0, ())


@pytest.mark.parametrize("name", ["", "../x", "a/b", "-a", "a\n", "a'", "x" * 101])
def test_bad_names(db, shop, name):
    with pytest.raises(UsageError, match="cannot name a view"):
        db.view_save(name, "1")


def test_errors_say_where(db, shop):
    with pytest.raises(QueryError, match="line 2"):
        db.view_save("v", "1 +\n+")
    db.view_save("v", "1,\n//h1 ! xs:integer(.)")
    with pytest.raises(QueryError, match="in the view v, line 2"):
        db.view_run("v")
    assert len(db.view_runs("v")) == 0


def test_imports_are_found_from_any_folder(db, shop, tmp_path):
    (tmp_path / "m.xqm").write_text("module namespace m = 'm'; declare function m:f() { 7 };")
    (tmp_path / "v.xq").write_text("import module namespace m = 'm' at 'm.xqm'; m:f()")
    db.view_save("v", file=tmp_path / "v.xq")
    assert db.view_run("v").items == db.query("pb:view('v')").items == [7]


def test_any_settings_survive_the_round_trip(db, shop):
    generator = random.Random(1)
    pieces = [
        "a",
        " ",
        ":)",
        "(:",
        "--",
        "-",
        ">",
        '"',
        "\n",
        "é",
        "\\",
        "@key",
        ":",
        "(",
        "\u2028",
    ]

    def text():
        return "".join(generator.choices(pieces, k=generator.randint(1, 5)))

    for number in range(40):
        query = STYLESHEET if number % 4 == 0 else "(: @key not a setting, 1 :) 1"
        saved = db.view_save("v", query, key=[text(), text()], description=text())
        copy = db.view_save(f"copy{number}", file_text(saved))
        assert (copy.key, copy.description) == (saved.key, saved.description)
        assert file_text(copy) == file_text(saved)
        assert copy.query.strip() == query


def test_settings_as_people_type_them(db, shop, tmp_path):
    file = tmp_path / "v.xq"
    file.write_bytes(b"\xef\xbb\xbf(:@Key: a:)\r\n\r\n(: @description Two  words :)\r\n1\r\n")
    saved = db.view_save("v", file=file)
    assert (saved.key, saved.description, saved.query) == (("a",), "Two  words", "1\n")


def test_a_folder_holds_the_whole_library(db, shop, tmp_path):
    db.view_save("a report", STYLESHEET, on="prices", description="Counts")
    folder = tmp_path / "views"
    assert [file.name for file in db.view_dump(folder)] == ["a report.xsl", "prices.xq"]
    assert [view.revision for view in db.view_load(folder)] == [1, 1]
    with Database(tmp_path / "other.pb") as other:
        other.add(tmp_path / "day1")
        other.view_load(folder)
        assert other.view_list().rows() == db.view_list().rows()
    (folder / "prices.xq").write_text("1")
    assert db.view_load(folder)[1].key == ()


def test_loading_makes_the_database(db, shop, tmp_path):
    db.view_dump(tmp_path / "views")
    with Database(tmp_path / "new.pb") as new:
        assert [view.name for view in new.view_load(tmp_path / "views")] == ["prices"]
