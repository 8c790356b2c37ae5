"""Shops as they are built today: hashed classes, embedded data, sales, tiles and lazy pictures."""

import json

import pytest

from pagebase.errors import ChecksFailedError
from pagebase.learn.fields import Mark
from tests.learn.fields.sites import BASE

NAMES = ["Sencha", "Matcha Uji", "Assam Gold", "Earl Grey", "Oolong", "Rooibos", "Chai", "Puer"]
ABOUT = "<main><h1>About us</h1><p>We sell tea.</p></main>"


def url(n):
    return f"{BASE}p{n}.html"


def shop(store, page, count=6, **others):
    return store(**{f"p{n}": page(n) for n in range(count)}, **others)


def column(db, rule, name):
    """By each row's page number. Both engines must agree."""
    rows = db.query(rule.query, engine="columns").rows()
    assert rows == db.query(rule.query, engine="saxon").rows()
    return {int(row["url"].removeprefix(f"{BASE}p")[:-5]): row[name] for row in rows}


def product(n, price, after=""):
    return (
        f"<main><div class=product><h1>{NAMES[n]}</h1>{price}<p>Good tea.</p></div>{after}</main>"
    )


def script(data, attributes='type="application/ld+json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    "chance",
    [
        '<div class="nav--f49f1">Menu</div>',
        '<div class="col-49" id="box-49">Menu</div>',
        '<svg><path d="M 49 12 L 3 49z"/></svg>',
        '<img src="/img/banner-49.jpg"><a href="/c/49">Teas</a>',
        "<script>window.chunk = {size: 49}; load(49)</script>",
        "<p>49 shops</p>",
    ],
)
def test_digits_that_are_there_by_chance_are_not_the_price(store, chance):
    db = shop(store, lambda n: chance + product(n, f"<p class=price>£{49 + n}.00</p>"), 3)
    rule = db.learn([{"url": url(0), "price": "49"}])
    assert column(db, rule, "price") == {0: "49.00", 1: "50.00", 2: "51.00"}


def test_a_value_is_not_cut_out_of_a_hash(store):
    db = shop(store, lambda n: '<div class="nav--f49f1"></div>' + product(n, ""), 2)
    assert list(db.learn([{"url": url(0), "name": "Sencha", "price": "49"}]).unlearned) == ["price"]


def test_a_word_in_a_class_is_still_a_value(store):
    words = ["Three", "One", "Five"]
    db = shop(store, lambda n: product(n, f'<p class="star-rating {words[n]}"></p>'), 3)
    rule = db.learn([{"url": url(0), "stars": "Three"}])
    assert list(column(db, rule, "stars").values()) == words


def test_a_value_in_a_script_is_read_by_its_path(store):
    def page(n):
        members = [
            ("related", [{"title": "Cup", "price": 3.5}]),
            ("product", {"title": f'Café "{NAMES[n]}"', "price": n + 10.5}),
        ]
        data = {"props": {"pageProps": dict(members[:: 1 if n else -1])}}
        return "<div id=__next></div>" + script(data, 'id=__NEXT_DATA__ type="application/json"')

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "name": 'Café "Sencha"', "price": "10.5"}])
    assert 'pb:state($page)[@name = "__NEXT_DATA__"]/props/pageProps/product/price' in rule.query
    assert column(db, rule, "price") == {0: "10.5", 1: "11.5", 2: "12.5"}
    assert column(db, rule, "name")[1] == 'Café "Matcha Uji"'
    assert rule.reads == {"name": "data", "price": "data"}


def test_members_with_generated_keys_and_named_items(store):
    def page(n):
        facts = [
            {"name": "Leaf", "value": "Green"},
            {"name": "Origin", "value": f"Land {NAMES[n]}"},
        ]
        cache = {f"Product:{n}771": {"code": f"T-{n}00x", "facts": facts[:: -1 if n % 2 else 1]}}
        return f"<h1>{NAMES[n]}</h1><script>window.CACHE = {json.dumps(cache)}</script>"

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "code": "T-000x", "origin": "Land Sencha"}])
    assert column(db, rule, "code") == {n: f"T-{n}00x" for n in range(3)}
    assert column(db, rule, "origin") == {n: f"Land {NAMES[n]}" for n in range(3)}


