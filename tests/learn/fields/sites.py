"""Small template sites, each with a habit of real ones, and the rows that they hold.

A site is a function of an item that gives a page's content and its rows. The first item has every
value; later ones lack some.
"""

import json
import random
from types import SimpleNamespace

WORDS = ["Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove"]
WORDS += ["Heron", "Iris", "Jade", "Kelp", "Lark", "Moss", "Nova"]
MONTHS = ["May", "March", "October"]
PEOPLE = [
    f"{a} {b}" for a in ("Ada", "Bo", "Cy", "Di", "Eli") for b in ("Ek", "Faro", "Gray", "Hu")
]
COLOURS = ["red", "green", "deep blue", "black", "white"]
BRANDS = ["Acme", "Borealis", "Cobalt Works", "Dyno"]
BASE = "https://shop.test/"
SITES = {}
LISTS = {}


def site(build):
    SITES[build.__name__] = build
    return build


def list_site(build):
    LISTS[build.__name__] = build
    return build


def item(rng, is_full=False):
    def maybe(value):
        return value if is_full or rng.random() < 0.65 else None

    return SimpleNamespace(
        rng=rng,
        is_full=is_full,
        maybe=maybe,
        name=" ".join(rng.sample(WORDS, rng.randint(1, 3)))
        + f" {rng.choice('XYZ')}{rng.choice('abcdefgh')}",
        price=f"${rng.choice([rng.randint(2, 99), rng.randint(99, 2500)]):,}.{rng.randint(10, 99)}",
        brand=rng.choice(BRANDS),
        colour=maybe(rng.choice(COLOURS)),
        weight=maybe(f"{rng.randint(1, 40)} kg"),
        stock=str(rng.randint(1, 60)),
        code=f"{rng.choice('ABC')}{rng.choice('KLM')}-{rng.randint(1000, 9999)}",
        person=rng.choice(PEOPLE),
        people=rng.sample(PEOPLE, 2 if is_full else rng.randint(1, 4)),
        date=f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(1990, 2024)}",
        phone=maybe(f"({rng.randint(200, 999)}) 555-{rng.randint(1000, 9999)}"),
    )


def frame(content, title="Emporium"):
    menu = "".join(f'<li><a href="/brand/{brand}">{brand}</a></li>' for brand in BRANDS)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title></head><body>'
        f'<div class="top"><a href="/">Home</a><ul class="menu">{menu}</ul></div>'
        f'<div class="content">{content}</div>'
        '<div class="bottom"><p>Free delivery over $50.00</p><b>Call:</b> (800) 555-0100</div>'
    )


def each(template, pairs):
    return "".join(template.format(label, value) for label, value in pairs if value is not None)


def facts(it):
    return [("Colour", it.colour), ("Weight", it.weight), ("Brand", it.brand), ("Stock", it.stock)]


def row(it, *names):
    return {name: getattr(it, name) for name in names}


def with_facts(it, around, template, pairs=None):
    content = f"<h1>{it.name}</h1>" + around.format(each(template, pairs or facts(it)))
    return frame(content), [row(it, "name", "colour", "weight", "brand", "stock")]


@site
def optional_table_rows(it):
    return with_facts(it, "<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>")


@site
def shuffled_definitions(it):
    return with_facts(it, "<dl>{}</dl>", "<dt>{}<dd>{}", it.rng.sample(facts(it), 4))


@site
def bold_labels_and_breaks(it):
    return with_facts(it, "<p>{}</p>", "<b>{}:</b> {}<br>")


@site
def labels_without_values(it):
    pairs = [(label, value or "") for label, value in facts(it)]
    return with_facts(it, "<p>{}</p>", "<b>{}:</b> {}<br>", pairs)


@site
def empty_cells(it):
    pairs = [(label, value or "") for label, value in facts(it)]
    return with_facts(it, "<div>{}</div>", "<div><div>{}</div><div>{}</div></div>", pairs)


@site
def label_and_value_in_one_text(it):
    return with_facts(it, "<ul>{}</ul>", "<li>{}: {}</li>")


@site
def lines_of_one_element(it):
    return with_facts(it, "<div>{}</div>", "{}: {}<br>")


