"""Lists of lines, of pictures, in JSON and in scripts, with their keys, on both engines."""

import json

import pytest

from tests.learn.records.pages import TEAS, cards, each, framed

PRODUCTS = [
    {
        "id": 100 + n,
        "name": tea,
        "url": f"/tea/{n}",
        "price": {"amount": n + 0.5, "currency": "EUR"},
        "note": "new" if n == 1 else None,
        "variants": [{"size": size, "grams": 50 * size + n} for size in range(5)],
    }
    for n, tea in enumerate(TEAS)
]
FACETS = [{"name": f"Kind {n}", "count": n, "url": f"/?kind={n}"} for n in range(60)]
PROSE = each(lambda n, tea: f"<p>{f'Much can be said about {tea}, and it has been. ' * 9}</p>", 8)


def on_both_engines(site, name=""):
    rows = site.rows(name)
    assert site.db.query(site.records(name).query, engine="saxon").rows() == rows
    assert site.records(name).region.count == len(rows)
    return site.values(name)


def put_json(site, name, value):
    file = site.file.with_suffix(".json")
    file.write_text(json.dumps(value))
    site.db.add(file, url=site.base + name)


LINES = {
    "plain": (lambda n, tea: f"{tea} from the hills<br>\n", ("Matcha Uji from the hills",)),
    "parted by a dash": (lambda n, tea: f"{tea} - ${n}.50<br>", ("Matcha Uji", "$1.50")),
    "one lacks a part": (
        lambda n, tea: f"{tea} | Hill {n}{' | sold out' * (n != 1)}<br>",
        ("Matcha Uji", "Hill 1", None),
    ),
    "text before a link": (
        lambda n, tea: f'2024-03-0{n + 1}: <a href="/{n}">{tea}</a><br>',
        ("2024-03-02", "Matcha Uji", "/1"),
    ),
    "some in bold": (
        lambda n, tea: f"{f'<b>{tea}</b>' if n % 3 == 1 else tea}, ${n}.50<br>",
        ("Matcha Uji", "$1.50"),
    ),
    "ending in a price": (lambda n, tea: f"{tea} ... ${n}.50<br>", ("Matcha Uji", "$1.50")),
    "labelled": (lambda n, tea: f"Tea: {tea}, Tins: {n}<br>", ("Matcha Uji", "1")),
    "blocks between empty lines": (
        lambda n, tea: f"{tea} House<br>\n{n} High Street<br>\nTel. 555 010{n}<br>\n<br>\n",
        ("Matcha Uji House", "1 High Street", "Tel. 555 0101"),
    ),
}


@pytest.mark.parametrize("form", LINES)
def test_lines_are_records(site, form):
    line, second = LINES[form]
    site.put("", framed(f"<h1>Teas</h1><p>All that we have.</p><p>{each(line)}</p>"))
    values = on_both_engines(site)
    assert (len(values), values[1]) == (6, second)


@pytest.mark.parametrize(
    "picture",
    [
        '<img srcset="s{0}.jpg 200w, {0}.jpg 800w">',
        '<picture><source srcset="{0}.jpg"><img src="s{0}.jpg"></picture>',
        '<img src="data:image/gif;base64,R0" data-lazy="/{0}.jpg">',
        '<img src="blank.gif"><noscript><img src="{0}.jpg"></noscript>',
        '<amp-img src="{0}.jpg"></amp-img>',
    ],
)
def test_pictures(site, picture):
    site.put("", framed(each(lambda n, tea: f"<li>{picture.format(n)}<h3>{tea}</h3></li>")))
    assert on_both_engines(site) == [(f"/{n}.jpg", tea) for n, tea in enumerate(TEAS)]


@pytest.mark.parametrize(
    "results",
    [PRODUCTS, {str(it["id"]): it for it in PRODUCTS}],
    ids=["an array", "an object by ids"],
)
def test_json_beside_longer_lists(site, results):
    put_json(site, "", {"data": {"facets": FACETS, "results": results, "total": 6}})
    values = on_both_engines(site)
    assert values[0][:6] == ("100", "Sencha", "/tea/0", "0.5", "EUR", ["0", "1", "2", "3", "4"])
    assert [row["note"] for row in site.rows("")] == [None, "new", *[None] * 4]
    assert site.records("").key == ("id",)


