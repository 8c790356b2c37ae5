from datetime import date
from decimal import Decimal

import pytest

from pagebase.errors import ChecksFailedError, NotFoundError, UsageError


def test_a_correction_survives_runs_reaches_readers_and_can_be_undone(db, shop, tmp_path):
    db.view_save("names", "pb:view('prices')?name")
    plain = db.view_run("prices").items
    db.view_correct("prices", shop.url(0), {"name": "Green"})
    db.view_correct("prices", {"url": shop.url(0)}, {"price": "9"})
    db.view_correct("prices", [shop.url(1)], hide=True)
    shop.stock([4])
    names = ["Green", "Darjeeling north", "Oolong north", "Matcha north"]
    run = db.view_run("prices")
    assert [row["name"] for row in run] == names
    assert type(run.items[0]["price"]) is Decimal
    assert db.view_run("names").items == db.query("pb:view('prices')?name").items == names
    db.export("prices", tmp_path / "out.csv")
    assert f"{shop.url(0)},Green,9\n" in (tmp_path / "out.csv").read_text()
    listed = db.view_corrections("prices").items[0]
    assert listed["values"] == {"name": "Green", "price": 9}
    assert listed["replaced"] == {"name": "Sencha north", "price": Decimal("3.5")}

    db.view_uncorrect("prices", shop.url(0), column="price")
    assert db.view_run("prices").items[0] == plain[0] | {"name": "Green"}
    assert db.view_uncorrect("prices", all=True) == 2
    assert db.view_run("prices").items[:4] == plain


def test_the_checks_see_the_rules_own_output(db, shop):
    db.view_run("prices")
    for number in range(3):
        db.view_correct("prices", shop.url(number), hide=True)
    db.view_correct("prices", shop.url(3), {"price": 1})
    assert len(db.view_run("prices")) == 1
    shop.redesign()
    with pytest.raises(ChecksFailedError, match="'price' fell"):
        db.view_run("prices")


def test_an_element_stays_one(db, shop):
    row = "<row id='{.}' a='x'><b>1</b><b>2</b><cell name='C d'/>{ <e/>[$n = 2] }</row>"
    db.view_save("v", f"for $n in (1, 2) return $n ! {row}", key="id")
    db.view_correct("v", 1, {"a": "<&", "b": "3", "C d": "4", "e": "5"})
    assert db.view_run("v").items[0].xml == (
        '<row id="1" a="&lt;&amp;"><b>3</b><cell name="C d">4</cell><e>5</e></row>'
    )


def test_text_takes_the_columns_type(db, shop):
    query = "map { 'k': 1, 'n': 1, 'x': 1e0, 'b': true(), 'd': xs:date('2024-01-01'), 's': '1' }"
    db.view_save("v", query, key="k")
    db.view_correct("v", "1", {"n": "2.5", "x": "2", "b": "False", "d": "2024-03-05", "s": "007"})
    assert db.view_run("v").rows() == [
        {"k": 1, "n": Decimal("2.5"), "x": 2.0, "b": False, "d": date(2024, 3, 5), "s": "007"}
    ]
    db.view_correct("v", 1, {"x": ""})
    assert db.view_run("v").items[0]["x"] is None
    with pytest.raises(UsageError, match="write it like 2024-03-05"):
        db.view_correct("v", 1, {"d": "5/3/24"})


def test_slips_are_refused(db, shop):
    with pytest.raises(NotFoundError, match="no row with url='x'"):
        db.view_correct("prices", "x", hide=True)
    with pytest.raises(UsageError, match="no column 'cost'"):
        db.view_correct("prices", shop.url(0), {"cost": 1})
    with pytest.raises(UsageError, match="part of the key"):
        db.view_correct("prices", shop.url(0), {"url": "x"})
    with pytest.raises(NotFoundError, match="no such correction"):
        db.view_uncorrect("prices", shop.url(0))
    db.view_correct("prices", shop.url(0), hide=True)
    with pytest.raises(UsageError, match="has corrections"):
        db.view_save("prices", "1", key="name")
    db.view_save("keyless", "1")
    with pytest.raises(UsageError, match="save it with --key"):
        db.view_correct("keyless", 1, hide=True)


def test_lists_and_maps_are_typed_as_json(db, shop):
    row = "map { 'k': $k, 'a': ['x'], 'b': ['x'], 's': (1, 2), 't': (1, 2), 'm': map { 'x': 1 } }"
    db.view_save("v", row, key="k")
    typed = {"a": '["y"]', "b": ["z"], "s": '[3, "4"]', "t": "5", "m": '{"y": 1.5}'}
    db.view_correct("v", "one", typed, variables={"k": "one"})
    [got] = db.view_run("v", variables={"k": "one"}).items
    assert [got[name] for name in typed] == [["y"], ["z"], (3, 4), 5, {"y": Decimal("1.5")}]
    with pytest.raises(UsageError, match="holds lists: write one as JSON"):
        db.view_correct("v", "one", {"a": "y, z"})


def first(result):
    return min(result.rows(), key=lambda row: row.get("url", ""))


def price_of(result):
    return first(result)["price"]


def test_a_correction_gives_way_when_the_site_moves(db, shop, view, tmp_path):
    db.view_save("reader", "pb:view('prices')")
    db.view_correct("prices", shop.url(0), {"price": "11", "name": "Green"})
    assert db.view_run("prices").warnings == ()
    shop.stock([0], price="<span class=price>$99</span>")
    for name in ("prices", "reader"):
        run = db.view_run(name)
        assert (price_of(run), first(run)["name"]) == (99, "Green")
        assert run.warnings == (
            "prices: the correction of 'price' from '3.5' to '11' no longer applies to "
            f"url='{shop.url(0)}': the value is now '99'",
        )
    assert price_of(db.query("pb:view('prices')")) == 99
    assert price_of(db.view_run("prices", as_of="2024-03-02")) == 11
    assert "no longer applies" in view("run", "prices").stderr
    assert "no longer applies" in db.export("prices", tmp_path / "out.csv").warnings[0]
    assert db.view_corrections("prices").items[0]["values"]["price"] == 11

    db.view_correct("prices", shop.url(0), {"price": "12"})
    run = db.view_run("prices")
    assert (price_of(run), run.warnings) == (12, ())


def test_a_correction_replaces_the_rules_value_not_a_recorded_one(db, shop):
    for price in (11, 12):
        db.view_correct("prices", shop.url(0), {"price": price})
        assert price_of(db.view_run("prices")) == price
    db.view_uncorrect("prices", all=True)
    db.view_correct("prices", shop.url(0), {"price": 13})
    assert price_of(db.view_run("prices")) == 13
    shop.stock([0], price="<span class=price>$99</span>")
    db.view_correct("prices", shop.url(0), {"price": 14})
    assert price_of(db.view_run("prices")) == 14


@pytest.mark.parametrize(
    "row", ["map { 'k': 1, 'price': $p[. != ''] }", "<row k='1'><price>{$p}</price></row>"]
)
def test_a_filled_gap_gives_way_too(db, shop, row):
    db.view_save("v", row, key="k")
    db.view_run("v", variables={"p": ""})
    db.view_correct("v", 1, {"price": "11"})
    assert price_of(db.view_run("v", variables={"p": ""})) == "11"
    moved, mended = (db.view_run("v", variables={"p": p}) for p in ("99", "11"))
    assert (price_of(moved), len(moved.warnings), mended.warnings) == ("99", 1, ())
