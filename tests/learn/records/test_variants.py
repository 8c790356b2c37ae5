"""Values whose markup differs from record to record, and what is no value or no region."""

import pytest

from tests.learn.records.pages import TEAS, cards, each, framed

SALES = [
    ("<p class=price>NOW</p>", "<p class=price><del>OLD</del> <span class=amount>NOW</span></p>"),
    ("<p class=price>NOW</p>", "<p class=price>NOW <s>OLD</s></p>"),
    ("<span class=price>NOW</span>", "<span class=was>OLD</span> <span class=now>NOW</span>"),
    ("<b class=price>NOW</b>", "<b class='price price--old'>OLD</b> <b class='price red'>NOW</b>"),
    ("<p><i>NOW</i></p>", "<p><i style='text-decoration: line-through'>OLD</i> <i>NOW</i></p>"),
    ("<p><span>NOW</span></p>", "<p><span><s>OLD</s></span> <span>NOW</span></p>"),
    ("<b class=css-1x2y3z>NOW</b>", "<s class=css-9k8j7h>OLD</s><b class=css-4f5g6h>NOW</b>"),
    ("<p class=original>NOW</p>", "<div class=sale><s>OLD</s> <b>NOW</b></div>"),
]


def tiles(more):
    return "<ul>{}</ul>".format(
        each(lambda n, tea: f"<li class=tile><h3><a href=/{n}>{tea}</a></h3>{more(n)}</li>")
    )


@pytest.mark.parametrize("on_sale", [{1}, {0, 1, 3, 4, 5}])
@pytest.mark.parametrize("markups", SALES)
def test_the_price_is_the_one_that_applies(site, markups, on_sale):
    def price(n):
        return markups[n in on_sale].replace("NOW", f"${n}.99").replace("OLD", f"${n}9.00")

    site.put("", framed(tiles(price)))
    rows = site.rows("")
    assert [(row["price"], row["old_price"]) for row in rows] == [
        (f"${n}.99", f"${n}9.00" if n in on_sale else None) for n in range(6)
    ]
    assert [float(row["price"]) for row in site.rows("", vocabulary="products")] == [
        float(f"{n}.99") for n in range(6)
    ]


def test_pictures_in_any_markup_are_one_column(site):
    forms = [
        "<picture><source srcset='/s.jpg 1x, /{}.jpg 2x'><img src='data:,'></picture>",
        "<img class=lazy src=/blank.gif data-src=/{}.jpg>",
        "<img class=eager srcset='/s.jpg 200w, /{}.jpg 800w'>",
    ]
    site.put("", tiles(lambda n: forms[n % 3].format(n)))
    assert [row[2:] for row in site.values("")] == [(f"/{n}.jpg",) for n in range(6)]
    assert site.db.query(site.records("").query, engine="saxon").rows() == site.rows("")


def test_stand_ins_controls_and_labels_are_no_columns(site):
    extras = "<img src=/d.gif><a href=#login></a><span class=sr-only>Posted on</span>"
    site.put("", tiles(lambda n: f"{extras}<p class=note>{'Rare' * (n % 2)}<img src=/d.gif></p>"))
    assert site.values("")[:2] == [("Sencha", "/0", None), ("Matcha Uji", "/1", "Rare")]


def test_words_in_bold_keep_their_spaces(site):
    text = "The <b>museum</b> of {} is one of our <b>museum</b>s."
    site.put("", f"<dl>{each(lambda n, tea: f'<dt>{tea}</dt>{text.format(tea)}')}</dl>")
    assert "The museum of Sencha is one of our museums." in site.values("")[0]
    assert "e.g. The museum of Sencha is" in site.records("").query


def test_a_title_with_an_element_for_each_word(site):
    titles = ["Tea: the leaf", "Pots and cups of old", "Water matters", "How to brew it"]
    spans = (" ".join(f"<span>{word}</span>" for word in it.split()) for it in titles)
    site.put("", "".join(f"<article><h2>{it}</h2><p>By Ann</p></article>" for it in spans))
    assert [row[0] for row in site.values("")] == titles


def test_the_header_of_a_list_is_no_record(site):
    row = "<li class={}><dl><dt>{}<dd class=topics>{}<dd class=posts>{}</dl></li>".format
    header = f"<ul class=forums>{row('header', 'Forum', 'Topics', 'Posts')}</ul>"
    forums = (
        each(lambda n, tea: row("row", f"<a href=/{n}>All about {tea}</a>", n, 9 * n), 6, start)
        for start in (0, 6)
    )
    site.put("", "".join(f"<div>{header}<ul class=forums>{it}</ul></div>" for it in forums))
    assert len(site.rows("")) == 12


def test_the_key_is_not_the_author(site):
    post = "<li><a href=/user/{0}>Writer number {0} of ours</a> <a href=/t/{0}>{1}</a><p>Hello {0}"
    site.put("", f"<ul>{each(post.format)}</ul>")
    assert site.rows("")[0][site.records("").key[0]] == f"{site.base}t/0"