def test_a_list_of_records_in_a_script(store):
    def page(n):
        teas = [{"title": name, "stock": 100 * n + k + 20} for k, name in enumerate(NAMES[:3])]
        return script({"props": {"teas": teas}}, 'id=__NEXT_DATA__ type="application/json"')

    db = shop(store, page, 2)
    rule = db.learn([{"url": url(0), "name": "Sencha", "stock": "20"}], list=True)
    rows = db.query(rule.query).rows()
    assert [row["stock"] for row in rows] == ["20", "21", "22", "120", "121", "122"]
    assert db.query(rule.locator, variables={"url": url(0)}).rows() == []


def test_a_declared_list_is_read_where_there_is_one_and_the_shown_one_elsewhere(store):
    def lines(n):
        return [f"{n + 1} cups of {name}, sifted" for name in NAMES[: n + 2]]

    def page(n):
        declared = {"@type": "Recipe", "name": NAMES[n], "recipeIngredient": lines(n)}
        shown = "".join(f"<li>{line}" for line in lines(n))
        body = f"<h1>{NAMES[n]}</h1><ul class=needs>{shown}</ul><ul><li>Home<li>Help</ul>"
        return script(declared) * (n != 2) + body

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "needs": lines(0)}])
    assert column(db, rule, "needs") == {n: lines(n) for n in range(4)}


def test_the_shown_price_is_preferred_to_a_stale_one(store):
    def page(n):
        declared = {"@type": "Product", "name": NAMES[n], "offers": {"price": "10.50"}}
        return script(declared) + product(n, f"<p class=price>${10 + n}.50</p>" * (n != 2))

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "10.50"}])
    assert column(db, rule, "price") == {0: "10.50", 1: "11.50", 2: None, 3: "13.50"}


TILES = {
    "related": "<section class=related>{}</section>",
    "unnamed": "<div class=x1>{}</div>",
    "aside": "<aside>{}</aside>",
}


@pytest.mark.parametrize(
    ("box", "where"),
    [
        *((TILES["unnamed"], where) for where in ("everywhere", "if sold out", "later")),
        (TILES["related"], "if sold out"),
        (TILES["aside"], "later"),
    ],
)
@pytest.mark.parametrize("frame", [product, lambda n, p, t: f"<h1>{NAMES[n]}</h1>{p}{t}"])
def test_a_sold_out_page_does_not_take_a_tiles_price(store, box, where, frame):
    def page(n):
        tiles = "".join(
            f"<div class=it><a href=p{k}.html>{NAMES[k]}</a><p class=price>${k + 20}.99</p></div>"
            for k in (n + 1, n + 2)
        )
        price = "<p class=gone>Sold out</p>" if n == 4 else f"<p class=price>${n + 20}.99</p>"
        return frame(n, price, box.format(tiles) * (n == 4 or where != "if sold out"))

    db = shop(store, page, 4 if where == "later" else 5)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "$20.99"}])
    store(p4=page(4))
    assert column(db, rule, "price") == {n: f"${n + 20}.99" for n in range(4)} | {4: None}


@pytest.mark.parametrize("stored", [3, 4], ids=["later", "at once"])
@pytest.mark.parametrize("frame", ["{}", "<main class=product>{}</main>"])
def test_plain_tiles_that_only_a_sold_out_page_has(store, stored, frame):
    def page(n):
        tiles = "".join(f"<div><h4>Cup {k}</h4><p class=price>${k}.10</p></div>" for k in (7, 8))
        price = tiles if n == 3 else f"<p class=price>${n}5.00</p>"
        return frame.format(f"<h1>{NAMES[n]}</h1>{price}")

    db = shop(store, page, stored)
    rule = db.learn([{"url": url(1), "name": NAMES[1], "price": "$15.00"}])
    store(p3=page(3))
    assert column(db, rule, "price") == {0: "$05.00", 1: "$15.00", 2: "$25.00", 3: None}


