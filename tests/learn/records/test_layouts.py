"""Each way to lay out a list, with its columns and its first rows, on both engines."""

import random

import pytest

from tests.learn.records.pages import each, framed

LAYOUTS = {
    "a table of labels in each record": (
        each(
            lambda n, tea: (
                f"<h3>{tea}</h3><table><tr><th>Origin<td>{tea[:3]}land"
                + f"<tr><th>Grade<td>G{n}" * (n != 1)
                + f"<tr><th>Cost<td>{n}</table>"
            )
        ),
        "title Origin Grade Cost",
        [("Sencha", "Senland", "G0", "0"), ("Matcha Uji", "Matland", None, "1")],
    ),
    "several labels in one line": (
        each(
            lambda n, tea: (
                f'<div class="job"><h3>{tea}</h3><p>Place: {tea[:3]}ville | '
                + f"Pay: ${n} | " * (n != 1)
                + f"Hours: 3{n}</p></div>"
            )
        ),
        "title Place Pay Hours",
        [("Sencha", "Senville", "$0", "30"), ("Matcha Uji", "Matville", None, "31")],
    ),
    "fields that differ only in their shade": (
        each(
            lambda n, tea: (
                f'<div class="p-4"><h3>{tea}</h3>'
                + f'<div class="text-sm text-gray-500">{tea[:2]} Ltd</div>' * (n != 1)
                + f'<div class="text-sm text-gray-400">{tea[:3]}ville</div></div>'
            )
        ),
        "title text text_2",
        [("Sencha", "Se Ltd", "Senville"), ("Matcha Uji", None, "Matville")],
    ),
    "a column headed URL": (
        "<table><tr><th>URL<th>Name" + each(lambda n, tea: f"<tr><td>x{n}<td>{tea}") + "</table>",
        "URL_2 Name",
        [("x0", "Sencha"), ("x1", "Matcha Uji")],
    ),
    "hashed classes": (
        each(
            lambda n, tea: (
                f'<div class="css-9k8j7h"><div class="css-q1w2e3">{tea}</div>'
                + f'<div class="css-z9x8c7">{tea[:2]} Ltd</div>' * (n != 1)
                + f'<div class="sc-bdVaJa">{tea[:3]}land</div></div>'
            )
        ),
        "title text text_2",
        [("Sencha", "Se Ltd", "Senland"), ("Matcha Uji", None, "Matland")],
    ),
    "CSS modules": (
        each(
            lambda n, tea: (
                f'<div class="Card_card__x9Yz1"><b class="Card_name__3kLm9">{tea}</b>'
                + f'<b class="Card_brand__kHgTa">{tea[:2]} Ltd</b>' * (n != 1)
                + f'<b class="Card_origin__9aB1c">{tea[:3]}land</b></div>'
            )
        ),
        "name brand origin",
        [("Sencha", "Se Ltd", "Senland"), ("Matcha Uji", None, "Matland")],
    ),
    "a featured record": (
        each(
            lambda n, tea: (
                f'<div class="item"><h3>{tea}</h3><span class="price">${n}</span></div>'
                if n
                else '<div class="item featured"><img src="a.jpg"><h2>Best</h2>'
                '<p class="blurb">Our pride</p><span class="price">$9</span></div>'
            )
        ),
        "image title blurb price",
        [("/a.jpg", "Best", "Our pride", "$9"), (None, "Matcha Uji", None, "$1")],
    ),
    "two rows under a header": (
        "<table><tr><th>Name<th>Cost"
        + each(lambda n, tea: f"<tr><td>{tea}<td>{n}<tr><td colspan=2>All about {tea}")
        + "</table>",
        "Name Cost text",
        [("Sencha", "0", "All about Sencha"), ("Matcha Uji", "1", "All about Matcha Uji")],
    ),
    "two rows that differ only in bold": (
        "<table>"
        + each(lambda n, tea: f"<tr><td><b>{tea}</b><td>${n}<tr><td>{tea[:3]}land<td>{n} tins")
        + "</table>",
        "title price text tins",
        [("Sencha", "$0", "Senland", "0 tins"), ("Matcha Uji", "$1", "Matland", "1 tins")],
    ),
    "a table of roles": (
        '<div><div><div role="columnheader">Name</div><div role="columnheader">City</div></div>'
        + each(lambda n, tea: f"<div><div>{tea}</div><div>{tea[:3]}ville</div></div>")
        + "</div>",
        "Name City",
        [("Sencha", "Senville"), ("Matcha Uji", "Matville")],
    ),
    "posts in free text": (
        each(
            lambda n, tea: (
                f'<div class="post"><b class="user">{tea}</b><div class="message">'
                + [
                    "<p>Hello all.</p>",
                    "<blockquote>Hello</blockquote><p>I think <b>not</b>.</p><p>Bye</p>",
                    "Two<br>lines",
                ][n % 3]
                + "</div></div>"
            )
        ),
        "user message",
        [("Sencha", "Hello all."), ("Matcha Uji", "Hello I think not. Bye")],
    ),
    "a missing field": (
        "<ul><li><b>Cup</b><i>3</i><li><b>Jar</b><li><b>Pot</b><i>3</i></ul>",
        "title text",
        [("Cup", "3"), ("Jar", None), ("Pot", "3")],
    ),
    "cards with utility classes": (
        each(
            lambda n, tea: (
                f'<div class="rounded p-4"><a href="/{n}"><img src="{n}.jpg" alt="{tea}"></a>'
                f'<div class="mt-2"><h3 class="text-lg font-bold"><a href="/{n}">{tea}</a></h3>'
                + f'<p class="text-sm text-gray-500">From {tea[:2]}</p>' * (n != 1)
                + f'<p class="text-sm font-bold">${n}.50</p></div><button>Buy</button></div>'
            )
        ),
        "image title title_url text price",
        [
            ("/0.jpg", "Sencha", "/0", "From Se", "$0.50"),
            ("/1.jpg", "Matcha Uji", "/1", None, "$1.50"),
        ],
    ),
    "a field in another wrapper, a rating and tags": (
        each(
            lambda n, tea: (
                f'<article class="card"><h2 class="card__title">{tea}</h2>'
                + ('<div class="sale"><del class="old">$9</del>{}</div>' if n % 2 else "{}").format(
                    f'<span class="price">${n}</span>'
                )
                + f'<span class="stars" aria-label="{n} of 5"></span><ul class="tags"><li>green'
                + "<li>hot" * (n % 2)
                + "</ul></article>"
            )
        ),
        "title price old_price stars tags",
        [
            ("Sencha", "$0", None, "0 of 5", "green"),
            ("Matcha Uji", "$1", "$9", "1 of 5", ["green", "hot"]),
        ],
    ),
    "terms and descriptions": (
        "<dl>" + each(lambda n, tea: f"<dt>{tea}" + f"<dd>Kind {n}" * (n != 1)) + "</dl>",
        "term description",
        [("Sencha", "Kind 0"), ("Matcha Uji", None), ("Oolong", "Kind 2")],
    ),
    "headings with paragraphs": (
        "<div><h1>News</h1><p>Welcome.</p>"
        + each(
            lambda n, tea: (
                f'<h2><a href="/{n}">{tea}</a></h2>'
                + f'<p class="date">2024-03-0{n + 1}</p>' * (n != 1)
                + f'<p>A good year for {tea}, say the <a href="/g">growers</a> there.</p>'
            )
        )
        + '<p class="pager"><a href="?page=2">Older posts</a></p></div>',
        "title title_url date text",
        [
            ("Sencha", "/0", "2024-03-01", "A good year for Sencha, say the growers there."),
            ("Matcha Uji", "/1", None, "A good year for Matcha Uji, say the growers there."),
        ],
    ),
    "labels in any order": (
        each(
            lambda n, tea: f'<div class="item"><h3>{tea}</h3><dl>{{}}</dl></div>'.format(
                "".join([f"<dt>Size<dd>S{n}", f"<dt>Cost<dd>{n}"][:: -1 if n == 1 else 1])
            )
        ),
        "title Size Cost",
        [("Sencha", "S0", "0"), ("Matcha Uji", "S1", "1")],
    ),
    "labels between line breaks": (
        each(
            lambda n, tea: (
                f"<p><b>Name:</b> {tea}<br>"
                + f"<b>Ort:</b> Stadt {n}<br>" * (n != 1)
                + f"<b>价格：</b>{n}元</p>"
            )
        ),
        "Name Ort 价格",
        [("Sencha", "Stadt 0", "0元"), ("Matcha Uji", None, "1元")],
    ),
    "a table with spans": (
        "<table><tr><th rowspan=2>Land<th rowspan=2>Tea<th colspan=2>Pot<tr><th>S<th>L"
        + each(
            lambda n, tea: (
                "<tr>"
                + f"<td rowspan=2>L{n}" * (n % 2 == 0)
                + f'<td><a href="/{n}">{tea}</a>'
                + ("<td colspan=2>none" if n == 1 else f"<td>{n}<td>{n}5")
            )
        )
        + "</table>",
        ["Land", "Tea", "Tea_url", "Pot S", "Pot L"],
        [("L0", "Sencha", "/0", "0", "05"), ("L0", "Matcha Uji", "/1", "none", "none")],
    ),
    "a table with row headers, an empty cell and an optional link": (
        "<table><tr><th>Name<th>URL<th>Year"
        + each(
            lambda n, tea: (
                "<tr><th>"
                + (f'<a href="/{n}">{tea}</a>' if n % 3 else tea)
                + f"<td>{'x' * n}<td>200{n}"
            )
        )
        + "</table>",
        "Name Name_url URL_2 Year",
        [("Sencha", None, "", "2000"), ("Matcha Uji", "/1", "x", "2001")],
    ),
    "a table in a layout table": (
        "<table><tr><td colspan=2><b>Shop</b><tr><td><a href=a>Home</a><br><a href=b>About</a>"
        "<td><table><tr><td><b>Name</b><td><b>Price</b>"
        + each(lambda n, tea: f"<tr><td><font>{tea}</font><td>{n}.50")
        + "</table></table>",
        "Name Price",
        [("Sencha", "0.50"), ("Matcha Uji", "1.50")],
    ),
    "two rows for each record": (
        "<table>"
        + each(lambda n, tea: f"<tr><td>{tea}<td>${n}<tr><td colspan=2>All about {tea}")
        + "</table>",
        "title price text",
        [("Sencha", "$0", "All about Sencha")],
    ),
    "a grid of cells": (
        "<table>"
        + each(lambda n, tea: "<tr>" * (n % 4 == 0) + f"<td><b>{tea}</b><br>${n}.00")
        + "<td><td></table>",
        "title price",
        [("Sencha", "$0.00"), ("Matcha Uji", "$1.00")],
    ),
    "a grid of blocks": (
        each(
            lambda n, tea: (
                '<div class="row">' * (n % 2 == 0)
                + f'<div class="col-6"><h4>{tea}</h4><p>${n}</p></div>'
                + "</div>" * (n % 2)
            )
        ),
        "title price",
        [("Sencha", "$0"), ("Matcha Uji", "$1")],
    ),
    "rules between records": (
        "<div>" + each(lambda n, tea: f"<p>{tea}</p><p>Room {n}</p><hr>") + "</div>",
        "title text",
        [("Sencha", "Room 0"), ("Matcha Uji", "Room 1")],
    ),
    "bare text between siblings": (
        "<div>" + each(lambda n, tea: f'<a href="/{n}">{tea}</a> - tea {n}<br>') + "</div>",
        "title title_url text",
        [("Sencha", "/0", "tea 0")],
    ),
    "blocks laid out as a table": (
        '<div><div class="row header"><div>Name</div><div>Age</div></div>'
        + each(lambda n, tea: f'<div class="row"><div>{tea}</div><div>3{n}</div></div>')
        + "</div>",
        "Name Age",
        [("Sencha", "30")],
    ),
    "values known only by their form": (
        "<div>"
        + each(
            lambda n, tea: (
                f'<a href="/{n}"><div>{tea}</div><div><span>{n + 1} beds</span>'
                + f"<span>{n} baths</span>" * (n % 2)
                + f"<span>€{n},50</span></div></a>"
            )
        )
        + "</div>",
        "title beds baths price link",
        [
            ("Sencha", "1 beds", None, "€0,50", "/0"),
            ("Matcha Uji", "2 beds", "1 baths", "€1,50", "/1"),
        ],
    ),
    "search words in bold, and advertisements": (
        "<ol>"
        + each(
            lambda n, tea: (
                f'<li class="hit"><h3>{tea}</h3><p>Of all <b>tea</b>s'
                + " a fine <b>tea</b>" * (n % 3)
                + '<li class="ad"><a href="/ad"><img src="ad.png">Buy</a>' * (n % 3 == 1)
            )
        )
        + "</ol>",
        "title text",
        [("Sencha", "Of all teas"), ("Matcha Uji", "Of all teas a fine tea")],
    ),
    "hidden records and hidden fields": (
        '<ul><li class="tea" hidden><b>{name}</b><i>{count}</i>'
        + each(lambda n, tea: f'<li class="tea"><b>{tea}</b><i hidden>00{n}</i><i>{n}</i>')
        + "</ul>",
        "title text",
        [("Sencha", "0")],
    ),
    "text that looks like code": (
        "<table><tr><th>a\"b :) &amp; {c}<th>it's (:"
        + each(lambda n, tea: f'<tr><td>:) "{tea}" (:<td>{n}')
        + "</table>",
        ['a"b :) & {c}', "it's (:"],
        [(':) "Sencha" (:', "0")],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_rows_of_a_layout(site, layout):
    html, names, first = LAYOUTS[layout]
    site.put("", framed(html))
    found = site.records("")
    assert found.columns == (names.split() if isinstance(names, str) else names)
    values = site.values("")
    assert values[: len(first)] == first
    assert len(values) == found.region.count == (3 if layout == "a missing field" else 6)
    assert site.db.query(found.query, engine="saxon").rows() == site.rows("")


@pytest.mark.parametrize("seed", range(25))
def test_random_records_stay_aligned(site, seed):
    choose = random.Random(seed)
    names = choose.sample(["maker", "size", "origin", "grade", "colour"], choose.randint(2, 5))
    form = choose.choice(
        [
            '<span class="{0}">{1}</span>',
            '<p class="{0}"><em>{1}</em></p>',
            "<p><b>{0}:</b> {1}</p>",
            "<p>{0}: {1}</p>",
            '<div data-testid="{0}">{1}</div>',
        ]
    )
    wrapper = choose.choice(["<li>{}</li>", '<div class="it"><div>{}</div></div>', "{}"])
    records = [
        {"title": f"Tea {n}"}
        | {it: f"{it[::-1]} {n}" if n < 4 or choose.random() < 0.7 else None for it in names}
        for n in range(choose.randint(5, 12))
    ]
    choose.shuffle(records)
    html = "".join(
        wrapper.format(
            f"<h3>{record['title']}</h3>"
            + "".join(form.format(name, record[name]) for name in names if record[name])
        )
        for record in records
    )
    site.put("", framed(f"<div>{html}</div>"))
    assert site.rows("") == [{"url": site.base} | record for record in records]


def test_a_field_that_one_of_many_records_has(site):
    note = '<em class="note">rare</em>'
    site.put("", each(lambda n, tea: f"<li><b>{tea} {n}</b><i>{n}</i>{note * (n == 1234)}", 2000))
    values = site.values("")
    assert len(values) == 2000
    assert [row for row in values if row[2]] == [("Assam Gold 1234", "1234", "rare")]


def test_deep_nesting(site):
    inner = "<div>" * 200 + "<b>{}</b><i>{}</i>" + "</div>" * 200
    site.put(
        "", "<div>" * 250 + each(lambda n, tea: f"<li><h3>{tea}</h3>{inner.format(tea, n)}</li>")
    )
    assert site.values("")[1] == ("Matcha Uji", "Matcha Uji1")


def test_a_feed(db, tmp_path):
    entries = each(lambda n, tea: f"<entry><title>{tea}</title><summary>No. {n}</summary></entry>")
    feed = tmp_path / "feed.xml"
    feed.write_text(
        f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Teas</title>{entries}</feed>'
    )
    db.add(feed)
    rows = db.query(db.records(feed).query, engine="columns").rows()
    assert rows[2] == {"url": feed.as_uri(), "title": "Oolong", "summary": "No. 2"}