@pytest.mark.parametrize(
    "noise",
    [
        f"<div class=carousel>{cards(4, 20).replace('product', 'slide')}</div>",
        f"<div class=filters>{each('<p><a href=?{0}>{1}</a> <i>{0}</i></p>'.format)}</div>",
        f"<ol>{each(lambda n, tea: f'<li><a href=/kind/{n}>{tea} {n}</a>', 30)}</ol>",
        "<div>{}</div>".format(
            each(lambda n, tea: f"{tea} is much liked. " * (1 + n % 2 * 9) + "<br>")
        ),
    ],
    ids=["carousel", "filters", "menu", "prose in lines"],
)
def test_noise_is_no_region(site, noise):
    site.put("", framed(f"{noise}{cards(8)}"))
    assert [region.count for region in site.records("").regions] == [8]


@pytest.mark.parametrize(("between", "count"), [("", 7), ("<h2>All our other teas</h2>", 6)])
def test_a_best_match_in_a_box_of_its_own_is_a_record(site, between, count):
    best = f"<div class=box><div>{cards(1, 9)}</div></div>"
    site.put("", framed(f"<main>{best}{between}{cards(6)}</main>"))
    assert len(site.rows("")) == site.records("").region.count == count


@pytest.mark.parametrize("on_sale", [{1}, set(range(6))])
@pytest.mark.parametrize("sale", ["Was OLD Now NOW", "Was: OLD, now NOW", "NOW (was OLD)"])
def test_a_sale_in_one_text_gives_both_prices(site, sale, on_sale):
    def price(n):
        text = sale if n in on_sale else "NOW"
        return "<p class=price>" + text.replace("NOW", f"${n}.99").replace("OLD", f"$1,{n}00")

    site.put("", tiles(price))
    rows = site.rows("")
    assert [(row["price"], row["old_price"]) for row in rows] == [
        (f"${n}.99", f"$1,{n}00" if n in on_sale else None) for n in range(6)
    ]
    assert site.db.query(site.records("").query, engine="saxon").rows() == rows


@pytest.mark.parametrize("name", ["price-before-tax", "before:mr-1", "price has-old-price"])
def test_a_class_that_only_sounds_old_marks_no_former_price(site, name):
    site.put("", tiles(lambda n: f"<b class='{name}'>${n}.00</b> <i>${n}.20</i>"))
    assert "old_price" not in site.records("").columns


def test_a_deposit_does_not_stand_in_for_a_price(site):
    forms = ["<p class=deposit>${}.50", "<b class=price>${}.00</b>", "<b class=price>${}.00</b>"]
    site.put("", tiles(lambda n: forms[n % 3].format(n)))
    assert [row["price"] for row in site.rows("")][:3] == [None, "$1.00", "$2.00"]


def test_prices_repeated_for_screen_readers_are_no_columns(site):
    echo = "<span class=screen-reader-text>Current price is: ${0}.00.</span>"
    site.put("", tiles(lambda n: f"<b class=price>${n}.00</b>" + echo.format(n)))
    assert site.records("").columns == ["title", "title_url", "price"]


def test_a_framework_class_names_no_column(site):
    site.put("", tiles("<b class='a-size-base ng-binding MuiTypography-root'>${}.00</b>".format))
    assert site.records("").columns == ["title", "title_url", "price"]


WINES = "<table><tr><th>Wine<th>Year" + each(lambda n, tea: f"<tr><td>{tea}<td>200{n}", 5)


@pytest.mark.parametrize(
    "second",
    [
        f"<div class=drinks-menu>{WINES}</table></div>",
        f"<div class=tab-pane hidden>{WINES}</table></div>",
        "<h2>Ingredients</h2><ul>" + each(lambda n, tea: f"<li>{n} cups of {tea}", 5) + "</ul>",
    ],
    ids=range(3),
)
def test_a_second_list_is_a_region(site, second):
    site.put("", framed(cards(12) + second))
    assert [region.count for region in site.records("").regions] == [12, 5]
    assert "Sencha" in site.values("", region=2)[0][0]


@pytest.mark.parametrize(
    "line", ["{} - ${}.50<br>", "<b>{}</b>: ${}.50<br>", "{}<!-- --> | ${}.50<br>"], ids=range(3)
)
def test_lines_are_cut_into_a_name_and_a_price(site, line):
    address = "<p>Tea House<br>12 High Street<br>London" * (" - " in line)
    site.put("", f"<h1>Teas</h1><p>{each(lambda n, tea: line.format(tea, n))}</p>{address}")
    assert site.values("") == [(tea, f"${n}.50") for n, tea in enumerate(TEAS)]


def test_sentences_that_run_across_lines_are_called_prose(site):
    lines = "We bring together people who use their<br>passion for tea to keep the town awake.<br>"
    site.put("", f"<h1>Tea taster</h1><div>{lines * 4}</div>")
    assert "prose" in site.records("").notes[0]
