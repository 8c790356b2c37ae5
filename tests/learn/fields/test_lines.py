"""Lists whose records are lines between `br`s, or are easily taken for their parts."""

import pytest

from tests.learn.fields.sites import BASE

TEAS = ["Sencha", "Matcha Uji", "Assam", "Earl Grey", "Oolong", "Pu Erh", "Darjeeling", "Rooibos"]
NUMBERS = range(len(TEAS))


def priced(n):
    return {"name": TEAS[n], "price": f"${n + 3}.50"}


def line(n):
    return f"{TEAS[n]} - ${n + 3}.50"


def page(body):
    return (
        "<title>Teas</title><nav><a href=/>Home</a><br><a href=/pots>Pots</a></nav><main><h1>Teas"
        f"</h1><p>We ship on Mondays.</p>{body}</main><footer><p>Tea Ltd<br>1 High St</p></footer>"
    )


def lines(write, between="<br>\n"):
    return lambda numbers: f"<p>{between.join(map(write, numbers))}</p>"


def halves(write):
    return lambda numbers: write("Green", numbers[:2]) + write("Black", numbers[2:])


def broken(numbers):
    return "".join(f"{line(n)}<br>" for n in numbers)


LAYOUTS = {
    "plain": (lines(line), priced),
    "one value": (lines(TEAS.__getitem__), lambda n: {"name": TEAS[n]}),
    "empty lines": (lines(line, "<br><br>"), priced),
    "brackets": (lines(lambda n: f"{n + 1}. {TEAS[n]} (${n + 3}.50)"), priced),
    "a price in bold": (lines(lambda n: f"{TEAS[n]}: <b>${n + 3}.50</b>"), priced),
    "some are linked": (
        lines(lambda n: line(n) if n % 4 < 2 else f"<a href=/{n}>{TEAS[n]}</a> - ${n + 3}.50"),
        priced,
    ),
    "a link and a picture after text": (
        lines(lambda n: f"2024-03-0{n + 1} <a href={n}>{TEAS[n]}</a> <img data-src={n}.jpg>"),
        lambda n: {
            "day": f"2024-03-0{n + 1}",
            "name": TEAS[n],
            "link": f"{BASE}{n}",
            "image": f"{BASE}{n}.jpg",
        },
    ),
    "blocks of lines": (
        lines(lambda n: f"{TEAS[n]} House<br>\n{n + 10} High St<br>\nTel. 55501{n}", "<br>\n<br>"),
        lambda n: {"name": f"{TEAS[n]} House", "street": f"{n + 10} High St", "tel": f"55501{n}"},
    ),
    "paragraphs under headings": (
        halves(lambda kind, numbers: f"<h2>{kind}</h2><p>{broken(numbers)}</p>"),
        lambda n: priced(n) | {"kind": "Green" if n % 4 < 2 else "Black"},
    ),
    "headings among the lines": (
        halves(lambda kind, numbers: f"<h2>{kind}</h2>{broken(numbers)}"),
        priced,
    ),
    "a title in bold": (lambda numbers: f"<p><b>Our teas</b><br>{broken(numbers)}</p>", priced),
    "a title with a colon": (lambda numbers: f"<p>Our teas:<br>{broken(numbers)}</p>", priced),
    "lines of one record": (
        lambda numbers: "".join(f"<p>{TEAS[n]}<br>{n + 10} High St<br>Leeds</p>" for n in numbers),
        lambda n: {"name": TEAS[n]},
    ),
}


def values(db, rule, engine="columns"):
    rows = db.query(rule.query, engine=engine).rows()
    return [{name: it for name, it in row.items() if name != "url"} for row in rows]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_line_is_a_row(store, layout):
    write, row = LAYOUTS[layout]
    db = store(a=page(write(NUMBERS[:4])), b=page(write(NUMBERS[4:])))
    for taught in ((0, 3), (1,)):
        rule = db.learn([{"url": f"{BASE}a.html", **row(n)} for n in taught], list=True)
        assert values(db, rule) == list(map(row, NUMBERS))
    assert values(db, rule, "saxon") == list(map(row, NUMBERS))


def test_a_line_that_is_no_row(store):
    db = store(a=page(f"<p>{broken(NUMBERS[:2])}Advert - $1<br>{broken(NUMBERS[2:])}</p>"))
    advert = {"url": f"{BASE}a.html", "name": "Advert - $1", "no_row": True}
    rule = db.learn([{"url": f"{BASE}a.html", **priced(0)}, advert])
    assert values(db, rule) == list(map(priced, NUMBERS))


def test_cells_in_stripes_are_no_grid(store):
    rows = "".join(
        f"<tr><td class=row{'AB'[n % 2]}><b>{tea}</b><p>From hill {n}</p>"
        f"<td class=row{'AB'[n % 2]}><b>{n}</b> <p>posts</p><i>today</i>"
        for n, tea in enumerate(TEAS)
    )
    db = store(a=page(f"<table>{rows}</table>"))
    rule = db.learn([{"url": f"{BASE}a.html", "name": "Assam", "from": "From hill 2"}], list=True)
    assert [row["name"] for row in values(db, rule)] == TEAS
