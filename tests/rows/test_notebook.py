import random
from decimal import Decimal

import duckdb
import polars
import pytest
import turbohtml

from pagebase import Result
from pagebase.rows.items import Node
from pagebase.rows.spool import Spool

ROWS = [{"name": f"tea {n}", "price": Decimal("4.55") * n} for n in range(50)]


def test_a_result_shows_its_first_rows_as_text():
    hostile = "<script>alert(1)</script>"
    page = turbohtml.parse(Result([{hostile: hostile}, *ROWS])._repr_html_())
    assert not page.select("script")
    assert [cell.text for cell in page.select("th")] == [hostile, "name", "price"]
    assert len(page.select("tbody tr")) == 20
    assert [line.text for line in page.select("p")] == ["Result of 51 items", "… 31 more rows"]


def test_an_element_that_is_no_record_shows_as_markup():
    page = turbohtml.parse(Result([Node("element", "p", "<p>a <b>b</b></p>")])._repr_html_())
    assert page.select_one("td").text == "<p>a <b>b</b></p>"


def test_an_empty_result_shows_why():
    assert "no h7" in Result([], hint=lambda: "no h7")._repr_html_()


@pytest.mark.parametrize("memory", [0, 1 << 30])
def test_indexes_and_slices_are_a_list_s(monkeypatch, memory):
    monkeypatch.setattr("pagebase.rows.spool.BATCH_SIZE", 7)
    monkeypatch.setattr("pagebase.rows.spool.MEMORY_BYTES", memory)
    result, chance = Result(Spool([ROWS])), random.Random(3)
    assert [result[place] for place in range(-50, 50)] == ROWS * 2
    for _ in range(200):
        start, stop = (chance.choice([None, chance.randrange(-60, 60)]) for _ in range(2))
        part = slice(start, stop, chance.choice([None, None, 2, -1]))
        assert result[part].rows() == ROWS[part]
    with pytest.raises(IndexError, match="no item 50 among 50"):
        result[50]


def test_polars_and_duckdb_read_a_result():
    teas = Result(ROWS)
    assert polars.DataFrame(teas).to_dicts() == ROWS
    assert duckdb.sql("select max(price), count(*) from teas").fetchall() == [
        (Decimal("222.95"), 50)
    ]


def test_polars_and_duckdb_read_decimals_of_over_38_digits():
    long, huge = Decimal("12." + "3" * 40), Decimal(10**45 + 1)
    wide = Result([{"long": long, "huge": huge, "nested": [[long]]}, {}])
    rows = [(float(long), str(huge), [[float(long)]]), (None, None, None)]
    assert polars.DataFrame(wide).rows() == duckdb.sql("from wide").fetchall() == rows
    assert wide.to_arrow()["long"][0].as_py() == long


def test_a_result_with_no_rows_keeps_its_columns(db):
    db.create()
    links = "for $a in //a return $a ! map { 'page': pb:url(.), 'to': pb:link(.) }"
    db.view_save("links", links)
    for nothing, columns in [
        (db.query(links), ["page", "to"]),
        (db.view_run("links", accept=True), ["page", "to"]),
        (db.search("tea"), ["url", "title", "score", "snippet"]),
        (db.describe().duplicates, ["url", "original", "similarity"]),
        (Result(ROWS)[99:], ["name", "price"]),
    ]:
        assert polars.DataFrame(nothing).columns == list(nothing.to_pandas()) == columns
        assert duckdb.sql(f'select count("{columns[1]}") from nothing').fetchall() == [(0,)]
    nothing = db.query("//h1")
    assert duckdb.sql("select count(*) from nothing").fetchall() == [(0,)]


def test_decimals_reach_pandas_as_numbers():
    rows = [{"price": Decimal("4.55"), "id": Decimal(10**20 + 1)}, {"price": None, "id": None}]
    frame = Result(rows).to_pandas()
    assert (frame["price"].dtype, frame["price"].sum()) == ("float64", 4.55)
    assert frame["id"][0] == 10**20 + 1


def test_a_loop_keeps_a_large_result_s_file_open(monkeypatch):
    monkeypatch.setattr("pagebase.rows.spool.MEMORY_BYTES", 0)
    monkeypatch.setattr("pagebase.rows.spool.BATCH_SIZE", 7)
    items = iter(Result(Spool([ROWS])))
    assert list(items) == ROWS
