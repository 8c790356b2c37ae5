"""The habits of common shop platforms and of other languages."""

from decimal import Decimal

from tests.learn.extract.pages import CART, declaring, offer, page, tiles

NO_ROW = None
PRICE = '<p class="price">$12.50</p>'


def shop(markup, price=None, lang="en", name="Sencha tea", **wanted):
    return page(markup, name, lang), {"price": price and Decimal(price), **wanted}


def numbered(markup, sku):
    return shop(f"{PRICE}{markup}{CART}", "12.5", sku=sku)


CASES = {
    # What marks a page, in any language
    "cart-form": shop(
        '<p>12,50 €</p><form action="/cart/add"><button>Saskian</button></form>', "12.5"
    ),
    "cart-link": shop('<p>12,50 €</p><a class="btn addToCartBtn" href="#">Saskian</a>', "12.5"),
    "cart-picture": shop('<p>$12.50</p><input type="image" src="/i/add_to_cart.gif">', "12.5"),
    "quantity-field": shop('<p>12,50 €</p><input name="qty"><button>Saskian</button>', "12.5"),
    "split-button": shop("<p>£12.50</p><button>Add <span>to trolley</span></button>", "12.5"),
    "former-price": shop('<p class="price"><del>15 €</del> <b>12 €</b></p>', "12"),
    "address/product/sencha": shop(PRICE, "12.5"),
    "advert": shop(
        "<p>Rs 635,000</p><a href=#>Chat with seller</a><p>Ad ID 10246431</p>",
        "635000",
        sku="10246431",
    ),
    "thai": shop("<p>ราคา 1,290 บาท</p><p>รหัสสินค้า : T-100</p>", "1290", "th", sku="T-100"),
    "persian": shop(
        "<p>قیمت: ۱۲۵,۰۰۰ تومان</p><button>افزودن به سبد خرید</button>", "125000", "fa"
    ),
    "rand": shop(f"<p class=price>R 1 299.00</p>{CART}", "1299"),
    "swiss": shop(f"<p>Fr. 1'299.–</p>{CART}", "1299", "de-CH"),
    "swedish": shop(f"<p>1 299:-</p>{CART}", "1299", "sv"),
    "dutch": shop(f"<p>1.299,-</p>{CART}", "1299", "nl"),
    "dinars": shop(f"<p class=price>KWD 12.500</p>{CART}", "12.5"),
    "wide-digits": shop(f"<p>１，９８０円</p>{CART}", "1980", "ja"),
    # Which amount
    "regular-alone": shop(
        '<div class="price-box"><span class="regular-price">'
        f'<span class="price">$50.00</span></span></div>{CART}',
        "50",
    ),
    "regular-and-sale": shop(
        '<div class="price price--on-sale"><div class="price__regular"><span>Regular price</span>'
        '<span class="price-item">$20.00</span></div><div class="price__sale"><span>Regular price'
        '</span><s class="price-item">$30.00</s><span>Sale price</span><span class="price-item">'
        f"$20.00</span></div></div>{CART}",
        "20",
    ),
    "regular-then-sale": shop(
        f"<p>Regular price: $30.00</p><p>Only today</p><p>Sale price: $20.00</p>{CART}", "20"
    ),
    "normal-price": shop(
        f"<p>Precio normal: $30.00</p><p>Precio internet: $20.00</p>{CART}", "20", "es-MX"
    ),
    "from-and-for": shop(
        f"<p>De: R$ 199,90</p><p>Por: R$ 149,90</p><p>3x R$ 49,97</p>{CART}", "149.9", "pt-BR"
    ),
    "only-printed-price": shop(f"<p class=price>MRP ₹499</p>{CART}", "499"),
    "printed-and-own": shop(f"<p>MRP ₹499</p><p>₹399</p>{CART}", "399"),
    "only-former": shop("<p>Was $40.00</p><p>Sold out</p><p>SKU: T-100</p>"),
    "with-tax": shop(
        "<p class=price>£10.00 <small>ex. VAT</small></p>"
        f"<p class=price>£12.00 <small>inc. VAT</small></p>{CART}",
        "12",
    ),
    "with-tax-de": shop(
        f"<p class=price>10,00 € zzgl. MwSt.</p><p class=price>11,90 € inkl. MwSt.</p>{CART}",
        "11.9",
        "de",
    ),
    "with-tax-fr": shop(
        f"<p class=price>10,00 € HT</p><p class=price>12,00 € TTC</p>{CART}", "12", "fr"
    ),
    "only-without-tax": shop(f"<p class=price>£10.00 ex VAT</p>{CART}", "10"),
    "with-shipping-note": shop(
        f"<p class=price>11,90 € inkl. MwSt. zzgl. Versand</p>{CART}", "11.9", "de"
    ),
    "free-shipping-before": shop(
        f"<div><span>Free shipping</span> <span>$12.50</span></div>{CART}", "12.5"
    ),
    "badge-before": shop(f"<div><span>20% off</span> <span>$12.50</span></div>{CART}", "12.5"),
    "lowest-of-month": shop(
        f"<p>49,99 zł</p><p>Najniższa cena z 30 dni: 39,99 zł</p>{CART}", "49.99", "pl"
    ),
    "for-many": shop(
        f'<p class="retail"><em>$0.99</em></p><p>Buy 10 or more for $0.79 each.</p>{CART}', "0.99"
    ),
    "members": shop(
        f"<p class=price>$20.00</p><p class=price>Member price: $18.00</p>{CART}", "20"
    ),
    "split-range": shop(
        f"<p class=price><span>$10.00</span> – <span>$40.00</span></p>{CART}", "10"
    ),
    "sale-range": shop(
        f"<p class=price><del>$15</del> <span>$10</span> - <span>$40</span></p>{CART}", "10"
    ),
    "options": shop(
        f"{PRICE}<label><input type=radio>Tin <span class=price>+$3.00</span></label>{CART}", "12.5"
    ),
    "repeated-for-phones": shop(
        "".join("<div><div><p class=price>$12.50</p></div></div>" for _ in range(8)) + CART, "12.5"
    ),
    "bid": shop(
        f"{offer(150)}<p>Estimate</p><div><i>€300</i><i>-</i><i>€500</i></div>"
        "<div><b>€200</b> 2 bids"
        "</div><div><i>Starting price</i><i>€150</i></div><button>Place bid</button>",
        "200",
    ),
    "no-bid": shop(
        f"{offer(150)}<p>Estimate: €300 - €500</p><p>Starting bid: €150</p>"
        "<button>Place bid</button>",
        "150",
    ),
    "tiles-with-its-markup": shop(
        f"<div><div>{PRICE}</div></div>{CART}<h2>Related products</h2><div>"
        + "".join(f"<div><div><p class=price>${n}.00</p></div></div>" for n in (5, 6, 7)),
        "12.5",
    ),
    "in-attribute": shop(f'<div class="price" data-price="12.50"></div>{CART}', "12.5"),
    "in-field": shop(f'<input type="hidden" name="price" value="12.50">{CART}', "12.5"),
    "in-tiles-attribute": shop(
        f"<p>Sold out</p><p>SKU: T-100</p>{tiles(1, '<b data-price=5.00></b>')}"
    ),
    "loose-property": shop(
        f'<meta itemprop="price" content="12.50"><i itemprop="sku">T-1</i>{CART}', "12.5", sku="T-1"
    ),
    "loose-offer": shop(declaring(type="Offer", price="12.50", priceCurrency="EUR") + CART, "12.5"),
    "offer-of-a-thing": shop(
        declaring(
            type="Offer",
            price=9,
            itemOffered={"type": "Product", "name": "Sencha tea", "sku": "T-1"},
        ),
        "9",
        sku="T-1",
    ),
    "price-in-heading": (
        page(f"<p>SKU: T-100</p>{CART}", "Sencha tea").replace(
            "</h1>", " <span class=price>$12.50</span></h1>"
        ),
        {"price": Decimal("12.5"), "name": "Sencha tea"},
    ),
    "price-on-button": shop("<button>Add to cart – $12.50</button>", "12.5"),
    "price-before-title": (page(CART).replace("<h1>", f"{PRICE}<h1>"), {"price": Decimal("12.5")}),
    "price-after-long-text": shop(f"{'<p>Green and fresh.</p>' * 320}{PRICE}{CART}", "12.5"),
    "after-many-sizes": shop(f"{'<label>42</label>' * 120}<p>$12.50</p>{CART}", "12.5"),
    "sign-in-own-cell": shop(f"<table><tr><td>Price<td>EUR<td>12,50</table>{CART}", "12.5"),
    "sign-by-style": shop(
        f'<span class="rupee"></span><span class="final-price">1,299</span>{CART}', "1299"
    ),
    "spaced-cents": shop(
        f'<p class="price"><span>12</span><span>50</span><span>zł</span></p>{CART}', "12.5", "pl"
    ),
    "two-currencies": shop(f'<p class="price">24,45 лв. / 12,50 €</p>{CART}', "24.45", "bg"),
    "percent-after": shop(f'<p class="price">$12.50 (20% off)</p>{CART}', "12.5"),
    "discounted-class": shop(
        '<i class="price">$20.00</i><i class="discount">-$5.00</i>'
        f'<i class="discounted-price">$15.00</i>{CART}',
        "15",
    ),
    "cart-total-first": (
        page(PRICE + CART).replace(
            "<h1>", '<div id="cart"><span class="price">$99.00</span></div><h1>'
        ),
        {"price": Decimal("12.5")},
    ),
    "call-for-price": shop(
        f"<p class=price>Call for price</p><p>SKU: T-100</p><p>Orders over $75 ship free</p>{CART}"
    ),
    "sold-out-with-sidebar": shop(
        "<p>Sold out</p><p>SKU: T-100</p></div><aside><h3>Specials</h3>"
        "<a href=/c>Cup</a><p class=price>$8.00</p></aside><div>"
    ),
    "sold-out-with-next": shop(
        '<p>Sold out</p><p>SKU: T-100</p><div class="product-next">'
        "<a href=/c>Cup</a><span class=price>$8.00</span></div>"
    ),
    "list-price-declared-first": shop(
        offer(
            0,
            offers={
                "priceSpecification": [
                    {"price": 30, "priceType": "https://schema.org/StrikethroughPrice"},
                    {"price": 20},
                ]
            },
        ),
        "20",
    ),
    "declared-and-charge": shop(f"{offer(49)}<p>Gift wrap: €3.00</p>{CART}", "49"),
    "declared-and-prose": shop(f"{offer(49)}<p>Win €100 today</p>{CART}", "49"),
    "declared-without-tax": shop(
        f"{offer(10)}<p class=price>€12.00</p><p>Ex Tax: €10.00</p>{CART}", "12"
    ),
    "stale-but-declared-twice": shop(
        f'<meta property="product:price:amount" content="49">{offer(49)}'
        f"<p class=price>€39.00</p>{CART}",
        "39",
    ),
    "stale-in-a-sale": shop(f"{offer(49)}{'<p>Green</p>' * 15}<p><b>€39</b> <s>€60</s></p>", "39"),
    "stale-on-sold-out": shop(
        f"{offer(5, offers={'availability': 'InStock'})}<p>Sold out</p>", availability="OutOfStock"
    ),
    "one-size-sold-out": shop(
        f"{PRICE}<ul><li>S <i>Sold out</i></li><li>M</li></ul>{CART}",
        "12.5",
        availability="InStock",
    ),
    "gallery-wraps-price": shop(
        f'<div class="product-info has-accessories">{PRICE}{CART}</div>', "12.5"
    ),
    "sticky-footer": shop(f'<div class="card-footer">{PRICE}{CART}</div>', "12.5"),
    # Which number
    "label-within": numbered("<p>Brand: Uji | SKU: T-100 | In stock</p>", "T-100"),
    "label-in-brackets": numbered("<p>Green tea (Art.-Nr. 77012)</p>", "77012"),
    "label-after-shop": numbered("<p>Leaf Stock No: WW600150</p>", "WW600150"),
    "label-unspaced": numbered("<p>商品編號A12345</p>", "A12345"),
    "label-hash": numbered("<p>Item#77012</p>", "77012"),
    "label-no": numbered("<p>Artikel Nr.77012</p>", "77012"),
    "label-nordic": numbered("<p>Art.nr: 77012</p>", "77012"),
    "label-letters": numbered("<p>SKU: tea-green</p>", "tea-green"),
    "label-short": numbered("<p>Product Code: 42</p>", "42"),
    "makers-number": numbered("<p>Manufacturer item number: X-900</p>", None),
    "promotion": numbered("<p>Use promo code: TEA20</p>", None),
    "promotion-split": numbered("<p>Save 20% with <b>code</b> <b>TEA20</b></p>", None),
    "own-before-makers": numbered(
        "<p>Hersteller-Art.-Nr.: X-900</p><p>Art.-Nr.: 77012</p>", "77012"
    ),
    "unknown-label/t/101693/x": numbered("<p><b>Zenbakia:</b> <i>101693</i></p>", "101693"),
    "lettered/dp/B07FW264WL/ref=x": numbered(
        '<input type=hidden name=a value="B07FW264WL">', "B07FW264WL"
    ),
    "size/tea-500g": numbered('<p>500g</p><input type=hidden name=a value="500g">', None),
    "repeated-sku": numbered(
        "<p>SKU: T-100</p><h2>Related products</h2><p>SKU: W-200</p>", "T-100"
    ),
    # Other pages
    "missing/product/sencha": (page(f"<p>Try these.</p>{PRICE}{CART}", "Page not found"), NO_ROW),
    "missing-and-stale": (page(f"{offer(5)}<p>Sorry.</p>", "404"), NO_ROW),
    "missing-with-tiles/product/x": (page(tiles(2, CART), "Seite nicht gefunden"), NO_ROW),
    "filled-basket/cart": (
        page(
            '<form action="/cart"><table><tr><td><a href=/s>Sencha</a>'
            "<td>SKU: T-100<td class=price>$4.00"
            "<td><input name=qty></table></form>",
            "Shopping Cart",
        ),
        NO_ROW,
    ),
    "search/search?q=tea": (
        page(f"<div><a href=/s>Sencha</a>{PRICE}{CART}</div>", "Search results for tea"),
        NO_ROW,
    ),
    "plain-list/products/cups": (
        page(
            "<table>"
            + "".join(
                f"<tr><td><a href=/{n}>Cup {n}</a><td class=price>${n}.00<td>{CART}"
                for n in range(5, 11)
            )
            + "</table>",
            "Cups",
        ),
        NO_ROW,
    ),
    "short-plain-list/products/cups": (
        page(
            "".join(
                f"<div class=r><a href=/{n}>Cup {n}</a><p class=price>${n}.00</p>{CART}</div>"
                for n in (5, 6, 7)
            ),
            "Cups",
        ),
        NO_ROW,
    ),
    "news/news/tea-prices-1234567": (
        page('<p data-id="1234567">Tea rose to $4.50.</p>', "Tea prices rise"),
        NO_ROW,
    ),
    "guide": (
        page(
            declaring(type="Article", headline="The best teas")
            + "".join(
                f"<h2>Tea {n}</h2><p>Good.</p><p class=price>${n}.00</p>"
                f"<a href=//x.test/{n}>Buy now</a>"
                for n in (5, 6, 7)
            ),
            "The best teas",
        ),
        NO_ROW,
    ),
    "delivery": (page("<p>Standard: $4.00</p><p>Express: $9.00</p>", "Delivery"), NO_ROW),
}
