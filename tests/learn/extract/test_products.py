import re

import pytest

from pagebase import Database
from tests.learn.extract import product_pages, shop_habits, shop_markup, shop_subjects
from tests.learn.extract.pages import by_url, offer, page, store

# A case's name is a host, and may go on with a path or a query.
CASES = {
    f"{module.__name__.rpartition('_')[2]}.{name}": case
    for module in (product_pages, shop_habits, shop_markup, shop_subjects)
    for name, case in module.CASES.items()
}


def url_of(name):
    host, rest = re.fullmatch(r"([^/?]*)(.*)", name).groups()
    return f"https://{host}.test{'' if rest.startswith('/') else '/tea'}{rest}"


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("products")
    with Database(folder / "shops.pb") as db:
        store(db, folder, {url_of(name): html for name, (html, _) in CASES.items()})
        return by_url(db.extract("products"))


@pytest.mark.parametrize("name", CASES)
def test_a_page_gives_what_a_shopper_reads(rows, name):
    row, wanted = rows.get(url_of(name)), CASES[name][1]
    assert (row and {column: row[column] for column in wanted or row}) == wanted


def test_every_row_has_the_same_columns(rows):
    columns = ("url", "name", "price", "currency", "availability", "sku", "gtin", "brand", "image")
    assert set(map(tuple, rows.values())) == {columns}


def test_pages_that_declare_teach_their_site_and_no_other(db, tmp_path):
    def tea(number, declares):
        name, brand = f"Tea number{number}", f"Grower{number}"
        data = offer(number, name, brand=brand, sku=f"A{number}00") * declares
        shown = f'<i class="q">€{number + 40}</i><p>Tasty</p><hr><i class="z">€{number}</i>'
        return page(f'{data}<b class="x">{brand}</b><b class="y">No. A{number}00</b>{shown}', name)

    pages = {f"https://a.test/{number}": tea(number, number < 3) for number in (1, 2, 3)}
    store(
        db, tmp_path, pages | {"https://b.test/3": tea(3, False), "https://a.test/about": page("")}
    )
    rows = by_url(db.extract("products"))
    assert list(rows) == list(pages)
    taught = rows["https://a.test/3"]
    assert (taught["price"], taught["brand"], taught["sku"]) == (3, "Grower3", "A300")


def test_an_id_that_all_of_a_sites_things_share_is_none(db, tmp_path):
    names = ("Sencha", "Matcha", "Assam")
    pages = {f"https://a.test/{name}": page(offer(5, name, sku="12345"), name) for name in names}
    store(db, tmp_path, pages)
    assert [row["sku"] for row in db.extract("products").rows()] == [None] * 3