SALES = [
    "<del>$40.99</del> <span class=amount>$20.99</span>",
    "<ins>$20.99</ins> <s>$40.99</s>",
    "Was <strike>$40.99</strike> Now $20.99",
    "Was $40.99, now $20.99",
    "<span class='amount price--old'>$40.99</span> <span class=amount>$20.99</span>",
    "<span style='text-decoration: line-through'>$40.99</span><b>$20.99</b> <i>-49%</i>",
    "<span class=compare-at>$40.99</span> $20.99 <em>Save $20.00</em>",
    "<del><span class=amount>$40.99</span></del><span class=screen-reader-text>It was $40.99."
    "</span><ins><span class=amount>$20.99</span></ins>",
]


@pytest.mark.parametrize("usual", ["$1{}.50", "<span class=amount>$1{}.50</span>"])
@pytest.mark.parametrize("typed", ["$10.50", "10.50"])
def test_sale_pages_that_come_later_give_the_current_price(store, usual, typed):
    db = shop(store, lambda n: product(n, f"<p class=price>{usual.format(n)}</p>"), 3)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": typed}])
    store(**{f"p1{n}": product(n, f"<p class=price>{sale}</p>") for n, sale in enumerate(SALES)})
    store(p20=product(0, "<p class=price>Sold out</p>"))
    store(p21=product(0, "<p class=price><span class=a>$40.99</span> <span>$20.99</span></p>"))
    prices = column(db, rule, "price")
    assert {prices[10 + n] for n in range(len(SALES))} == {typed.replace("10.50", "20.99")}
    assert prices[20] is prices[21] is None


def test_a_sale_page_teaches_both_prices(store):
    def page(n):
        sale = f"<del>$4{n}.00</del> <ins>$2{n}.00</ins>"
        return product(n, f"<p class=price>{f'$3{n}.00' if n == 1 else sale}</p>")

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "price": "$20.00", "before": "$40.00"}])
    assert column(db, rule, "price") == {0: "$20.00", 1: "$31.00", 2: "$22.00"}
    assert column(db, rule, "before") == {0: "$40.00", 1: None, 2: "$42.00"}


PICTURES = {
    "relative": '<img class=photo src="i/{0}.jpg">',
    "lazy": '<img class=photo onload="f()" src="data:image/gif;base64,R0" data-src="/i/{0}.jpg">',
    "srcset": '<img class=photo src="/s/{0}.jpg" srcset="/s/{0}.jpg 300w, /i/{0}.jpg 900w">',
    "picture": '<picture><source srcset="//shop.test/i/{0}.jpg"><img src="/s/{0}.jpg"></picture>',
}
BODY = "/html[1]/body[1]/main[1]/div[1]"


@pytest.mark.parametrize("form", PICTURES.values(), ids=PICTURES)
def test_pictures_and_links_are_absolute(store, form):
    db = shop(store, lambda n: product(n, f"<a class=more href='m/{n}'>{form.format(n)}</a>"), 3)
    picture = f"{BODY}/a[1]/{'picture[1]/' * ('<picture' in form)}img[1]"
    for image, link in [
        (f"{BASE}i/0.jpg", f"{BASE}m/0"),
        ("/s/0.jpg" if "/s/" in form else "i/0.jpg", "m/0"),
        (Mark("", picture), Mark("", picture, "link")),
    ]:
        rule = db.learn([{"url": url(0), "image": image, "link": link}])
        assert rule.reads == {"image": "image", "link": "link"}
        assert column(db, rule, "image") == {n: f"{BASE}i/{n}.jpg" for n in range(3)}
        assert column(db, rule, "link") == {n: f"{BASE}m/{n}" for n in range(3)}


