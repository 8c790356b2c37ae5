"""What `extract` finds on a site's other pages helps to choose a rule, and to doubt it."""

from tests.learn.fields.test_present_day import NAMES, column, product, shop, url

CART = "<p class=price>$4.50</p><button>Add to cart</button>"


def test_a_code_is_followed_into_another_template(store):
    def page(n):
        old, new = f"<p>Product code: T-{n}00</p>", f"<dl><dt>Item number<dd>T-{n}00</dl>"
        return product(n, CART + (new if n > 2 else old))

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "sku": "T-000"}])
    store(p4=page(4))
    assert column(db, rule, "sku") == {n: f"T-{n}00" for n in range(5)}


def test_shipping_is_not_the_price_of_a_sold_out_page(store):
    def page(n):
        price = "ausverkauft" if n == 3 else f"2{n},50 €"
        return product(n, f"<div class=preis>{price} <small>zzgl. 4,95 € Versand</small></div>")

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "20,50"}])
    assert column(db, rule, "price") == {0: "20,50", 1: "21,50", 2: "22,50", 3: None}


def test_a_price_that_the_user_means_otherwise_is_kept(store):
    def page(n):
        net = f"<p class=net>Ex Tax: $1{n}.00</p>"
        return product(n, f"<p class=price>$2{n}.00</p>{net}<button>Add to cart</button>")

    db = shop(store, page, 4)
    net, gross = (db.learn([{"url": url(0), "price": it}]) for it in ("$10.00", "$20.00"))
    assert column(db, net, "price") == {n: f"$1{n}.00" for n in range(4)}
    assert net.confidence["price"] < gross.confidence["price"]


def test_a_page_on_which_extract_finds_another_value_is_worth_an_example(store):
    def page(n):
        labelled = "<p>Brand: Birch</p>" * (n == 2)
        return product(n, f"{CART}{labelled}<p>Manufacturer: {NAMES[n]} Ltd</p>")

    rule = shop(store, page, 4).learn([{"url": url(0), "brand": "Sencha Ltd"}])
    assert rule.suggestions == [(url(2), "an uncertain brand 'Assam Gold Ltd' or 'Birch'")]
