"""Values that only a framework's data has are read by the names of its members."""

import json
from html import escape

import pytest

from tests.embedded.frameworks import astro, element, flight, nuxt, row, text_row
from tests.learn.fields.sites import BASE
from tests.learn.fields.test_present_day import NAMES, column, shop, url

SOLD_OUT = 2


def tea(n):
    facts = [{"name": "Leaf", "value": "Green"}, {"name": "Origin", "value": f"Land {NAMES[n]}"}]
    price = {} if n == SOLD_OUT else {"price": n + 10.5}
    own = {"title": f'Café "{NAMES[n]}"', "tags": [f"hot {n}", f"mild {n}"], **price}
    return own | {"facts": facts[:: -1 if n % 2 else 1]}


def others(n):
    return [{"title": f"Cup {'ABCD'[n]}{k}", "price": 3.5 + k + n} for k in range(1 + n % 2)]


def props(n):
    members = [("related", [{"product": it} for it in others(n)]), ("product", tea(n))]
    return dict(members[:: 1 if n else -1])


def quoted(data):
    return f'"{escape(json.dumps(data))}"'


def app_router(n):
    tiles = [element("$L1", str(k), product=it) for k, it in enumerate(others(n))]
    advert = element("$L1", product={"title": "Pot", "price": 20.5 + n}, compact=True)
    own = element(f"$L{n + 2}", product=f"${n + 10:x}")
    children = [advert, element("ul", children=tiles), own][:: 1 if n else -1]
    page = element("main", children=[None] * n + children)
    stream = row(0, page) + text_row("ff", "Thé\n") + row(f"{n + 10:x}", tea(n))
    return flight(stream, 40 + n)


def tiles_with_attributes(n):
    tiles = "".join(f"<li class=tile data-product={quoted(it)}></li>" for it in others(n))
    parts = [f"<ul>{tiles}</ul>", f"<form class=buy data-product={quoted(tea(n))}></form>"]
    return "".join(parts[:: 1 if n else -1])


PAGES = {
    "next": app_router,
    "nuxt": lambda n: nuxt({"data": props(n)}),
    "string": lambda n: f"<script>window.S = {json.dumps({'s': json.dumps(props(n))})}</script>",
    "inertia": lambda n: f"<div id=app data-page={quoted({'props': props(n)})}></div>",
    "astro": lambda n: f"<astro-island props={quoted(astro(props(n))[1])}></astro-island>",
    "tiles": tiles_with_attributes,
}


@pytest.mark.parametrize("kind", PAGES)
def test_a_value_is_read_by_its_path_and_never_from_a_related_product(store, kind):
    db = shop(store, PAGES[kind], 4)
    example = {"name": 'Café "Sencha"', "price": "10.5", "origin": "Land Sencha"}
    rule = db.learn([{"url": url(0), "tags": ["hot 0", "mild 0"], **example}])
    assert "substring" not in rule.query and set(rule.reads.values()) == {"data"}
    assert column(db, rule, "price") == {0: "10.5", 1: "11.5", SOLD_OUT: None, 3: "13.5"}
    rows = db.query(rule.query, engine="columns").rows()
    assert [(it["name"], it["origin"], it["tags"]) for it in rows] == [
        (tea(n)["title"], f"Land {NAMES[n]}", tea(n)["tags"]) for n in range(4)
    ]


def test_a_key_that_is_named_after_the_page(store):
    def page(n, slug):
        return nuxt({"data": {f"similar-{slug}": others(n), f"product-{slug}": tea(n)}})

    slugs = ["sencha", "matcha", "assam"]
    db = store(**{slug: page(n, slug) for n, slug in enumerate(slugs)})
    rule = db.learn([{"url": f"{BASE}sencha.html", "name": 'Café "Sencha"', "price": "10.5"}])
    rows = db.query(rule.query, engine="columns").rows()
    assert {it["name"]: it["price"] for it in rows} == {
        tea(n)["title"]: price for n, price in enumerate(["10.5", "11.5", None])
    }


def test_text_that_only_the_flight_data_has(store):
    def page(n):
        lines = [element("p", className="note", children="Fresh")] * (n % 2)
        lines.append(element("p", className="maker", children=f"{NAMES[n]} & Sons"))
        return flight(row(0, element("main", children=lines)))

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "maker": "Sencha & Sons"}])
    assert column(db, rule, "maker") == {n: f"{NAMES[n]} & Sons" for n in range(3)}


def test_records_with_json_in_an_attribute(store):
    def page(n):
        data = ({"note": "a,b" * k, "sku": f'T"{n}{k}"'} for k in range(3))
        items = (f"<li data-item={quoted(it)}><b>{NAMES[k]}</b>" for k, it in enumerate(data))
        return f"<ul>{''.join(items)}</ul>"

    db = shop(store, page, 2)
    rule = db.learn([{"url": url(0), "name": "Sencha", "sku": 'T"00"'}], list=True)
    rows = db.query(rule.query, engine="columns").rows()
    assert [it["sku"] for it in rows] == [f'T"{n}{k}"' for n in range(2) for k in range(3)]
    assert len(db.query(rule.locator, variables={"url": url(0)}).rows()) == 6