def test_other_json_gives_no_rows(site):
    put_json(site, "1", {"results": PRODUCTS[:3]})
    put_json(site, "2", {"results": PRODUCTS[3:]})
    put_json(site, "other", {"related": {"results": PRODUCTS}})
    assert [row["name"] for row in site.rows("1")] == TEAS


SCRIPTS = {
    "a JSON script": '<script id="__NEXT_DATA__" type="application/json">{}</script>'.format(
        json.dumps({"props": {"menu": FACETS, "teas": PRODUCTS}})
    ),
    "a variable": f"<script>window.teas = {json.dumps(PRODUCTS)};</script>",
    "a cache by type": "<script>window.cache = {}</script>".format(
        json.dumps(
            {f"Tea:{it['id']}": {"__typename": "Tea", **it} for it in PRODUCTS}
            | {f"Shop:{n}": {"__typename": "Shop", "name": f"No. {n}"} for n in range(9)}
        )
    ),
    "JSON-LD": '<script type="application/ld+json">{}</script>'.format(
        json.dumps(
            {
                "@context": "https://schema.org",
                "@type": "ItemList",
                "itemListElement": [
                    {"@type": "ListItem", "position": n, "name": tea, "url": f"/tea/{n}"}
                    for n, tea in enumerate(TEAS)
                ],
            }
        )
    ),
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_list_in_a_script(site, script):
    site.put("", framed(f'<div id="app"></div>{SCRIPTS[script]}'))
    assert len(on_both_engines(site)) == 6
    rows = site.rows("")
    assert [row["name"] for row in rows] == TEAS
    assert rows[1]["link"] == f"{site.base}tea/1"
    assert "scripts" in site.records("").notes[0]


def test_a_vocabulary_reads_a_script(site):
    site.put("", framed(SCRIPTS["a variable"]))
    row = site.rows("", vocabulary="products")[1]
    assert (row["name"], row["price"]) == ("Matcha Uji", 1.5)


def test_a_list_that_is_shown_comes_before_scripts(site):
    site.put("", framed(cards(2) + SCRIPTS["a variable"]))
    assert site.values("") == [("Sencha 0", "/tea/0", "$0.50"), ("Matcha Uji 1", "/tea/1", "$1.50")]


def test_menus_and_prose_are_no_regions_beside_a_list(site):
    site.put("", framed(f"{cards()}<div>{PROSE}</div>"))
    assert [region.count for region in site.records("").regions] == [4]


def test_prose_alone_is_announced(site):
    site.put("", framed(f"<div>{PROSE}</div>"))
    assert "not like a main list" in site.records("").notes[0]


def test_copies_of_slides_are_no_records(site):
    def slide(n, tea, more=""):
        return f'<div class="slick-slide{more}"><h3>{tea}</h3><b>${n}</b></div>'

    copies = each(lambda n, tea: slide(n, tea, " slick-cloned"), 2)
    site.put("", framed(f'<div class="slick-track">{copies}{each(slide)}{copies}</div>'))
    assert [title for title, _ in site.values("")] == TEAS


def test_the_key_holds_on_all_pages(site):
    site.put("1", framed(cards()))
    assert site.records("1").key == ("title_url",)
    site.put("2", framed(cards(start=3)))
    assert site.records("1").key == ("url", "title_url")


@pytest.mark.parametrize(
    "form",
    [
        "<h3>{tea}</h3><div><span>In stock</span><span>${n}.50</span></div>",
        "<h3>{tea}</h3><p>In stock</p><p>${n}.50</p>",
    ],
)
def test_a_value_that_all_records_share_is_a_column(site, form):
    site.put("", framed(each(lambda n, tea: f"<li>{form.format(n=n, tea=tea)}</li>")))
    assert site.values("")[1] == ("Matcha Uji", "In stock", "$1.50")