@site
def all_in_one_text(it):
    pairs = " | ".join(f"{label}: {value}" for label, value in facts(it) if value)
    return with_facts(it, f"<p>{pairs}</p>", "")


@site
def value_below_its_label(it):
    return with_facts(it, "<div>{}</div>", "<p><strong>{}</strong><br>{}</p>")


@site
def label_after_its_value(it):
    return with_facts(it, "<div>{}</div>", '<div class="stat"><b>{1}</b><small>{0}</small></div>')


@site
def icons_as_labels(it):
    return with_facts(it, "<ul>{}</ul>", '<li><i class="icon icon-{}"></i> <span>{}</span></li>')


@site
def headers_above_values(it):
    table = f"<table><tr>{each('<th>{0}</th>', facts(it))}</tr><tr>{{}}</tr></table>"
    return with_facts(it, table, "<td>{1}</td>")


@site
def generated_classes(it):
    style = f'class="css-{it.rng.randint(100, 999)}x"'
    return with_facts(it, "<div>{}</div>", f"<div {style}><span>{{}}</span><span>{{}}</span></div>")


@site
def some_values_are_links(it):
    def linked(value):
        return (
            f'<a href="/x">{value}</a>'
            if value and (it.is_full or it.rng.random() < 0.5)
            else value
        )

    pairs = [(label, linked(value)) for label, value in facts(it)]
    return with_facts(it, "<ul>{}</ul>", "<li><b>{}:</b> {}</li>", pairs)


@site
def links_up_to_the_end_of_the_line(it):
    links = ", ".join(f"<a>{name}</a>" for name in it.people)
    lines = each("<b>{}:</b> {}<br>", [("By", links), *facts(it)])
    return frame(f"<h1>{it.name}</h1><p>{lines}</p>"), [
        row(it, "name") | {"by": ", ".join(it.people)}
    ]


@site
def title_meta_and_attributes(it):
    content = (
        f'<meta itemprop="sku" content="{it.code}"><img class="logo" src="/logo.png">'
        f'<div class="stars" data-votes="{it.stock}"></div>'
        f'<img class="photo" src="../i/{it.code}.jpg">'
    )
    values = row(it, "name", "code", "stock") | {"image": f"https://shop.test/i/{it.code}.jpg"}
    return frame(content, f"{it.name} by {it.person} - Emporium"), [values]


@site
def values_in_a_script(it):
    data = json.dumps({"@type": "Product", "sku": it.code, "author": it.person})
    content = f'<script>var a = 1;</script><script type="application/ld+json">{data}</script>'
    return frame(f"<h1>{it.name}</h1>{content}"), [row(it, "name", "code", "person")]


@site
def parts_of_a_sentence(it):
    note = it.maybe(" (incl. tax)") or ""
    content = (
        f"<h1>{it.name}</h1><p>Posted by {it.person} on {it.date} in News</p>"
        f"<p>Price: {it.price}{note}</p><p>Only {it.stock} left</p>"
    )
    return frame(content), [row(it, "name", "person", "date", "price", "stock")]


@site
def values_across_markup(it):
    whole, cents = it.price[1:].split(".")
    text = f"Made by {it.person} in {it.brand}."
    marked = text if it.is_full else text.replace(it.brand, f"<em>{it.brand}</em>")
    content = (
        f'<h1>{it.name}</h1><div class="price"><sup>$</sup>{whole}<sup>.{cents}</sup></div>'
        f'<p class="about">{marked}</p>'
    )
    return frame(content), [row(it, "name", "price") | {"about": text}]


@site
def old_prices_and_related_items(it):
    def cards(count):
        others = [item(it.rng) for _ in range(count)]
        card = '<li><a href="/p">{}</a><span class="price">{}</span></li>'
        return f'<ul class="related">{each(card, [(o.name, o.price) for o in others])}</ul>'

    old = "" if it.is_full or it.rng.random() < 0.5 else "<s><span>$9,999.00</span></s>"
    seen = "" if it.is_full else cards(it.rng.randint(0, 2))
    main = f'<div class="buy"><h2>{it.name}</h2>{old}<span class="price">{it.price}</span></div>'
    return frame(seen + main + cards(3)), [row(it, "name", "price")]


