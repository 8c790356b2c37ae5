"""One example is enough for each habit of template sites, on either engine."""

import pytest

from benchmarks.fields.contestants import apply_ours, learn_ours, load
from benchmarks.fields.redesign import REDESIGNS, redesigned
from benchmarks.fields.scoring import Site
from pagebase import Database
from tests.learn.fields import sites
from tests.learn.fields.catalogues import CATALOGUES

ALL = sites.SITES | sites.LISTS


@pytest.mark.parametrize("name", ALL)
def test_one_example_gives_every_row_and_no_other(db, tmp_path, name):
    rows = sites.build(ALL[name], tmp_path / "site", seed=1)
    db.add(tmp_path / "site", base_url=sites.BASE)
    rule = db.learn(rows[:1], list=name in sites.LISTS)
    assert db.query(rule.query, engine="columns").rows() == rows
    assert db.query(rule.query, engine="saxon").rows() == rows
    assert (rule.rows, rule.unlearned, rule.warnings) == (len(rows), {}, [])
    assert rule.filled == {key: sum(bool(row[key]) for row in rows) for key in list(rows[0])[1:]}
    marked = db.query(rule.locator, variables={"url": rows[0]["url"]}, engine="columns").rows()
    assert {each["field"] for each in marked} == {
        field for field, source in rule.reads.items() if source != "data"
    }


@pytest.mark.parametrize("name", CATALOGUES)
def test_any_page_of_a_catalogue_serves_as_the_example(db, tmp_path, name):
    rows = sites.build(CATALOGUES[name], tmp_path / "site", seed=2, count=10)
    db.add(tmp_path / "site", base_url=sites.BASE)
    for example in (rows[0], rows[5]):
        fields = [field for field, value in example.items() if value]
        found = db.query(db.learn([example]).query, engine="columns").rows()
        assert found == [{field: row[field] for field in fields} for row in rows]


def test_a_page_that_is_not_found_gives_no_row_in_a_numbered_series(db, tmp_path):
    rows = sites.build(sites.optional_table_rows, tmp_path / "site", seed=3, count=10)
    (tmp_path / "site" / "p" / "gone.html").rename(tmp_path / "site" / "p" / "0010.html")
    db.add(tmp_path / "site", base_url=sites.BASE)
    assert db.query(db.learn(rows[:1]).query).rows() == rows


@pytest.mark.parametrize("name", ["optional_table_rows", "values_across_markup", "table_rows"])
def test_rules_outlast_a_redesign(db, tmp_path, name):
    rows = sites.build(ALL[name], tmp_path / "site", seed=2)
    db.add(tmp_path / "site" / "p", base_url=f"{sites.BASE}p/", match=r"\d\.html")
    rule = db.learn(rows[:1], list=name in sites.LISTS)
    db.dump(tmp_path / "dump")
    (tmp_path / "new").mkdir()
    changes = [*REDESIGNS["Wrappers added"], *REDESIGNS["Classes renamed"]]
    for number, file in enumerate(sorted((tmp_path / "dump").glob("*.xml"))):
        page = redesigned(file.read_bytes(), changes, seed=1)
        (tmp_path / "new" / f"{number:04}.html").write_text(page, encoding="utf-8")
    with Database(tmp_path / "new.pb") as new:
        new.add(tmp_path / "new", base_url=f"{sites.BASE}p/")
        assert new.query(rule.query).rows() == rows


def test_a_rare_kind_is_found_among_many_other_pages(db, tmp_path):
    rows = sites.build(sites.optional_table_rows, tmp_path / "site", seed=3, count=8)
    for number in range(300):
        page = sites.frame(f"<h1>Notice {number}</h1><table><tr><td>Day<td>{number}</table>")
        (tmp_path / "site" / "p" / f"1{number:03}.html").write_text(page, encoding="utf-8")
    db.add(tmp_path / "site", base_url=sites.BASE)
    assert db.query(db.learn(rows[:1]).query).rows() == rows


@pytest.mark.parametrize("name", ["auto-aol", "job-monster", "restaurant-urbanspoon"])
def test_real_sites(data_set, tmp_path, name):
    site = Site.at(data_set("fields") / name)
    with load(site.pages, tmp_path / "site.pb") as db:
        assert set(site.scores(apply_ours(db, learn_ours(db, site.examples(1))), 1)) == {1}
