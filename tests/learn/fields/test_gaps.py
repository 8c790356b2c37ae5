"""Lists and pages on which a missing value invites a rule to read the wrong one."""

import pytest

from tests.learn.fields.sites import BASE
from tests.learn.records.pages import each

MENU = "<div class='top'><ul>{}</ul></div>".format(
    "".join(f"<li><a href='/{n}'>Category number {n}</a>" for n in range(20))
)

LISTS = {
    "hashed classes": (
        lambda n, tea: (
            f'<div class="css-9k8j7h"><p class="css-q1w2e3">{tea}</p>'
            + f'<p class="css-z9x8c7">{tea[:2]} Ltd</p>' * (n != 1)
            + f'<p class="css-r4t5y6">{tea[:3]}land</p></div>'
        ),
        [("Sencha", "Se Ltd"), ("Matcha Uji", None)],
    ),
    "CSS modules": (
        lambda n, tea: (
            f'<div class="Card_card__x9Yz1"><p class="Card_name__3kLm9">{tea}</p>'
            + f'<p class="Card_brand__7Hg2a">{tea[:2]} Ltd</p>' * (n != 1)
            + f'<p class="Card_origin__9aB1c">{tea[:3]}land</p></div>'
        ),
        [("Sencha", "Se Ltd"), ("Matcha Uji", None)],
    ),
    "no marks at all": (
        lambda n, tea: (
            f"<div><div>{tea}</div>"
            + f"<div>{tea[:2]} Ltd</div>" * (n != 1)
            + f"<div>2024-01-0{n + 1}</div></div>"
        ),
        [("Sencha", "Se Ltd", "2024-01-01"), ("Matcha Uji", None, "2024-01-02")],
    ),
    "a number with another unit": (
        lambda n, tea: (
            f'<div class="it"><h3>{tea}</h3><p>'
            + f'<span class="score">{n + 9} points</span> ' * (n != 1)
            + f'<span class="age">{n + 2} hours ago</span></p></div>'
        ),
        [("Sencha", "9"), ("Matcha Uji", None)],
    ),
    "two unmarked table rows": (
        lambda n, tea: f"{'<table>' * (n == 0)}<tr><td>{tea}<td>{n}<tr><td colspan=2>On {tea}",
        [("Sencha", "On Sencha"), ("Matcha Uji", "On Matcha Uji")],
    ),
    "items like a menu's": (
        lambda n, tea: f"{'<div><ul>' * (n == 0)}<li><a href='/t{n}'>{tea}</a> <span>${n}</span>",
        [("Sencha", "$0"), ("Matcha Uji", "$1")],
    ),
}


@pytest.mark.parametrize(("form", "expected"), LISTS.values(), ids=LISTS)
def test_records_stay_aligned(store, form, expected):
    db = store(list=MENU + each(form))
    example = dict(zip("abc", expected[0], strict=False))
    rule = db.learn([{"url": f"{BASE}list.html", **example}], list=True)
    rows = [tuple(row.values())[1:] for row in db.query(rule.query, engine="columns").rows()]
    assert len(rows) == 6
    assert rows[:2] == expected


def test_a_page_without_any_of_its_optional_lines_gives_a_row(store):
    def page(n):
        lines = f"<b>Brand:</b> B{'abc'[n % 3]}<br><b>Origin:</b> O{'xy'[n % 2]}<br>" * (n != 7)
        price = f"<del>$99.00</del> <ins>${n}.50</ins>" if n % 3 == 1 else f"${n}.50"
        return f'{MENU}<main><h1>Tea {n}</h1><p class="price">{price}</p><p>{lines}</p></main>'

    about = f"{MENU}<main><h1>About us</h1><p>We sell tea.</p></main>"
    db = store(about=about, **{f"p{n}": page(n) for n in range(12)})
    values = {"name": "Tea 0", "price": "$0.50", "brand": "Ba", "origin": "Ox"}
    sale = {"url": f"{BASE}p1.html", "name": "Tea 1", "price": "$1.50"}
    rule = db.learn([{"url": f"{BASE}p0.html", **values}, sale])
    names = {row["name"] for row in db.query(rule.query, engine="columns").rows()}
    assert names == {f"Tea {n}" for n in range(12)}


def test_a_chinese_label_is_found_at_the_start_of_its_line_too(store):
    def page(n):
        return f"<h2>茶{n}</h2><p>{f'品牌：西湖{n} | ' * (n != 3)}价格：{n}8.00</p>"

    db = store(**{f"p{n}": page(n) for n in range(8)})
    rule = db.learn([{"url": f"{BASE}p1.html", "brand": "西湖1", "price": "18.00"}])
    rows = db.query(rule.query, engine="columns").rows()
    assert rows[3] == {"url": f"{BASE}p3.html", "brand": None, "price": "38.00"}


@pytest.mark.parametrize("shown", ["2024-03-01", "March 1, 2024", "1.3.2024", "2024年3月1日"])
@pytest.mark.parametrize("typed", ["01/03/2024", "3/1/2024", "2024/03/01", "1 Mar 2024"])
def test_a_date_as_a_spreadsheet_saves_it(store, shown, typed):
    db = store(a=f"<h1>Tea</h1><p class=day>{shown}</p>")
    rule = db.learn([{"url": f"{BASE}a.html", "day": typed}])
    assert db.query(rule.query).rows() == [{"url": f"{BASE}a.html", "day": shown}]


def test_a_date_that_may_mean_two_on_its_page_is_not_guessed(store):
    db = store(a="<h1>Tea</h1><p>2024-03-01<p>2024-01-03")
    rule = db.learn([{"url": f"{BASE}a.html", "name": "Tea", "day": "01/03/2024"}])
    assert list(rule.unlearned) == ["day"]
