"""An export is checked against what another series left in its target."""

import shutil
import sys

import pytest
from click.testing import CliRunner
from lxml import etree

from pagebase import ChecksFailedError, UsageError
from pagebase.cli import main
from tests.export.targets import plain

TEAS = """declare variable $least external := 0; declare variable $tag external := 'i';
//li[b >= number($least)] ! map { 'id': xs:integer(b), 'price': string(*[name() = $tag]) }"""
OTHER_SERIES = [
    {"collection": "tiny"},
    {"collection": "other"},
    {"variables": {"least": 100}},
    {"variables": {"tag": "u"}},
    {"as_of": "2024-01-31"},
]


@pytest.fixture
def stock(db, tmp_path):
    def put(numbers, collection="main", at=None, price=5):
        page = tmp_path / f"{collection}.html"
        page.write_text("".join(f"<li><b>{n}</b><i>{price}</i>" for n in numbers))
        db.add(page, collection=collection, at=at)

    put([0], at="2024-01-01")
    put(range(10), at="2024-06-01")
    put([100], "tiny")
    put(range(20, 30), "other")
    db.view_save("teas", TEAS, key="id")
    return put


def refused_until_accepted(export, content, series):
    export(collection="main")
    before = content()
    for _ in range(2):
        with pytest.raises(ChecksFailedError, match="would lose most"):
            export(**{"collection": "main"} | series)
    assert content() == before
    export(collection="main")
    export(**{"collection": "main"} | series, accept=True)
    assert content() != before
    export(**{"collection": "main"} | series)


@pytest.mark.parametrize("series", OTHER_SERIES, ids=str)
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_file(db, stock, tmp_path, name, series):
    if "least" in series.get("variables", ()):
        series = series | {"collection": None}
    file = tmp_path / name
    refused_until_accepted(lambda **how: db.export("teas", file, **how), file.read_bytes, series)


@pytest.mark.parametrize("series", OTHER_SERIES, ids=str)
def test_a_table(db, stock, target, series):
    if "least" in series.get("variables", ()):
        series = series | {"collection": None}

    def export(**how):
        db.export("teas", plain(target.url), prune=True, **how)

    refused_until_accepted(export, lambda: target.tuples("teas"), series)


def test_adding_to_a_table_gives_no_right_to_prune_it(db, stock, target):
    db.export("teas", plain(target.url), collection="main")
    db.export("teas", plain(target.url), collection="tiny")
    line = ["export", str(db.path), "teas", plain(target.url), "--collection", "tiny", "--prune"]
    done = CliRunner().invoke(main, line)
    assert (done.exit_code, "10 of its 11 rows" in done.stderr) == (3, True)
    assert len(target.rows("teas")) == 11


def test_a_refused_export_adds_no_column(db, stock, target):
    db.export("teas", plain(target.url))
    before = target.rows("teas")
    db.view_save("more", "map { 'id': 0, 'new': 1 }", key="id")
    with pytest.raises(ChecksFailedError):
        db.export("more", plain(target.url), table="teas", prune=True)
    assert target.rows("teas") == before


@pytest.mark.parametrize("how", [{"target": "out.csv"}, {"target": "out.db", "prune": True}])
def test_what_loses_little_or_was_checked_passes(db, stock, tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    stock(range(9), at="2024-07-01", price=6)
    for series in ({"as_of": "2024-06-15"}, {}, {"variables": {"least": 2}}, {}):
        db.export("teas", collection="main", **series, **how)
    stock(range(50, 60))
    assert db.export("teas", collection="main", **how).rows == 10
    stock([50])
    db.view_run("teas", collection="main", accept=True)
    assert db.export("teas", collection="main", **how).rows == 1


def test_a_file_that_no_export_is_known_to_have_written(db, stock, tmp_path):
    db.view_run("teas").write(tmp_path / "first.csv")
    file = shutil.copy(tmp_path / "first.csv", tmp_path / "out.csv")
    for _ in range(2):
        with pytest.raises(ChecksFailedError, match="fell from 21 to 1"):
            db.export("teas", file, collection="tiny")
    assert db.export("teas", file).rows == 21
    (tmp_path / "link.csv").symlink_to(file)
    with pytest.raises(ChecksFailedError):
        db.export("teas", tmp_path / "link.csv", collection="tiny")


def test_each_series_is_appended_once_for_one_time(db, stock, target, tmp_path):
    stock([7], "north", at="2024-01-01")
    for place in (plain(target.url), tmp_path / "log.xml"):
        done = [
            db.export("teas", place, append=True, as_of="2024-02-01", collection=name)
            for name in ("main", "north", "north", "main")
        ]
        assert [each.repeated for each in done] == [False, False, True, True]
    assert sorted(row["id"] for row in target.rows("teas")) == [0, 7]
    assert etree.parse(tmp_path / "log.xml").xpath("//id/text()") == ["0", "7"]


def test_an_erased_time_overwrites_nothing(db, stock, tmp_path):
    db.export("teas", file := tmp_path / "out.csv")
    before = file.read_bytes()
    db.compact(drop_before="2024-07-01")
    for more in ([], ["--accept"]):
        line = ["export", str(db.path), "teas", str(file), "--as-of", "2024-01-31", *more]
        done = CliRunner().invoke(main, line)
        assert done.exit_code and "erased" in done.stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("library", "place"),
    [("xlsxwriter", "out.xlsx"), ("psycopg", "postgresql://me@127.0.0.1:1/rows")],
)
def test_a_missing_extra_is_named_before_the_view_runs(db, stock, monkeypatch, library, place):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(UsageError, match="pip install"):
        db.export("teas", place)
    assert len(db.view_runs("teas")) == 0
