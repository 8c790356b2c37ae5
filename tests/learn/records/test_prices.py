"""Prices whose parts are elements of their own."""

import re
from decimal import Decimal

import pytest

PRICES = [(19, 97), (5, 49), (120, 15), (7, 25)]
MARKUPS = [
    "<span>$</span>{0}<span>{1}</span>",
    "${0}<sup>{1}</sup>",
    "<sup>$</sup>{0}<sup>{1}</sup> each",
    "From <span>$</span>{0}<span>{1}</span>",
    '<span>$</span>{0}<span>{1}</span> <a href="/buy/{0}">Buy {0}</a>',
    '<span class="sign">$</span><span class="whole">{0}</span><span class="cents">{1}</span>',
    '<i class="sign">$</i><b class="whole">{0}</b><small class="cents">{1}</small><div>each</div>',
    '<span class="whole">{0}<span class="point">,</span></span><span class="cents">{1}</span> zł',
    "{0}<sup>{1}</sup> €",
    "{0}€<sup>{1}</sup>",
    "{0}<small>{1}</small> €",
    "Rp {0}<span>,{1}</span>",
]


def shop(site, cells, language="en"):
    items = "".join(
        f'<li><h3><a href="/tea/{name}">Tea from {name}</a></h3>{cell}</li>'
        for name, cell in zip(("Uji", "Assam", "Nepal", "Kenya"), cells, strict=True)
    )
    site.put("tea", f"<html lang={language}><main><ul>{items}</ul></main>")


@pytest.mark.parametrize("markup", MARKUPS)
def test_parts_are_neither_glued_nor_dropped(site, markup):
    shop(site, [f'<div class="price">{markup.format(*price)}</div>' for price in PRICES])
    assert not re.search("1997|549|12015", str(site.values("tea")))
    found = [row["price"] for row in site.rows("tea", vocabulary="products")]
    if markup == "{0}<small>{1}</small> €":  # It may be two numbers.
        assert found[0] == "19 97 €"
    else:
        assert found == [Decimal(f"{whole}.{cents}") for whole, cents in PRICES]


def test_each_page_is_read_in_its_own_language(site):
    shop(site, [f'<div class="price">{whole}.250</div>' for whole, _ in PRICES], "de")
    query = site.records("tea", vocabulary="products").query
    assert site.db.query(query).rows()[0]["price"] == 19250
    shop(site, [f'<div class="price">{whole},250</div>' for whole, _ in PRICES], "en")
    assert site.db.query(query).rows()[0]["price"] == 19250
