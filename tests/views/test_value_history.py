import csv
from decimal import Decimal

import pytest
import turbohtml

from pagebase import ChecksFailedError, NotFoundError, OutputError, UsageError


@pytest.fixture
def runs(shop):
    """Five runs: the first, none changed, a price drops, a failure, and a product goes."""
    db = shop.db
    db.view_run("prices")
    db.view_run("prices")
    shop.stock([1], price="<span class=price>$3.90</span>")
    db.view_run("prices")
    shop.redesign([0, 2, 3])
    with pytest.raises(ChecksFailedError):
        db.view_run("prices")
    shop.stock([0, 2])
    db.remove(shop.url(3))
    return db.view_run("prices")


def test_history_has_a_row_for_each_change(shop, runs, view):
    found = shop.db.view_history("prices").rows()
    assert list(found[0]) == ["run", "time", "change", "url", "name", "price"]
    assert [(row["run"], row["change"], row["url"], row["price"]) for row in found[3:]] == [
        (1, "added", shop.url(3), Decimal("6.5")),
        (3, "changed", shop.url(1), Decimal("3.9")),
        (5, "removed", shop.url(3), None),
    ]
    one = view("history", "prices", "--row", shop.url(1), "--column", "price", "--format", "csv")
    rows = list(csv.DictReader(one.stdout.splitlines()))
    assert [(row["run"], row["price"]) for row in rows] == [("1", "4.5"), ("3", "3.9")]
    assert len(shop.db.view_history("prices", column="name")) == 5
    with pytest.raises(UsageError, match="the column 'cost'"):
        shop.db.view_history("prices", column="cost")
    with pytest.raises(NotFoundError, match="key 'x'"):
        shop.db.view_history("prices", row="x")


def test_a_view_of_one_row_needs_no_key(shop):
    shop.db.view_save("count", "map { 'pages': count(collection()) }")
    shop.db.view_run("count")
    shop.stock([5])
    report = shop.db.view_run("count").dumps("html")
    assert [(it["change"], it["pages"]) for it in shop.db.view_history("count")] == [
        ("added", 4),
        ("changed", 5),
    ]
    assert "count: 4 → 5" in report


def test_the_report_charts_what_moved(shop, runs):
    [figure] = turbohtml.parse(runs.dumps("html")).select("figure")
    assert figure.select_one("figcaption").text == "price"
    assert [each.text for each in figure.select("li")] == [f"● url='{shop.url(1)}': 4.5 → 3.9"]
    assert [dot.attr("cy") for dot in figure.select("circle")] == ["10.0", "10.0", "195.0", "195.0"]


def test_diff_s_exit_code(runs, view):
    view("diff", "prices", 1, 2, "--exit-code")
    view("diff", "prices", 2, 3, "--exit-code", status=1)


def test_runs_are_appended_to_csv(shop, tmp_path):
    db, file = shop.db, tmp_path / "series.csv"
    db.export("prices", file, append=True, as_of="2024-03-02", bom=True)
    assert db.export("prices", file, append=True, as_of="2024-03-02").repeated
    db.view_save("prices", "map { 'note': '=a;&#10;b', 'name': 'Tea' }", no_key=True)
    assert db.export("prices", file, append=True).notes == ("added the column 'note'",)
    with file.open(newline="", encoding="utf-8-sig") as stream:
        header, first, *_, last = rows = list(csv.reader(stream))
    assert header == ["run_time", "url", "name", "price", "note"]
    assert (first[1:], last[1:]) == (
        [shop.url(0), "Sencha north", "3.5", ""],
        ["", "Tea", "", "'=a;\nb"],
    )
    assert (len(rows), file.read_bytes().count(b"\xef\xbb\xbf")) == (6, 1)
    with pytest.raises(UsageError, match="holds a series"):
        db.export("prices", file)


def test_appending_keeps_to_a_file_as_a_spreadsheet_saved_it(shop, tmp_path):
    file = tmp_path / "series.csv"
    file.write_text("run_time;price;name;url\nMonday;1;Tea;u")
    shop.db.export("prices", file, append=True)
    lines = file.read_text().splitlines()
    assert (lines[1], lines[2].split(";")[1:3]) == ("Monday;1;Tea;u", ["3.5", "Sencha north"])
    file.write_text("name\nTea\n")
    with pytest.raises(OutputError, match="first column is not run_time"):
        shop.db.export("prices", file, append=True)
    assert file.read_text() == "name\nTea\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "sep=,\n" + text,
        lambda text: "\n".join(f'"{line}"'.replace(",", '","') for line in text.splitlines()),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("run_time,url,name", "Run_Time, URL,Name "),
    ],
)
def test_a_file_that_was_saved_again_keeps_its_runs_and_columns(shop, tmp_path, saved):
    db, file = shop.db, tmp_path / "series.csv"
    db.export("prices", file, append=True, as_of="2024-03-02")
    file.write_bytes(before := saved(file.read_text()).encode())
    assert db.export("prices", file, append=True, as_of="2024-03-02").repeated
    with pytest.raises(UsageError, match="holds a series"):
        db.export("prices", file)
    assert db.export("prices", file, append=True).notes == ()
    assert len(file.read_bytes().splitlines()) == len(before.splitlines()) + 4


def test_nothing_is_appended_inside_an_open_quotation(shop, tmp_path):
    (file := tmp_path / "series.csv").write_text('run_time,name\nMonday,"Tea\n')
    with pytest.raises(OutputError, match="quotation mark"):
        shop.db.export("prices", file, append=True)