def test_a_correction_keeps_the_attribute_and_gives_a_general_rule(store):
    def page(n):
        badge = "<img class=badge src=/new.png alt=New>" * (n in (2, 4))
        return product(n, f'<div>{badge}<img src="/i/{n}.jpg" alt="{NAMES[n]} tin"></div>')

    db = shop(store, page, about=ABOUT)
    first, fixed = (f"{BODY}/div[1]/img[{place}]" for place in (1, 2))
    for reads, expected in [("image", f"{BASE}i/4.jpg"), ("@alt", "Oolong tin")]:
        rule = db.learn(
            [
                {"url": url(0), "name": "Sencha", "shown": Mark("", first, reads)},
                {"url": url(2), "shown": Mark("", fixed)},
            ]
        )
        assert "@alt =" not in rule.query
        shown = column(db, rule, "shown")
        assert (sorted(shown), shown[4], rule.reads["shown"]) == ([*range(6)], expected, reads)


@pytest.mark.parametrize("others", [{}, {"about": ABOUT}], ids=["alone", "with others"])
@pytest.mark.parametrize("frame", [product, lambda n, price: f"<h1>{NAMES[n]}</h1>{price}"])
def test_a_redesigned_price_loses_no_row_and_the_check_names_it(store, others, frame):
    db = shop(store, lambda n: frame(n, f"<div class=buy><p class=price>${n}.50</div>"), **others)
    db.view_save("teas", db.learn([{"url": url(0), "name": "Sencha", "price": "$0.50"}]).query)
    assert not db.view_run("teas").problems
    shop(store, lambda n: frame(n, f"<section><b class=cost>{n}.50 USD</b></section>"))
    with pytest.raises(ChecksFailedError) as failed:
        db.view_run("teas")
    assert [(each.kind, each.column) for each in failed.value.run.problems] == [("fill", "price")]


def test_a_page_whose_places_disagree_is_worth_an_example(store):
    def page(n):
        brand = "Other" if n == 2 else f"Maker {NAMES[n]}"
        declared = {"@type": "Product", "name": NAMES[n], "brand": brand}
        return script(declared) + product(n, f"<p class=brand>Maker {NAMES[n]}</p>")

    rule = shop(store, page, 4).learn([{"url": url(0), "name": "Sencha", "brand": "Maker Sencha"}])
    [(page, reason)] = rule.suggestions
    assert page == url(2)
    assert "'Other'" in reason
    assert 0.5 < rule.confidence["brand"] < rule.confidence["name"] < 1
    assert "Other" in rule._repr_html_()


def test_a_value_is_followed_into_other_words(store):
    def page(n):
        maker = ["Acme", "Leaf and Co", "Birch", "Dune"][n]
        line = f"Visit the {maker} Store" if n % 2 else f"Brand: {maker}"
        return f"<h1>{f'{maker} ' * (n == 1)}{NAMES[n]}</h1><a id=byline>{line}</a>"

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "brand": "Acme"}])
    assert list(column(db, rule, "brand").values()) == ["Acme", "Leaf and Co", "Birch", "Dune"]


def test_a_declared_price_of_zero_is_none(store):
    def page(n):
        return script({"@type": "Product", "name": NAMES[n], "offers": {"price": 25 * (2 - n)}})

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "50"}])
    assert column(db, rule, "price") == {0: "50", 1: "25", 2: None}


def test_raised_cents_are_found_as_a_spreadsheet_has_them(store):
    db = shop(store, lambda n: product(n, f"<p class=price>${n + 11}<sup>9{n}</sup></p>"), 2)
    rule = db.learn([{"url": url(0), "price": 11.9}], typed=True)
    assert [str(price) for price in column(db, rule, "price").values()] == ["11.9", "12.91"]


def test_a_rule_for_only_a_price_keeps_its_rows_too(store):
    db = shop(store, lambda n: product(n, f"<p class=price>${n}.50</p>"), 3, about=ABOUT)
    rule = db.learn([{"url": url(0), "price": "$0.50"}])
    shop(store, lambda n: product(n, f"<b>{n}.50 USD</b>"), 3)
    assert column(db, rule, "price") == dict.fromkeys(range(3))
