"""Examples of what is not there, typed columns, and the suggested key."""

import json
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from click.testing import CliRunner

from pagebase.cli import main
from pagebase.errors import UsageError
from pagebase.learn.keys import suggest_key
from tests.learn.fields.sites import BASE
from tests.learn.fields.test_present_day import NAMES, column, product, shop, url


def stocked(n):
    """A sold-out page keeps its last price, and a gift card is made like a tea."""
    status = {2: "<p class=note>Sold out</p>", 4: "<p class=note>Sold out</p>"}.get(n, "")
    return product(n, f"<p class=price>${n}.50</p>{status}")


EXPECTED = {0: "$0.50", 1: "$1.50", 2: None, 3: "$3.50", 4: None}
FIRST = {"url": url(0), "name": "Sencha", "price": "$0.50"}


@pytest.mark.parametrize("form", ["library", "csv", "json", "command"])
def test_none_and_no_row_in_every_form(store, tmp_path, form):
    db = shop(store, stocked)
    examples = [FIRST, {"url": url(2), "price": False}, {"url": url(5), "no_row": True}]
    file = tmp_path / f"examples.{form}"
    lines = f"url;name;price;No row\n{url(0)};Sencha;$0.50;\n{url(2)};;(None);no\n{url(5)};;;x\n"
    file.write_text(lines if form == "csv" else json.dumps(examples))
    if form == "command":
        words = f"--page {url(0)} name=Sencha price=$0.50 --page {url(2)} --none price"
        ran = CliRunner().invoke(main, ["learn", str(db.path), *words.split(), "--no-row", url(5)])
        assert ran.stdout == db.learn(examples).query
    else:
        rule = db.learn(examples if form == "library" else file)
        assert (column(db, rule, "price"), rule.warnings, rule.suggestions) == (
            EXPECTED,
            [],
            [(url(4), "no price")],
        )


def test_none_picks_the_path_that_does_not_stray(store):
    def page(n):
        return product(
            n, f"<b>{NAMES[n]} Ltd</b>" * (n not in (1, 3)), "<div><b>Teas Ltd</b></div>"
        )

    db = shop(store, page, 4)
    rule = db.learn(
        [{"url": url(0), "name": "Sencha", "by": "Sencha Ltd"}, {"url": url(1), "by": False}]
    )
    assert column(db, rule, "by") == {0: "Sencha Ltd", 1: None, 2: "Assam Gold Ltd", 3: None}


def test_a_none_that_nothing_explains_is_a_warning(store):
    rule = shop(store, stocked, 2).learn([FIRST, {"url": url(1), "price": False}])
    assert rule.warnings == [f"price: the rule gives '$1.50' on {url(1)}, which has none"]


def test_pages_like_one_that_is_no_row_give_none(store):
    def page(n):
        card = "<form class=gift><input class=to><textarea class=greeting></textarea></form>"
        return product(n, f"<p class=price>${n}.50</p>{card * (n > 3)}")

    db = shop(store, page)
    assert list(column(db, db.learn([FIRST, {"url": url(4), "no_row": True}]), "name")) == [
        0,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    "advert", ['<li class="it paid">', "<li class=it><small>Sponsored</small>"]
)
def test_a_record_that_is_no_row_takes_its_like_with_it(store, advert):
    items = (
        f"{advert if n in (1, 5) else '<li class=it>'}<b>{name}</b><i>${n}</i>"
        for n, name in enumerate(NAMES)
    )
    db = store(p0=f"<ul>{''.join(items)}</ul>")
    first = {"url": url(0), "name": "Sencha", "price": "$0"}
    rule = db.learn([first, {"url": url(0), "name": NAMES[1], "no_row": "yes"}])
    names = [row["name"] for row in db.query(rule.query).rows()]
    assert (names, rule.warnings) == ([NAMES[n] for n in (0, 2, 3, 4, 6, 7)], [])
    assert rule.key == ("name",)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"examples": [FIRST, {"url": url(0), "no_row": True}]}, "both an example and no row"),
        ({"examples": [FIRST | {"no_row": "perhaps"}]}, "must be yes or empty"),
        ({"examples": [{"url": url(0), "price": False}]}, "no value to learn from"),
        ({"examples": [FIRST], "types": {"cost": "number"}}, "they have name, price"),
        ({"examples": [FIRST], "types": {"price": "money"}}, "text, number or date"),
    ],
)
def test_wrong_use_names_the_cause(store, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        shop(store, stocked, 1).learn(**arguments)


def test_typed_columns_reach_excel(store, tmp_path):
    prices, days = ["1.299 €", "12,50 €", "auf Anfrage"], ["01.03.2024", "25.03.2024", "02.04.2024"]

    def page(n):
        facts = f"<p class=day>{days[n]}</p><p class=nr>00{n}71</p><p class=stock>1.00{n}</p>"
        return product(n, f"<p class=price>{prices[n]}</p>{facts}")

    db = shop(store, page, 3)
    example = {"url": url(0), "price": prices[0], "day": days[0], "item": "00071", "stock": 1000}
    rule = db.learn([example | {"name": "Sencha"}], typed=True)
    assert list(rule.types.values()) == ["number", "date", "text", "number", "text"]
    assert [tuple(row.values())[1:5] for row in db.query(rule.query).rows()] == [
        (Decimal(1299), date(2024, 3, 1), "00071", 1000),
        (Decimal("12.5"), date(2024, 3, 25), "00171", 1001),
        (None, date(2024, 4, 2), "00271", 1002),
    ]
    db.query(rule.query).write(tmp_path / "teas.xlsx")
    assert openpyxl.load_workbook(tmp_path / "teas.xlsx").active["B3"].value == 12.5


def test_a_text_that_is_not_of_its_type_is_a_gap_and_is_listed(store):
    db = shop(store, lambda n: product(n, f"<p class=size>{['5 kg', '2 or 3 kg'][n]}</p>"), 2)
    rule = db.learn([{"url": url(0), "size": "5 kg"}], types={"size": "number"})
    assert column(db, rule, "size") == {0: 5, 1: None}
    assert (rule.filled, rule.suggestions) == (
        {"size": 1},
        [(url(1), "size '2 or 3 kg' is no number")],
    )


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        ("url price name link sku", ("sku",)),
        ("url price name link", ("link",)),
        ("url price picture name", ("name",)),
        ("url price amount", ()),
        ("url price place", ("url", "place")),
        ("url late", ()),
        ("url gappy_id name", ("name",)),
    ],
)
def test_a_key_is_judged_on_all_rows(columns, key):
    rows = [
        {
            "url": f"{BASE}list{n // 100}",
            "price": f"${n}.50",
            "amount": Decimal(n) / 4,
            "name": f"Tea number {n}",
            "link": f"{BASE}tea/{n}",
            "picture": f"{BASE}{n}.jpg",
            "sku": str(n),
            "place": f"Shelf {n % 100} left",
            "late": f"Tea number {min(n, 298)}",
            "gappy_id": n or None,
        }
        for n in range(300)
    ]
    assert suggest_key({name: row[name] for name in columns.split()} for row in rows) == key