@site
def brand_also_in_the_menu(it):
    content = f"<h2>{it.name}</h2><div><span>{it.brand}</span></div><p>{it.price}</p>"
    return frame(content), [row(it, "name", "brand", "price")]


@site
def plural_labels(it):
    people = it.people[:1] if it.is_full else it.people
    links = ", ".join(f'<a href="/by/{name}">{name}</a>' for name in people)
    pairs = [("Weight", it.weight), ("Author" + "s" * (len(people) > 1), links), ("Date", it.date)]
    content = f"<h1>{it.name}</h1><table>{each('<tr><th>{}:</th><td>{}</td></tr>', pairs)}</table>"
    return frame(content), [row(it, "name", "date") | {"authors": people}]


@site
def several_values(it):
    tags = it.rng.sample(WORDS, 2 if it.is_full else it.rng.randint(1, 4))
    links = "".join(f'<li><a href="/x">{name}</a></li>' for name in it.people)
    content = (
        f"<h1>{it.name}</h1><h3>Cast</h3><ul>{links}</ul><h3>Crew</h3><ul><li><a>Zed Oy</a></ul>"
        f"<p>Tags: {', '.join(tags)}</p>"
    )
    return frame(content), [row(it, "name", "people") | {"tags": tags}]


@site
def two_templates_with_one_vocabulary(it):
    if it.is_full or it.rng.random() < 0.6:
        return with_facts(it, '<table class="facts">{}</table>', "<tr><th>{}</th><td>{}</td></tr>")
    return with_facts(it, '<dl class="new">{}</dl>', "<dt>{}</dt><dd>{}</dd>")


@site
def unlabelled_optional_lines(it):
    lines = [("", it.person), ("", it.weight), ("", it.phone), ("", it.date)]
    content = f'<h1>{it.name}</h1><div class="card">{each("<p>{1}</p>", lines)}</div>'
    return frame(content), [row(it, "name", "person", "weight", "phone", "date")]


@site
def equal_numbers(it):
    beds, baths = ("2", "2") if it.is_full else (str(it.rng.randint(1, 5)) for _ in range(2))
    pairs = [("Bedrooms", beds), ("Bathrooms", baths)]
    content = f"<h1>{it.name}</h1><dl>{each('<dt>{}<dd>{}', pairs)}</dl>"
    return frame(content), [{"name": it.name, "bedrooms": beds, "bathrooms": baths}]


@site
def chinese(it):
    person = "".join(it.rng.sample("王李张刘陈杨明华伟芳", it.rng.randint(2, 3)))
    content = f"<h1>{it.name}</h1><div>作者：{person}　来源：新闻网</div><p>库存{it.stock}件</p>"
    return frame(content), [row(it, "name", "stock") | {"作者": person}]


def listing(it, around, record, *names):
    items = [it, *(item(it.rng) for _ in range(it.rng.randint(3, 7)))]
    content = "<h1>Results</h1>" + around.format("".join(map(record, items)))
    return frame(content), [row(one, *names) for one in items]


def part(template, value):
    return template.format(value) if value else ""


@list_site
def plain_items(it):
    def record(one):
        return f"<li><b>{one.name}</b>{part('<i>{}</i>', one.weight)}</li>"

    return listing(it, "<ul>{}</ul>", record, "name", "weight")


@list_site
def single_field(it):
    return listing(it, "<ul>{}</ul>", lambda one: f'<li><a href="/p">{one.name}</a></li>', "name")


@list_site
def table_rows(it):
    def record(one):
        return f"<tr><td><a>{one.name}</a><td>{one.colour or ''}<td>{one.stock}<td>{one.price}"

    around = (
        "<table><tr><th>Name<th>Colour<th>Stock<th>Price</tr>{}</table>"
        "<table><tr><th>Day<th>From<th>To<th>Note<tr><td><a>Monday</a><td>9<td>17<td>open</table>"
    )
    return listing(it, around, record, "name", "colour", "stock", "price")


@list_site
def table_with_plain_header(it):
    def record(one):
        return f'<tr class="{it.rng.choice(["odd", "even"])}"><td>{one.name}<td>{one.price}'

    around = "<table><tr><td><b>Name</b><td><b>Price</b></tr>{}</table>"
    return listing(it, around, record, "name", "price")


