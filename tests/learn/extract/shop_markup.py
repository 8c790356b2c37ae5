"""Untidy markup of the kinds that real shops have."""

from decimal import Decimal

from tests.learn.extract.pages import CART, declaring, offer, page, tiles
from tests.learn.extract.shop_habits import NO_ROW, PRICE, numbered, shop

PRODUCT = 'itemscope itemtype="https://schema.org/Product"'
OFFER = 'itemprop="offers" itemscope itemtype="https://schema.org/Offer"'


def tagged(text, price, lang="en", **wanted):
    return shop(f'<p class="price">{text}</p>{CART}', price, lang, **wanted)


def branded(markup, brand):
    return shop(f"{PRICE}{markup}{CART}", "12.5", name="Uji Leaf sencha", brand=brand)


CASES = {
    # Amounts of many countries
    "rupiah": tagged("Rp125.000", "125000", "id"),
    "dong": tagged("125.000₫", "125000", "vi"),
    "dong-in-english": tagged("125.000đ", "125000"),
    "kroner": tagged("Kr. 1.299", "1299", "da"),
    "kroner-in-english": tagged("1.299 kr", "1299"),
    "lira": tagged("1.299 TL", "1299", ""),
    "pesos": tagged("$ 24.990", "24990", "es"),
    "shekels": tagged("1,299 ש&quot;ח", "1299", "he"),
    "riyals": tagged("1,299 ريال", "1299", "ar"),
    "dirhams": tagged("1 299,00 Dhs", "1299", "fr"),
    "tunisian": tagged("129,500 DT", "129.5", "fr"),
    "kuwaiti": tagged("KD 12.500", "12.5"),
    "taka": tagged("Tk 1,299", "1299"),
    "rupee-sign": tagged("₨ 1,299", "1299"),
    "rupees-and-dash": tagged("Rs. 1,299/-", "1299"),
    "soles": tagged("S/. 129.90", "129.9", "es"),
    "guaranies": tagged("Gs. 129.000", "129000", "es"),
    "lei": tagged("1.299<sup>99</sup> LEI", "1299.99", "ro"),
    "drams": tagged("12 500 դր.", "12500", "hy"),
    "taiwan": tagged("NT1,299", "1299", "zh-TW"),
    "euro-for-comma": tagged("12€50", "12.5", "fr"),
    "crowns": tagged("1 299,- Kč", "1299", "cs"),
    "thin-space": tagged("1\u202f299,00\xa0€", "1299", "fr"),
    "roubles-by-style": tagged("12 990 <i class=rub>a</i>", "12990", "ru"),
    "unknown-sign": tagged("125 000 сўм", "125000", "uz"),
    "unknown-sign-first": tagged("Q199.00", "199", "es"),
    "label-and-no-sign": shop(f"<p>Цена: 1299</p>{CART}", "1299", "ru"),
    "no-price-in-its-box": shop(
        f"<p class=price>500 g</p><p class=price>Stock: 120</p><p>SKU: T-100</p>{CART}"
    ),
    "four-decimals": shop(offer("12.5000") + CART, "12.5"),
    "declared-grouped": shop(f"{offer('1,299')}<p>€1,299</p>", "1299"),
    "declared-grouped-unseen": shop(offer("1,299.00"), "1299"),
    "word-like-sign": shop(f"<p>Le 12 mars</p><p>AMD 5600</p><p>SKU: T-100</p>{CART}"),
    # Amounts in pieces
    "pieces-and-no-sign": tagged("69.<sup>99</sup>", "69.99"),
    "pieces-and-no-mark": tagged("69<small>99 €</small>", "69.99"),
    "pieces-of-mark": tagged("<i>€</i><i>69</i><i>.</i><i>99</i><i>*</i><i>each</i>", "69.99"),
    "pieces-among-words": tagged(
        "<i>ab</i> <i>69,</i><sup>99</sup> <i>€</i> <i>inkl. MwSt.</i> <a>Versand</a>", "69.99"
    ),
    "pieces-after-former": tagged("<s>$89<sup>99</sup></s> $69<sup>99</sup>", "69.99"),
    "pieces-of-thousands": tagged("<span>12</span> <span>990</span> ₽", "12990"),
    "pieces-within-label": tagged("最低價$<span>99</span>元起/包", "99", "zh-TW"),
    "pieces-around-copy": tagged("<i>1,679</i><i hidden>1679</i><i>₪</i>", "1679", currency="ILS"),
    "percentage-and-no-cents": tagged("<b>$69</b><i>20</i><i>%</i>", "69"),
    "count-and-no-cents": tagged("<b>1990 ₽</b><i>12 отзывов</i>", "1990"),
    "sign-and-no-amount": shop(f"<p>Price: <b>$</b><br>72 in stock</p><p>SKU: T-100</p>{CART}"),
    # Which amount
    "sentence": shop(f"<p>Open an account today and pay <b>$9.00</b></p><p>$39.00</p>{CART}", "39"),
    "sentence-and-declared": shop(
        f"{offer(49)}<p>Open an account today and pay <b>€39.00</b></p>{CART}", "49"
    ),
    "stale-by-the-title": shop(f"{offer(49)}<p>alkaen 39,00 €</p>{CART}", "39"),
    "extra-to-tick": shop(
        f"{offer(49)}<label><input type=checkbox> Tin <b class=price>€19.00</b></label>{CART}", "49"
    ),
    "declared-and-shown-far-off": shop(
        f"{offer(49)}<p>€39.00</p>{'<p>Green</p>' * 300}<p>€49.00</p>{CART}", "49"
    ),
    "instalment-apart": shop(f"<p>R$ 69,99</p><p>ou <b>2x</b> <b>R$ 35,00</b></p>{CART}", "69.99"),
    "unknown-charge": shop(f"<p>Bidalketa <b>9,90 €</b></p><p>69,99 €</p>{CART}", "69.99"),
    "on-a-condition": shop(
        f"<p>Цена: <b>70 руб.</b></p><p>Цена для друзей: <b>65 руб.</b></p>{CART}", "70"
    ),
    "from-for": tagged("van € 89,99 voor € 69,99", "69.99"),
    "in-two-currencies": tagged("69,99 лв.</p><p class=price>35,79 €", "69.99"),
    "plus-tax": tagged("£69.99</p><p class=price>(£58.33 + VAT)", "69.99"),
    "original-alone": shop(f"<p class=original-price>$69.99</p>{CART}", "69.99"),
    "original-and-lower": shop(
        f"<p class=original-price>$89</p>{'<p>Sale</p>' * 4}<p class=price>$69</p>{CART}", "69"
    ),
    "table-of-quantities": shop(
        "<div><table><tr><th>Qty<th>Price"
        + "".join(f"<tr><td>{100 - n}+<td>${n}.00" for n in (69, 65, 60))
        + f"</table></div>{CART}",
        "69",
    ),
    "tiles-of-links": shop(
        "<p>Sold out</p><p>SKU: T-100</p>"
        + "".join(
            f"<div class=c><a href=/{n}>Cup</a><div><div><div><b class=price>${n}.00</b>"
            + "</div>" * 4
            for n in (5, 6)
        )
    ),
    "tiers": shop(
        "<ul>"
        + "".join(f"<li><b>Price:</b> <i class=price>${n}.00</i></li>" for n in (9, 8, 7))
        + f"</ul>{CART}",
        "9",
    ),
    "confirmed-by-script": shop(
        f"<p>$20.00</p><p>Fresh</p><p>Green</p><p>Mild</p><p>$25.00</p>{CART}"
        "<script>track('view', {price: 25})</script>",
        "25",
    ),
    "only-in-script": shop(f"{CART}<script>var productPrice = '12.50';</script>", "12.5"),
    "several-in-script": (
        page(f"<p>SKU: T-100</p>{CART}<script>a = [{{price: 1.50}}, {{price: 2.50}}]</script>"),
        {"price": None},
    ),
    # Declared data
    "crumbs-within-thing": (
        f"<title>Sencha tea</title><body {PRODUCT}><a href=/ itemprop=name>Home</a>"
        f"<h1 itemprop=name>Sencha tea</h1><i {OFFER}><meta itemprop=price content=12.50></i>",
        {"name": "Sencha tea", "price": Decimal("12.5")},
    ),
    "other-name-own-address": shop(
        offer(5, "Grüntee", sku="T-1", url="/tea") + CART, "5", sku="T-1"
    ),
    "other-name-id-in-address/p/T-100": shop(offer(5, "Grüntee", sku="T-100"), "5", sku="T-100"),
    "other-name-unopposed": shop(offer(5, "Grüntee", sku="T-1") + CART, "5", sku="T-1"),
    "rating-declared-apart": shop(
        declaring(type="Product", name="Sencha tea") + offer(5, "Sencha tea 100 g", sku="T-1"),
        "5",
        sku="T-1",
    ),
    "address-as-sku": shop(offer(5, sku="https://a.test/t", productID="T-1"), "5", sku="T-1"),
    "used-first": shop(
        offer(0, offers=[{"price": 3, "itemCondition": "UsedCondition"}, {"price": 5}]), "5"
    ),
    "state-on-sale": shop(
        f'<script>p = {{name: "Sencha tea", price: "9.00", salePrice: "5.00"}}</script>{CART}', "5"
    ),
    "old-vocabulary": shop(
        '<div itemscope itemtype="http://data-vocabulary.org/Product"><i itemprop=name>Sencha tea'
        "</i><meta itemprop=identifier content=sku:T-1><i itemprop=offerDetails itemscope "
        'itemtype="http://data-vocabulary.org/Offer"><meta itemprop=price content=5></i></div>',
        "5",
        sku="T-1",
    ),
    "within-another-thing": shop(
        declaring(
            type="Store",
            makesOffer={"type": "Offer", "name": "Sencha tea", "price": 5, "sku": "T-1"},
        ),
        "5",
        sku="T-1",
    ),
    "tile-named-like-its-list": (
        page(
            "".join(
                f"<div {PRODUCT}><b itemprop=name>Cups{f' no. {n}' * bool(n)}</b>"
                f"<i {OFFER}><i itemprop=price>{n + 5}.00</i> €</i></div>"
                for n in range(8)
            ),
            "Cups",
        ),
        NO_ROW,
    ),
    # Ids
    "spelled-as-shown": numbered("<i itemprop=sku content=4667999>466/7999</i>", "466/7999"),
    "two-labels": numbered("<p>Varenummer (SKU): <b>T-100</b></p>", "T-100"),
    "filled-label": numbered("<p>Référence du produit : T-100</p>", "T-100"),
    "number-sign": numbered("<p>Stock #T-100</p>", "T-100"),
    "number-sign-apart": numbered("<p>Product #: <b>T-100</b></p>", "T-100"),
    "bracketed-label": numbered("<p>【商品番号】T-100</p>", "T-100"),
    "our-label": numbered("<p>Unsere Art.-Nr.: T-100</p>", "T-100"),
    "after-a-model": numbered("<p>Model # XY99 Item # T-100</p>", "T-100"),
    "before-capitals": numbered("<p>SKU: T-100 IN STOCK</p>", "T-100"),
    "ending-prose": numbered(f"<p>{'Green tea. ' * 20}Product code: T-100</p>", "T-100"),
    "below-its-label": numbered("<table><tr><th>SKU<th>Size<tr><td>T-100<td>M</table>", "T-100"),
    "vague-label": numbered("<p>Part number: T-100</p>", "T-100"),
    "vague-and-clear": numbered("<p>Part number: X-900</p><p>SKU: T-100</p>", "T-100"),
    "street": numbered("<p>No. 123 Leaf Street</p>", None),
    "french": numbered("<p>UGS : <b>T-100</b></p>", "T-100"),
    "capitals": numbered("<p>Product code: <b>PHLR</b></p>", "PHLR"),
    "loose-meta": numbered('<meta itemprop="sku" content="T-100">', "T-100"),
    "attribute": numbered('<div data-product-sku="T-100"></div>', "T-100"),
    "tiles-attribute": numbered(tiles(1, "<b data-sku=W-200></b>"), None),
    "script": numbered("<script>track(['sku', 'T-100'])</script>", "T-100"),
    "script-of-several": numbered("<script>a = [{sku: 'W-1'}, {sku: 'W-2'}]</script>", None),
    "script-and-shown": numbered(
        "<p>Zenbakia: T-100</p><script>a = [{sku: 'W-200'}, {sku: 'T-100'}]</script>", "T-100"
    ),
    "script-code": numbered("<script>a = {sku: item.sku, b: 1}; sku = e[0]</script>", None),
    "slug/sencha-tea-ve22g013-k11.html": numbered("<p>VE22G013-K11</p>", "VE22G013-K11"),
    "slug-and-script/sencha-MK6IK1N4.html": numbered("<script>v('MK6IK1N4')</script>", "MK6IK1N4"),
    "slug-of-size/sencha-1000ml": numbered("<p>1000ml</p>", None),
    "slug-of-year/sencha-2020": numbered("<p>2020</p>", None),
    "field/show.php?product=7252": numbered("<input type=hidden name=product value=7252>", "7252"),
    "short/144-sencha.html": numbered("<input type=hidden name=a value=144>", "144"),
    "id-and-no-price/sencha/T755030.html": shop("<p>Item # <b>T755030</b></p>", sku="T755030"),
    # Brands
    "brand-link": branded('<a href="/brands/uji-leaf">Uji Leaf</a>', "Uji Leaf"),
    "brand-in-script": branded("<script>t({brand: 'Uji Leaf'})</script>", "Uji Leaf"),
    "brand-as-colour": branded('<p class="text-sm text-brand">New season</p>', None),
    "brand-with-shop": branded("<p>Brand: The Tea Shop</p>", "The Tea Shop"),
    "brand-of-digits": branded('<p class="manufacturer">0887942877477</p>', None),
    # What marks a page, and whether it sells
    "button-of-any-element": shop(
        '<p>12,50 €</p><div class="js-add-to-cart">Saskian</div>', "12.5", availability="InStock"
    ),
    "link-to-buy": shop('<p>12,50 €</p><a href="?add-to-cart=7">Saskian</a>', "12.5"),
    "disabled-control": shop(
        f"{PRICE}<input type=submit name=add-to-cart disabled>", "12.5", availability=None
    ),
    "filter-of-a-list": (page(f"<p>Stock: Show out of stock</p>{CART}", "Cups"), NO_ROW),
    "advert-for-a-job": (
        page(f"{'<p>Bake.</p>' * 80}<p>£25,000</p><p>Reference: P998653</p>", "Baker"),
        NO_ROW,
    ),
}
