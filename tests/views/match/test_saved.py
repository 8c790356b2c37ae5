"""A match's rows, and a match as a view."""

import csv
import io

import pytest
from click.testing import CliRunner

from pagebase import Database, InputError, NotFoundError, UsageError
from pagebase.cli import main
from tests.manual import check_console, page

NORTH = [
    {"id": "n1", "name": "Procter & Gamble", "city": "Cincinnati"},
    {"id": "n2", "name": "Nestlé S.A.", "city": "Vevey"},
    {"id": "n3", "name": "Alphabet", "city": ""},
    {"id": "n4", "name": "General Motors", "city": "Detroit"},
]
SOUTH = [
    {"id": "s1", "title": "Nestle", "city": "Zurich"},
    {"id": "s2", "title": "Proctor and Gamble Co.", "city": "Cincinnati"},
    {"id": "s3", "title": "Google", "city": "Mountain View"},
    {"id": "s4", "title": "General Electric", "city": "Boston"},
]


@pytest.fixture
def firms(db, put):
    put("north", NORTH, at="2024-01-01")
    put("south", SOUTH, at="2024-01-01")
    return db.match("north", "south", on="name=title", save="firms")


def ids(rows):
    return {row["id"]: row["entity"] for row in rows}


def groups(rows):
    found = ids(rows)
    own = {" ".join(id for id in found if found[id] == entity) for entity in found.values()}
    return sorted(each for each in own if " " in each)


def command(*words, status=0):
    done = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_each_row_has_its_view_entity_and_score(firms):
    rows = firms.rows()
    assert list(rows[0]) == ["view", "entity", "score", "id", "name", "city", "title"]
    assert groups(rows) == ["n1 s2", "n2 s1"]
    assert [row["score"] > 0.5 for row in rows] == [True] * 4 + [False] * 4


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_saved_it_is_a_view(db, firms, engine):
    assert db.view_run("firms", engine=engine).items == firms.items
    assert db.query("pb:view('firms')", engine=engine).items == firms.items
    assert db.view_show("firms").key == ("view", "id")


def test_merging_takes_the_majority_and_shows_conflicts(db, put, firms):
    put("west", [{"id": "w1", "name": "NESTLE", "city": "Zurich", "score": "9"}])
    rows = db.match(["north", "south", "west"], on=["name=title"], merge=True).rows()
    assert list(rows[0])[2:] == ["id", "name", "city", "source_score", "rows", "conflicts"]
    assert (rows[1]["name"], rows[1]["city"]) == ("Nestlé S.A.", "Zurich")
    assert rows[1]["rows"] == ["north:n2", "south:s1", "west:w1"]
    assert rows[1]["conflicts"]["city"] == {"north": "Vevey", "south": "Zurich", "west": "Zurich"}
    assert list(rows[0]["conflicts"]) == ["name"]
    assert (len(rows), rows[2]["conflicts"]) == (6, None)


def test_links_are_no_conflict(db, put):
    for view, price in ("a", "price"), ("b", "Price"):
        put(view, [{"id": view, "name": "Tea", "link": f"https://{view}.test/1", price: view}])
    [row] = db.match("a", "b", on="name", merge=True)
    assert row["conflicts"] == {"price": {"a": "a", "b": "b"}}


def test_sources_that_come_to_agree_fail_no_check(db, put, firms):
    db.match("north", "south", on="name=title", merge=True, save="merged")
    db.view_run("merged")
    put("south", [{"id": f"s{it['id']}", "title": it["name"], "city": it["city"]} for it in NORTH])
    assert db.view_run("merged").status == "good"
    assert "changed" in {row["change"] for row in db.view_diff("merged")}


@pytest.mark.parametrize("run", ["firms", "reader"])
def test_an_entity_keeps_its_id_while_all_its_rows_change(db, put, firms, run):
    db.view_save("reader", "pb:view('firms')[?entity]")
    before = ids(firms)
    put("north", [*NORTH[1:], {"id": "n9", "name": "The Procter Gamble Company", "city": "x"}])
    assert ids(db.view_run(run))["n9"] == before["n1"]
    put("south", [SOUTH[0], *SOUTH[2:], {"id": "s9", "title": "Procter+ Gamble", "city": "y"}])
    db.compact(drop_runs=True)
    after = ids(db.view_run(run))
    assert after["s9"] == before["n1"]
    assert all(after[id] == before[id] for id in after.keys() & before.keys())
    assert ids(db.view_run("firms", as_of="2024-02-01")) == before


def test_a_row_with_a_new_key_keeps_its_entity(db, put, firms):
    put("north", [{**row, "id": row["id"].upper()} for row in NORTH])
    assert ids(db.view_run("firms"))["N3"] == ids(firms)["n3"]


def test_decisions_win_and_can_be_undone(db, firms):
    db.view_same("firms", "north:n3", "south:s3")
    db.view_different("firms", "s2", "n1")
    rows = db.view_run("firms")
    assert groups(rows) == ["n2 s1", "n3 s3"]
    assert ids(rows)["n1"] == ids(firms)["n1"] != ids(rows)["s2"]
    assert groups(db.match("north", "south", on="name=title", save="firms")) == groups(rows)
    assert [row["decision"] for row in db.view_decisions("firms")] == ["same", "different"]
    db.view_undecide("firms", "north:n1", "south:s2")
    db.view_undecide("firms", "south:s3", "north:n3")
    assert ids(db.view_run("firms")) == ids(firms)


