"""Products whose values only a framework's data has."""

import json
from decimal import Decimal
from html import escape

from tests.embedded.frameworks import element, flight, nuxt, row
from tests.learn.extract.pages import CART, by_url, page, store

TEA = {"name": "Sencha tea", "price": 12.5, "sku": "T-100", "brand": {"name": 'Café "X"'}}
WHISK = {"name": "Whisk", "price": 5.5, "sku": "W-100"}
DATA = {"related": [WHISK], "product": TEA}
ELEMENTS = [element("$L1", product=WHISK), element("$L1", product="$2")]
STATES = {
    "next": flight(row(0, element("main", children=ELEMENTS)) + row(2, TEA), 9),
    "nuxt": nuxt({"data": DATA}),
    "inertia": f'<div data-page="{escape(json.dumps({"props": DATA}))}"></div>',
    "string": f"<script>window.S = {json.dumps({'state': json.dumps(DATA)})}</script>",
}


def test_the_object_that_bears_the_title_gives_the_values(db, tmp_path):
    pages = {f"https://{name}.test/tea": page(CART) + it for name, it in STATES.items()}
    unnamed = nuxt({"menu": ["x"] * 1200, "basket": {"sku": ""}})
    store(db, tmp_path, pages | {"https://places.test/tea": page("<p>€7.00</p>" + CART) + unnamed})
    rows = by_url(db.extract("products"))
    assert rows.pop("https://places.test/tea")["sku"] is None
    values = {url: (it["price"], it["sku"], it["brand"]) for url, it in rows.items()}
    assert values == dict.fromkeys(pages, (Decimal("12.5"), "T-100", 'Café "X"'))
