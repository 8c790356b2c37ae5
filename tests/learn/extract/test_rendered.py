from tests.learn.extract.pages import CART, page
from tests.sites import crawl, require_program

STYLE = "<style>.a {text-decoration: line-through} .b {display: none} .d {font-size: 30px}</style>"


def test_the_layout_tells_prices_apart_that_the_markup_does_not(db, site):
    require_program("chromium")
    prices = "".join(
        f'<p class="{it}">${n}</p><p>Fine</p><p>tea</p>' for n, it in enumerate("abcd", 5)
    )
    site.routes["/tea"] = page(prices + CART, head=STYLE)
    crawl(db, f"{site.url}/tea", render=True, depth=0)
    assert [row["price"] for row in db.extract("products").rows()] == [8]
