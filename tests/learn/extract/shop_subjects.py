"""Pages that are like a product's and are none, and products' pages that are like lists."""

import json
from decimal import Decimal
from html import escape

from tests.learn.extract.pages import CART, declaring, offer, page
from tests.learn.extract.shop_habits import NO_ROW, PRICE, shop

CUP = '<a href="/clay-cup">Clay cup</a><p class="price">$7.00</p>'
PLAIN_LIST = "<h2>Zobacz</h2><table>{}</table>".format(
    "".join(
        f'<tr><td><a href="/{n}">Cup {n}</a><td><b class=price>{n},00 zł</b>' for n in range(5, 10)
    )
)
GONE = {"name": "Sencha tea", "price": None, "availability": "OutOfStock"}


def in_state(name):
    state = json.dumps({"product": {"title": name, "price": 8.25, "sku": "T-1"}})
    html = page(f"<script>window.S = {state}</script>", escape(name))
    return html, {"name": name, "price": Decimal("8.25"), "sku": "T-1"}


CASES = {
    # Lists of one
    "one-item": (page(f"<ul><li>{CUP}{CART}</ul>", "Cups"), NO_ROW),
    "one-article/products/cups": (page(f"<article>{CUP}{CART}</article>", "Cups"), NO_ROW),
    "one-card": (
        page(f"<div class=product-card><a href=/clay-cup><img src=c></a>{CUP}{CART}</div>", "Cups"),
        NO_ROW,
    ),
    "box-with-brand": shop(
        f"<div class=card><a href=/brands/uji>Uji</a>{PRICE}{CART}</div>", "12.5"
    ),
    "box-with-reviews": shop(f"<article><a href=/r>3 reviews</a>{PRICE}{CART}</article>", "12.5"),
    # Other things with a sum
    "job": (page("<ul><li>Pay: £30,000 - £35,000 a year<li>Ref: J-101</ul>", "Welder"), NO_ROW),
    "job-to-apply-for/item/1": (page(f"{PRICE}<a href=/apply>Apply now</a>", "Welder"), NO_ROW),
    "news/item/1": (page("<p>Brent closed at <b>$82.10</b> a barrel.</p>", "Oil climbs"), NO_ROW),
    "coupon/item/1": (page("<code>SPRING</code><p>Saves <b>$10</b></p>", "Spring deal"), NO_ROW),
    "prize/item/1": (page("<dl><dt>Jackpot<dd>£30,000</dl>", "Friday's draw"), NO_ROW),
    "hotel/item/1": (page(declaring(type="Hotel", name="Astra") + PRICE, "Astra"), NO_ROW),
    "room/item/1": (page("<p>From <b>€89</b> per night</p>", "Astra"), NO_ROW),
    "flat/item/1": (page("<p class=price>£700 pcm</p>", "Studio"), NO_ROW),
    "hotels-shop/item/1": shop(declaring(type="Hotel", name="Astra") + PRICE, "12.5"),
    "credit": shop(f"{PRICE}{CART}<a href=/credit>Apply now</a>", "12.5"),
    "ways-to-pay/item/1": shop(f"{PRICE}<p>Pay by card</p>", "12.5"),
    "only/item/1": shop("<p>Now only <b>$12.50</b></p>", "12.5"),
    "licence": shop(f"{PRICE}{CART}<p>Member of the guild #278778</p>", "12.5", sku=None),
    # Sold out
    "gone-polish/p/sencha": (page(f"<p>Produkt niedostępny</p>{PLAIN_LIST}", lang="pl"), GONE),
    "gone-with-one-tile/p/sencha": (page(f"<p>Esgotado</p><ul><li>{CUP}{CART}</ul>"), GONE),
    "stock-filter/products/cups": (
        page(f"<p>In stock</p><p>Out of stock</p>{PLAIN_LIST}", "Cups"),
        NO_ROW,
    ),
    "notify": (page("<p>Notify me when back</p><p>SKU: T-100</p>"), GONE),
    "notify-for-variants": shop(
        f"{PRICE}<button>Email me when available</button>{CART}", "12.5", availability="InStock"
    ),
    # Angle brackets
    "bracketed-word": in_state("Thé <vert> & co"),
    "bracketed-words": in_state("Sencha <limited edition>"),
    "markup-in-name": (page(offer(5, "<mark>Sencha</mark> <br>tea<o:p>")), {"name": "Sencha tea"}),
}
