"""A page without a price still has other amounts, and is still a row."""

import pytest

from tests.learn.fields.test_present_day import NAMES, column, product, shop, url

CART = "<button>Add to cart</button>"


def prices_of(db, count):
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "$20.50"}])
    prices = column(db, rule, "price")
    assert [prices[n] for n in range(count)] == [f"$2{n}.50" for n in range(count)]
    return prices


@pytest.mark.parametrize(
    "other",
    [
        "<p>Earn a voucher of <span id=loyalty_price>$0.2{n}</span></p>",
        "<p>List Price: <span>$3{n}.00</span></p>",
        "<table><tr><td>Price without tax:<td>$1{n}.00</table>",
    ],
)
def test_an_amount_that_stands_beside_the_price_does_not_replace_it(store, other):
    def page(n):
        own = f"<p>Our Price: <span id=our_price>$2{n}.50</span></p>" * (n != 3)
        return product(n, own + other.format(n=n) + CART)

    assert prices_of(shop(store, page, 4), 3)[3] is None


@pytest.mark.parametrize(
    "instead",
    [
        "<div>Currently unavailable</div><div class=emi><span>From $2.99</span></div>",
        "<p class=price>Ask us</p><div class=addon><b>Gift box</b><p class=price>$19.00</p></div>",
    ],
)
def test_an_amount_that_only_a_sold_out_page_has_is_no_price(store, instead):
    def page(n):
        return product(n, instead if n == 3 else f"<p class=price>$2{n}.50</p>{CART}")

    assert prices_of(shop(store, page, 4), 3)[3] is None


def test_a_page_that_loses_its_button_too_keeps_its_row(store):
    db = shop(store, lambda n: product(n, f"<p class=price>$2{n}.50</p><p>Loose</p>{CART}"), 3)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "$20.50"}])
    store(p3=product(3, ""))
    assert column(db, rule, "price")[3] is None


@pytest.mark.parametrize("price", ["<p class=price>$2{}.50</p>", "<dl><dt>Price<dd>$2{}.50</dl>"])
def test_rows_that_only_their_price_marks_outlast_its_redesign(store, price):
    others = {f"p9{n}": f"<h1>Help {n}</h1><p>Write to us.</p>" for n in range(2)}
    db = shop(store, lambda n: f"<h1>{NAMES[n]}</h1>{price.format(n)}", 4, **others)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "$20.50"}])
    shop(store, lambda n: f"<h1>{NAMES[n]}</h1><x-cost></x-cost>", 4)
    assert column(db, rule, "price") == dict.fromkeys(range(4))


def test_a_disabled_button_marks_the_pages_that_have_none(store):
    def page(n):
        return product(n, f"<p class=price>$2{n}.50</p><button {'disabled' * (n % 2)}>Add</button>")

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "price": "$20.50"}, {"url": url(1), "price": False}])
    assert column(db, rule, "price") == {0: "$20.50", 1: None, 2: "$22.50", 3: None}