def test_decisions_may_not_contradict_each_other(db, firms):
    db.view_same("firms", "n3", "s3")
    db.view_different("firms", "n3", "s4")
    with pytest.raises(UsageError, match="both different and, through other rows, the same"):
        db.view_same("firms", "s3", "s4")
    with pytest.raises(NotFoundError, match=r"no row 'north:n33'.*as in 'north:n3'"):
        db.view_same("firms", "north:n33", "s4")
    assert len(db.view_decisions("firms")) == 2


def test_review_lists_what_is_doubtful_and_undecided(db, firms):
    first = db.view_review("firms").rows()[0]
    assert (first["left_name"], first["right_name"]) == ("General Motors", "General Electric")
    assert not first["matched"]
    db.view_different("firms", first["left"], first["right"])
    assert first not in db.view_review("firms").rows()


def test_it_moves_as_a_file_and_is_removed_whole(db, firms, tmp_path):
    db.view_save("firms", db.view_show("firms").query, description="All (: firms :) # here")
    saved = db.view_show("firms")
    db.view_same("firms", "n3", "s3")
    assert tmp_path / "views" / "firms.match" in db.view_dump(tmp_path / "views")
    db.view_remove("firms")
    assert saved in db.view_load(tmp_path / "views")
    assert not db.view_decisions("firms")
    assert not db.check().problems


def test_an_empty_view_matches_nothing(db, firms):
    db.view_save("none", "()")
    assert len(db.match("north", "none", on="name")) == len(NORTH)
    assert not db.match("none", on="name", merge=True)


@pytest.mark.parametrize(
    ("views", "keywords", "message"),
    [
        (["north", "south"], {"on": "name"}, "'south' has no column 'name'.*--on name=title"),
        (["north", "north"], {"on": "name"}, "given twice"),
        (["north"], {"on": []}, "which columns"),
        (["north"], {"on": "name", "threshold": 70}, "at most 1"),
        (["north"], {"on": "name", "save": "north"}, "another name"),
        (["nort"], {"on": "name"}, "no view 'nort'"),
        (["lost.csv"], {"on": "name"}, "cannot read lost.csv"),
    ],
)
def test_refusals(db, firms, views, keywords, message):
    with pytest.raises((UsageError, NotFoundError, InputError), match=message):
        db.match(views, **keywords)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_csv_file_stands_for_a_view(db, firms, tmp_path, encoding):
    file = tmp_path / "Our codes (1).csv"
    file.write_text("Company Name;City\r\nNESTLÉ;Vevey\r\nShell;London\r\n", encoding=encoding)
    line = ["match", db.path, "north", file, "--on", "name=Company Name", "city", "--format=csv"]
    before = db.info().pages
    shown = command(*line).stdout
    assert db.info().pages == before
    rows = list(csv.DictReader(io.StringIO(shown)))
    assert rows[1]["entity"] == rows[2]["entity"] != rows[3]["entity"]
    assert command(*line, "--save", "coded").stdout == shown
    assert db.view_run("coded").dumps("csv").splitlines() == shown.splitlines()
    command("view", "same", db.path, "coded", "n3", 'Our codes _1_:["Shell","London"]')
    assert len({row["entity"] for row in db.view_run("coded")}) == 4


def test_files_need_no_database_and_replace_no_view(db, firms, tmp_path):
    (file := tmp_path / "north.csv").write_text("name\nAcme Inc\nACME\n")
    assert len(Database(tmp_path / "none").match(file, on="name", merge=True)) == 1
    assert not (tmp_path / "none").exists()
    with pytest.raises(UsageError, match="the view 'north', which exists"):
        db.match(file, on="name", save="own")


def test_a_file_that_is_stored_already_is_brought_up_to_date(db, tmp_path):
    (file := tmp_path / "list.csv").write_text("code,name\nA,Acme\n")
    db.add(file)
    db.match(file, on="name", save="own")
    db.view_save("list", db.view_show("list").query, key="code")
    file.write_text("code,name\nA,Acme\nB,ACME Inc\n")
    found = db.match(file, on="name", save="own")
    assert (len(found), db.view_run("own").items) == (2, found.items)
    assert (db.view_show("own").key, len(db.list())) == (("view", "code"), 1)


def test_a_job_matches_its_sources(db, site, tmp_path):
    site.routes |= {"/a": "<li>Sencha tea 100 g<li>Assam", "/b": "<p>Tea, Sencha (100g)"}
    sources = "".join(
        f'<source name="{name}" delay="0"><start>{site.url}/{name}</start>'
        f'<record path="//{tag}"/><field name="name" path="."/></source>'
        for name, tag in (("a", "li"), ("b", "p"))
    )
    (job := tmp_path / "job.xml").write_text(
        f'<job name="teas">{sources}<match on="name" merge="true"/><export to="teas.csv"/></job>'
    )
    run = db.run(job).run
    assert [len(row["rows"]) for row in run] == [2, 1]
    assert run.key == ("entity",)
    assert "Assam" in (tmp_path / "teas.csv").read_text()


def test_the_manual(tmp_path, monkeypatch):
    text = page("matching.md")
    monkeypatch.chdir(tmp_path)
    check_console(text)
