"""Product pages, each with what a shopper reads there."""

from decimal import Decimal

from tests.learn.extract.pages import CART, declaring, offer, page, tiles

NO_ROW = None
IN_STOCK = "https://schema.org/InStock"


def priced(markup, price, currency=None, lang="en"):
    wanted = {"price": price and Decimal(price)} | ({"currency": currency} if currency else {})
    return page(f"{markup}<p>SKU: T-100</p>{CART}", lang=lang), wanted


def variant(number, price, availability=IN_STOCK):
    url = f"/sencha?variant={number}"
    return {"url": url, "price": price, "sku": f"V-{number}", "availability": availability}


CASES = {
    "plain": priced("<p>£49.00</p>", "49", "GBP"),
    "struck": priced('<p class="price"><del>$40.99</del> <span>$20.99</span></p>', "20.99", "USD"),
    "struck-by-style": priced('<b style="text-decoration: line-through">$9</b><b>$7</b>', "7"),
    "was-now": priced('<p class="price">Was $40.99 Now $20.99</p>', "20.99"),
    "old-class": priced('<i class="old-price">40 €</i><i class="price">30 €</i>', "30", "EUR"),
    "higher-neighbour": priced('<p><i class="a">$40</i> <i class="b">$30</i></p>', "30"),
    "list-price-row": priced(
        "<table><tr><td>List Price:</td><td>$80.00</td></tr><tr><td>Price:</td><td>$60.00</td></tr>"
        "<tr><td>You Save:</td><td>$20.00 (25%)</td></tr></table>",
        "60",
    ),
    "regular-and-special": priced(
        '<p class="old-price"><span>Regular Price:</span><span class="price">$50.00</span></p>'
        '<p class="special-price"><span>Special Price</span><span class="price">$45.00</span></p>',
        "45",
    ),
    "read-aloud": priced(
        '<p class="price"><del><bdi><span>£</span>20.00</bdi></del><span class=screen-reader-text>'
        "Original price was: £20.00.</span><ins><bdi><span>£</span>18.00</bdi></ins></p>",
        "18",
    ),
    "raised-cents": priced('<p class="price"><sup>$</sup>24<sup>95</sup></p>', "24.95"),
    "raised-cents-after-sign": priced('<p class="price">$24<sup>95</sup></p>', "24.95"),
    "split-cents": priced(
        '<p class="price"><span>$</span><span>1,299<span>.</span></span><span>97</span></p>',
        "1299.97",
    ),
    "cents-with-comma": priced('<p class="price"><b>47</b><i>,50</i> <i>€</i></p>', "47.5"),
    "sign-between": priced('<p class="prix">47<sup>€50</sup></p>', "47.5", "EUR", "fr"),
    "no-cents": priced('<p class="preis">1.299,- €</p>', "1299", "EUR", "de"),
    "thousands": priced('<p class="preis">1.299 €</p>', "1299", lang="de"),
    "unit-price": priced("<p>(24,90 € / kg)</p><p>2,49 €</p>", "2.49", lang="de"),
    "per-piece": priced('<p class="price">978,00 € / tk</p>', "978"),
    "instalments": priced(
        "<p>R$ 1.200,00</p><p>ou 10x de R$ 120,00 sem juros</p>", "1200", "BRL", "pt-BR"
    ),
    "monthly": priced('<p class="price">$25/mo</p><p class="price">$600.00</p>', "600"),
    "saving": priced('<p>Save $5.00</p><p class="price">$15.00 + shipping</p>', "15"),
    "range": priced('<p class="price">10,00 – 20,00 €</p>', "10"),
    "roubles": priced("<p>Цена: 12 990 руб.</p>", "12990", "RUB", "ru"),
    "yuan": priced("<p>原价：¥299</p><p>售价：¥199.00</p>", "199", "CNY", "zh-CN"),
    "yen": priced("<p>価格 1,980円(税込)</p>", "1980", "JPY", "ja"),
    "rupees": priced('<p class="price">₹1,29,900</p>', "129900", "INR"),
    "canadian": priced('<p class="price">$12.50</p>', "12.5", "CAD", "en-CA"),
    "pesos": (
        page(declaring(type="Product", name="Sencha tea", priceCurrency="ARS") + "<p>$3.499</p>"),
        {"price": 3499, "currency": "ARS"},
    ),
    "before-tiles": priced(f'<p class="price">$12.50</p>{tiles()}', "12.5"),
    "sold-out": (
        page(f'<p class="stock">Sold out</p><p>SKU: T-100</p><h2>You may like</h2>{tiles()}'),
        {"price": None, "availability": "OutOfStock", "sku": "T-100"},
    ),
    "sold-out-and-no-more": (
        page(f"<p>Sold out</p><button disabled>Add to cart</button>{tiles(2, CART)}"),
        {"price": None, "availability": "OutOfStock"},
    ),
    "sold-out-with-one-tile": (
        page(f'{offer(None)}<p class="stock">Sold out</p><h2>You may also like</h2>{tiles(1)}'),
        {"price": None},
    ),
    "sold-out-with-bare-tiles": (
        page(
            f"{offer(None)}<p>Out of stock</p><section><h2>Customers also bought</h2>"
            '<div><a href="/cup">Cup</a><p class="price">$8.00</p></div></section>'
        ),
        {"price": None, "availability": "OutOfStock"},
    ),
    "declared-only": (page(offer("19.90")), {"price": Decimal("19.9"), "currency": "EUR"}),
    "declared-with-comma": (page(offer("1.299,90")), {"price": Decimal("1299.9")}),
    "declared-as-shown": (page(f"{offer('1.299')}<p>1.299 €</p>"), {"price": Decimal(1299)}),
    "declared-in-cents": (page(f"{offer(1990)}<p>19,90 €</p>"), {"price": Decimal("19.9")}),
    "declared-zero": (page(offer("0.00")), {"price": None}),
    "stale": (page(f"{offer(49)}<p>€39.00</p>"), {"price": Decimal(39), "currency": "EUR"}),
    "stale-and-struck": (page(f"{offer(49)}<s>€49</s><p>€39</p>"), {"price": Decimal(39)}),
    "other-currency": (page(f"{offer(49)}<p>£42.00</p>"), {"price": 42, "currency": "GBP"}),
    "stale-stock": (
        page(f"{offer(1, offers=variant(1, 5))}<p>€5</p><button disabled>Sold out</button>"),
        {"availability": "OutOfStock"},
    ),
    "related-declared-first": (
        page(f"{offer(5, 'Bamboo whisk', sku='W-1')}{offer(12, sku='T-1')}"),
        {"name": "Sencha tea", "price": 12, "sku": "T-1"},
    ),
    "only-related-declared": (
        page(f'{offer(5, "Bamboo whisk", sku="W-1", brand="Ko")}<p class="price">€12</p>{CART}'),
        {"name": "Sencha tea", "price": 12, "sku": None, "brand": None},
    ),
    "related-with-a-like-name": (
        page(
            f"{offer(5, 'Sencha tea cup', sku='W-1')}<p>€12</p>{CART}<a href=/c>Sencha tea cup</a>"
        ),
        {"name": "Sencha tea", "price": 12, "sku": None},
    ),
    "variants?variant=2": (
        page(offer(0, offers=[variant(1, 5), variant(2, 7, "OutOfStock")]).replace("sencha", "")),
        {"price": 7, "sku": "V-2", "availability": "OutOfStock"},
    ),
    "shown-variant": (
        page(f"{offer(0, offers=[variant(1, 5, 'OutOfStock'), variant(2, 7)])}<p>€7.00</p>"),
        {"price": 7, "sku": "V-2", "availability": "InStock"},
    ),
    "state": (
        page(
            '<script id="__NEXT_DATA__" type="application/json">{"related": [{"name": "Whisk",'
            '"price": 5.5, "sku": "W-1"}], "item": {"name": "Sencha tea", "price": 12.5,'
            '"sku": "T-1", "brand": {"name": "Café \\"X\\""}}}</script>'
        ),
        {"price": Decimal("12.5"), "sku": "T-1", "brand": 'Café "X"'},
    ),
    "state-alone": (
        '<title>Sencha tea</title><div id="app"></div><script>window.S = {product: '
        '{title: "Sencha tea", price: "12.50", sku: "T-1"}}</script>',
        {"name": "Sencha tea", "price": Decimal("12.5"), "sku": "T-1"},
    ),
    "state-in-cents": (
        page(f'<script>p = {{title: "Sencha tea", price: 1250, sku: "T-1"}}</script>{CART}'),
        {"price": None},
    ),
    "facts": (
        page(
            "<p>4,50 €</p><dl><dt>Marke</dt><dd>Uji</dd><dt>Art.-Nr.:</dt><dd>77-A</dd><dt>EAN</dt>"
            '<dd>4006381333931</dd></dl><p>Nicht auf Lager</p><img src="/s.jpg" alt="Sencha tea">',
            lang="de",
        ),
        {
            "brand": "Uji",
            "sku": "77-A",
            "gtin": "4006381333931",
            "availability": "OutOfStock",
            "image": "https://pages.facts.test/s.jpg",
        },
    ),
    "shown-sku": (page(f"{offer(5, sku='99887')}<p>Product code: 123/45</p>"), {"sku": "123/45"}),
    "name-as-sku": (page(offer(5, sku="Sencha green tea")), {"sku": None}),
    "no-sku": (page(f"<p>$4</p><p>SKU: N/A</p><p>Code: use at checkout</p>{CART}"), {"sku": None}),
    "category": (page(tiles(8, CART), "Cups"), NO_ROW),
    "small-category": (page(tiles(2, CART), "Cups"), NO_ROW),
    "declaring-category": (
        page("".join(offer(n + 5, f"Cup {n}") for n in range(6)) + tiles(6), "Cups"),
        NO_ROW,
    ),
    "category-as-product": (
        page(offer(0, "Cups", offers={"lowPrice": 5, "highPrice": 12}) + tiles(8), "Cups"),
        NO_ROW,
    ),
    "article": (page("<p>Tea now costs $4.50 a cup in the city, which is a lot.</p>"), NO_ROW),
    "review": (
        page(declaring(type="Article", headline="Our trip") + offer(5, "Whisk"), "Our trip"),
        NO_ROW,
    ),
    "basket": (page("<p>Subtotal: $40.00</p><button>Checkout</button>", "Your basket"), NO_ROW),
    "empty": ("<!doctype html>", NO_ROW),
}
