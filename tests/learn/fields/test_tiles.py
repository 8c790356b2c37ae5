"""Shops whose tiles have the same price markup as the page's own product."""

import random

import pytest

from pagebase.learn.fields import tiles
from pagebase.learn.page.reading import read_page
from pagebase.learn.page.tree import Tree
from tests.learn.fields.test_present_day import NAMES, column, product, shop, url

# The usual price, and the one of a sale.
PRICES = {
    "labelled for screen readers": (
        "<div><span>Regular price</span> <span class=item>${now}</span></div>",
        "<div><span>Regular price</span> <span class=item><s>${was}</s> ${now}</span></div>",
    ),
    "rows of a table": (
        "<table><tr><td>Price:<td><b>${now}</b> and free shipping</table>",
        "<table><tr><td>List Price:<td><b>${was}</b><tr><td>Deal Price:<td><b>${now}</b></table>",
    ),
    "a special price": (
        "<div class=price-box><span class=regular-price><span class=price>${now}</span></div>",
        "<div class=price-box><p class=old-price>Regular Price: <span class=price>${was}</span>"
        "<p class=special-price><b>Special Price</b> <span class=price>${now}</span></div>",
    ),
    "the usual class stays on the former price": (
        "<div class=pdp><span class=price-standard>${now}</span></div>",
        "<div class=pdp><span class=price-standard>${was}</span>"
        " <span class=price-sales>${now}</span></div>",
    ),
    "a class that tells of a list price": (
        "<div class=box><p class=detail-price>${now}</p></div>",
        "<div class=box><p class='detail-price with-list-price'>${now}</p>"
        "<span class=list-price>${was}</span></div>",
    ),
}
TILES = [
    "<li class='item n{n}'><a href=p{n}.html><img src={n}.jpg><h3>{name}</h3></a>{price}</li>",
    "<div class=col><a href=p{n}.html>{name}</a>{price}</div>",
]


def shop_page(forms, tile, n, *, sales, sold_out):
    def price(k, is_sale):
        return forms[is_sale].format(now=f"{20 + k}.50", was=f"{30 + k}.99")

    others = (tile.format(n=k, name=NAMES[k], price=price(k + 9, k % 2)) for k in (n + 1, n + 2))
    own = "<p>Sold out</p>" if n == sold_out else price(n, n in sales) + "<button>Add to cart"
    return product(n, own + "</button>", f"<section>{''.join(others)}</section>")


@pytest.mark.parametrize("taught_on_a_sale", [False, True])
@pytest.mark.parametrize("forms", PRICES.values(), ids=PRICES)
def test_sales_give_their_price_and_a_later_sold_out_page_none(store, forms, taught_on_a_sale):
    def page(n):
        sales = (0, 2) if taught_on_a_sale else (2, 3)
        return shop_page(forms, TILES[taught_on_a_sale], n, sales=sales, sold_out=5)

    db = shop(store, page, 5)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "20.50"}])
    store(p5=page(5))
    assert column(db, rule, "price") == {n: f"2{n}.50" for n in range(5)} | {5: None}


def test_a_missing_brand_is_not_a_tiles(store):
    def page(n):
        brand = "<p><b>Brand:</b> <span>Maker {}</span></p>".format
        others = (TILES[1].format(n=k, name=NAMES[k], price=brand(NAMES[k])) for k in (6, 7))
        return product(n, brand(NAMES[n]) * (n != 3), "".join(others))

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "name": "Sencha", "brand": "Maker Sencha"}])
    store(p3=page(3))
    assert column(db, rule, "brand") == {n: f"Maker {NAMES[n]}" for n in range(3)} | {3: None}


def test_a_price_whose_own_box_passes_for_a_tile_is_still_read(store):
    def page(n):
        box = f"<div class=buy><a href=/maker><img src=logo.png></a><b>${20 + n}.50</b></div>"
        return product(n, box)

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "price": "$20.50"}])
    assert column(db, rule, "price") == {n: f"$2{n}.50" for n in range(3)}


def test_the_learner_and_the_engines_agree_on_what_is_in_a_tile(store):
    rng = random.Random(1)
    leaves = ["<b>$5</b>", "<b>$7</b>", "<img src=a.png>", "<h3>Cup</h3>", "Tea", "<h1>Pot</h1>"]
    boxes = ["div", "div", "div class=a", "div id=Related", "a href=/x", "a href=#", "h4"]

    def markup(depth):
        if not depth or rng.random() < 0.2:
            return rng.choices(leaves, [4, 4, 2, 2, 2, 0.3])[0]
        box = rng.choices(boxes, [4, 4, 4, 0.3, 2, 1, 1])[0]
        inside = "".join(markup(depth - 1) for _ in range(rng.randint(1, 3)))
        return f"<{box}>{inside}</{box.split()[0]}>"

    db = store(**{f"p{n}": markup(4) + markup(4) for n in range(30)})
    with db._store.snapshot() as snapshot:
        trees = [Tree(read_page(snapshot, version)) for version in snapshot.current().tolist()]
    believed = [tiles.is_in_tile(node) for tree in trees for node in tree.named("b")]
    assert 0.2 < sum(believed) / len(believed) < 0.8
    for engine in ("columns", "saxon"):
        query = f"{tiles.PROLOG} collection()//b ! empty(local:own(.))"
        assert list(db.query(query, engine=engine)) == believed


def test_a_home_page_with_tiles_gives_no_row(store, tmp_path):
    def page(n):
        return shop_page(PRICES["labelled for screen readers"], TILES[1], n, sales=(), sold_out=3)

    home = page(3).replace("<p>Sold out</p>", "").replace(NAMES[3], "Welcome")
    db = shop(store, page, 4)
    (file := tmp_path / "home.html").write_text(home)
    db.add(file, url="https://shop.test/blog/2026/welcome")
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "20.50"}])
    assert [row["name"] for row in db.query(rule.query).rows()] == NAMES[:4]


def test_a_tile_that_has_the_examples_list_price_by_chance(store):
    def page(n):
        tile = "<li><a href=/x><img src=x.jpg></a><p class=price>${}.50</p>".format
        own = f"<div class=msrp>MSRP <span>$2{n}.50</span></div>"
        return product(n, own, f"<ul>{tile(20 + 7 * n)}{tile(90)}</ul>")

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "price": "$20.50"}])
    assert column(db, rule, "price") == {n: f"$2{n}.50" for n in range(4)}