@list_site
def cards_with_advertisements(it):
    def record(one):
        advert = '<div class="ad"><h3>Buy now</h3></div>' if it.rng.random() < 0.3 else ""
        extra = it.rng.choice(["", " featured"])
        return (
            f'<div class="card{extra}"><h3><a href="/p">{one.name}</a></h3>'
            f'{part("<span class=colour>{}</span>", one.colour)}<span class="price">{one.price}'
            f'</span><ul><li class="tag">new<li class="tag">hot</ul></div>{advert}'
        )

    return listing(it, "<div>{}</div>", record, "name", "colour", "price")


@list_site
def labelled_records(it):
    def record(one):
        return f"<div><h3>{one.name}</h3>{each('<p><b>{}:</b> {}</p>', facts(one))}</div>"

    return listing(it, "<div>{}</div>", record, "name", "colour", "weight", "stock")


@list_site
def terms_and_definitions(it):
    def record(one):
        return f"<dt>{one.name}</dt>{part('<dd>{}</dd>', one.weight)}"

    return listing(it, "<dl>{}</dl>", record, "name", "weight")


@list_site
def headings_and_paragraphs(it):
    def record(one):
        return (
            f"<h3>{one.name}</h3>{part('<p class=w>{}</p>', one.weight)}<p class=p>{one.price}</p>"
        )

    return listing(it, "{}", record, "name", "weight", "price")


@list_site
def pairs_of_rows(it):
    def record(one):
        return (
            f'<tr class="story"><td><a>{one.name}</a></td></tr>'
            f"<tr><td><span>{one.stock} points</span> by <a>{one.person}</a></td></tr><tr></tr>"
        )

    return listing(it, "<table>{}</table>", record, "name", "stock", "person")


@list_site
def one_text_for_each(it):
    def record(one):
        return f"<li>{one.name} – {one.person} ({one.date})</li>"

    return listing(it, "<ol>{}</ol>", record, "name", "person", "date")


@list_site
def grid(it):
    items = [it, *(item(it.rng) for _ in range(6))]
    cells = [f"<td><b>{one.name}</b><br><span>{one.price}</span></td>" for one in items]
    rows = "".join(f"<tr>{''.join(cells[start : start + 3])}</tr>" for start in (0, 3, 6))
    return frame(f"<table>{rows}</table>"), [row(one, "name", "price") for one in items]


@list_site
def sections_under_headings(it):
    content, rows = "", []
    for group in it.rng.sample(WORDS, 3):
        items = [item(it.rng) for _ in range(it.rng.randint(2, 4))]
        records = "".join(f"<li><a>{one.name}</a> <em>{one.price}</em></li>" for one in items)
        content += f"<section><h2>{group} range</h2><ul>{records}</ul></section>"
        rows += [row(one, "name", "price") | {"group": f"{group} range"} for one in items]
    return frame(content), rows


def other_pages(rng):
    """Pages of the same site, and of another, that hold no row."""
    cards = "".join(
        f'<article class="tile"><h4>{one.name}</h4><span class="price">{one.price}</span></article>'
        for one in (item(rng) for _ in range(5))
    )
    return {
        "about.html": frame(
            "<h1>About us</h1><p>We began in a shed.</p><p>Write to us.</p>", "About - Emporium"
        ),
        "offers.html": frame(f"<h1>Offers</h1>{cards}", "Offers - Emporium"),
        "p/gone.html": frame("<h1>Not found</h1><p>Sorry.</p>", "Not found - Emporium"),
        "blog.html": "<title>Diary</title><h1>Diary</h1><h2>Rain</h2><p><b>Wet</b>.<ul><li>Monday",
    }


def build(make, folder, seed, count=14):
    """Writes a site, and gives its rows with their pages' URLs."""
    rng = random.Random(seed)
    (folder / "p").mkdir(parents=True)
    rows = []
    for number in range(count):
        page, found = make(item(rng, is_full=number == 0))
        (folder / "p" / f"{number:04}.html").write_text(page, encoding="utf-8")
        rows += [{"url": f"https://shop.test/p/{number:04}.html"} | one for one in found]
    for name, page in other_pages(rng).items():
        (folder / name).write_text(page, encoding="utf-8")
    return rows