def cache(things):
    return {f"Product:{it['sku']}": it for it in things}


def queries(things):
    keys = (["product" if it["sku"][0] == "T" else "advert", it["slug"]] for it in things)
    return {
        "queries": [{"queryKey": key, "data": it} for key, it in zip(keys, things, strict=True)]
    }


def graph(things):
    return {"@graph": [{"@type": "Product", **it} for it in things]}


@pytest.mark.parametrize(
    ("shape", "sign"),
    [
        (cache, "h1"),
        (cache, "title"),
        (cache, "slug"),
        (graph, "url"),
        (graph, "h1"),
        (queries, ""),
    ],
)
def test_the_object_that_a_page_is_about_is_told_from_related_ones(store, shape, sign):
    def thing(name, sku, slug, price):
        members = {"name": name, "sku": sku, "slug": slug if sign == "slug" else "tea"}
        address = {"url": f"/{slug}.html"} if sign == "url" else {}
        return members | address | ({"price": price} if price else {})

    def page(n):
        own = thing(NAMES[n], f"T-{n}x", f"tea-{n}", n != SOLD_OUT and n + 10.5)
        cups = [thing(f"Cup {n}{k}", f"C-{n}{k}", f"cup-{k}", 3.5 + k) for k in range(1 + n % 2)]
        data = json.dumps(shape([*cups, own][:: -1 if n == 3 else 1]))
        shown = {"h1": f"<h1>{NAMES[n]}</h1>", "title": f"<title>{NAMES[n]} | Leaf</title>"}
        kind = "ld+json" if shape is graph else "json"
        return f'{shown.get(sign, "")}<script type="application/{kind}">{data}</script>'

    db = store(**{f"tea-{n}": page(n) for n in range(4)})
    rule = db.learn([{"url": f"{BASE}tea-0.html", "code": "T-0x", "price": "10.5"}])
    rows = db.query(rule.query, engine="columns").rows()
    assert rows == db.query(rule.query, engine="saxon").rows()
    prices = {it["code"]: it["price"] for it in rows}
    assert prices == {"T-0x": "10.5", "T-1x": "11.5", "T-2x": None, "T-3x": "13.5"}


def normalized(n, root, key="Product:{}"):
    """A cache whose order says nothing, on a page with no heading."""
    own = {"id": 700 + n, "title": NAMES[n], "tags": [f"hot {n}", f"mild {n}"]}
    cups = [{"id": 90 + k, "title": f"Cup {k}", "tags": ["big", "red"]} for k in range(n % 3)]
    entries = {}
    for it in [*cups, own][:: -1 if n == 2 else 1]:
        maker = {"id": f"b{it['id']}", "name": f"{it['title']} Ltd"}
        entries[key.format(it["id"])] = it | {"maker": {"__ref": f"Brand:{maker['id']}"}}
        entries[f"Brand:{maker['id']}"] = maker
    related = {"related": [{"__ref": key.format(it["id"])} for it in cups]}
    state = entries | {"ROOT_QUERY": related | root(key.format(own["id"]))}
    return f"<script>window.__APOLLO_STATE__ = {json.dumps(state)}</script>"


@pytest.mark.parametrize(
    ("root", "key", "taught"),
    [
        (lambda key: {"product": {"__ref": key}}, "Product:{}", 0),
        (lambda key: {f'product({{"id":"{key}"}})': {"__ref": key}}, "Product:{}", 2),
        (lambda key: {"search": {"items": [{"__ref": key}]}}, 'Product:{{"id":{}}}', 1),
        (lambda key: {"product": {"type": "id", "id": key}}, "Product:{}", 1),
    ],
)
def test_a_cache_is_read_through_the_references_of_its_root(store, root, key, taught):
    def row(n):
        return {"name": NAMES[n], "brand": f"{NAMES[n]} Ltd", "tags": [f"hot {n}", f"mild {n}"]}

    db = shop(store, lambda n: normalized(n, root, key), 4)
    rule = db.learn([{"url": url(taught), **row(taught)}])
    for name in row(0):
        assert column(db, rule, name) == {n: row(n)[name] for n in range(4)}


def test_a_cache_that_does_not_say_which_entry_is_meant_gives_a_gap(store):
    db = shop(store, lambda n: normalized(n, lambda key: {}), 4)
    rule = db.learn([{"url": url(0), "name": NAMES[0]}])
    assert column(db, rule, "name") == {0: NAMES[0], 3: NAMES[3]}
