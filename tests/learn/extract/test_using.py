import json
import random
import re
from datetime import date
from decimal import Decimal

import pytest

from pagebase import Database
from pagebase.confinement import Confinement
from pagebase.errors import QueryError, UsageError
from pagebase.learn.extract import derivation
from pagebase.learn.vocabularies import shipped
from tests.learn.extract.pages import CART, offer, page, store, tiles
from tests.loading import run

SENCHA = "https://shop.test/sencha"
BOATS = """
types = ["Boat"]
signs = ["contact the broker"]

[boat]
type = "title"

[length]
labels = ["LOA", "Länge & Co"]
declared = ["size/length"]
type = "number"

[launched]
type = "date"

[hull]
choices.Wood = ["oak", "larch"]
choices.Steel = []

[equipment]
type = "list"
"""
BOAT = page(
    "<table><tr><th>LOA</th><td>9.5 m</td></tr><tr><th>Launched</th><td>1961-05-02</td></tr>"
    "</table><p>Hull: larch on frames</p><h2>Equipment</h2>"
    "<ul><li>Anchor</li><li>Two oars</li></ul>",
    "Sea Pink",
)
BOAT_ROW = {
    "url": "https://boats.test/1",
    "boat": "Sea Pink",
    "length": Decimal("9.5"),
    "launched": date(1961, 5, 2),
    "hull": "Wood",
    "equipment": ["Anchor", "Two oars"],
}


@pytest.fixture
def shop(db, tmp_path):
    sencha = page(f'{offer(5, sku="T-1")}<p class="price">€4.50</p>')
    store(db, tmp_path, {SENCHA: sencha, "https://shop.test/": page(tiles())}, at="2024-01-01")
    store(db, tmp_path, {BOAT_ROW["url"]: BOAT}, collection="boats")
    return db


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_the_function_gives_the_rows_of_the_method(shop, engine):
    assert shop.query("pb:extract('products')", engine=engine).rows() == (
        shop.extract("products").rows()
    )
    counts = "count(pb:extract($v, 'pages')), count(pb:extract('products', 'boats'))"
    assert list(shop.query(counts, variables={"v": "products"}, engine=engine)) == [1, 0]


@pytest.mark.parametrize("call", ["pb:extract(())", "pb:extract('a' || 'b')", "pb:extract#1"])
def test_the_function_needs_its_names_beforehand(shop, call):
    with pytest.raises(QueryError, match="takes names in quotes"):
        list(shop.query(call))


def test_the_command_explains_each_value(shop):
    ran = run("extract", shop.path, "products", "--explain", "--format", "jsonl")
    rows = {row["column"]: row for row in map(json.loads, ran.stdout.splitlines())}
    assert (rows["price"]["value"], rows["price"]["source"]) == (4.5, "shown in p.price")
    assert (rows["sku"]["url"], rows["sku"]["source"]) == (SENCHA, "JSON-LD Product/sku")


def test_a_saved_view_follows_the_pages(shop, tmp_path):
    shop.extract("products", save="prices")
    shop.view_run("prices")
    store(shop, tmp_path, {SENCHA: page(offer(6))})
    assert list(shop.query("pb:view('prices')?price")) == [6]
    assert shop.extract("products", as_of="2024-06-01").rows()[0]["price"] == Decimal("4.5")


def test_each_version_is_read_once(shop, tmp_path, monkeypatch):
    read, weigh = [], derivation.weigh_page
    monkeypatch.setattr(derivation, "weigh_page", lambda *it: read.append(it[1]) or weigh(*it))
    first = shop.extract("products").rows()
    assert (shop.extract("products").rows(), len(read)) == (first, 3)
    store(shop, tmp_path, {SENCHA: page(offer(6))})
    shop.extract("products")
    assert read[3:] == [SENCHA]


def test_an_own_vocabulary_is_kept_with_its_view(shop, tmp_path):
    (file := tmp_path / "boats.toml").write_text("\ufeff" + BOATS, "utf-8", newline="\r\n")
    assert shop.extract(file, save="boats").rows() == [BOAT_ROW]
    file.write_text(BOATS.replace('"larch"', '"teak"'), "utf-8")
    assert shop.extract(file).rows()[0]["hull"] is None
    file.unlink()
    assert shop.query("pb:view('boats')").rows() == [BOAT_ROW]


def test_a_copy_of_a_shipped_vocabulary_has_its_power(shop, tmp_path):
    (file := tmp_path / "mine.toml").write_bytes(shipped()["products"].read_bytes())
    assert shop.extract(file).rows() == shop.extract("products").rows()


FLATS = """
[title]
type = "title"
[rent]
type = "price"
[deposit]
type = "price"
[furnished]
choices.Yes = ["furnished"]
choices.No = ["unfurnished"]
"""


def test_an_own_vocabulary_tells_its_prices_apart_on_pages_and_serves_lists(db, tmp_path):
    cards = "".join(
        f"<div><h3><a href=/{n}>Flat {n} on Long Road</a></h3><p>£{n},100</p><p>Furnished</p></div>"
        for n in range(1, 6)
    )
    pages = {
        "https://a.test/1": page("<p>Deposit: £1,500</p><p>£1,200 per month</p>", "Mill Road"),
        "https://a.test/2": page("<p>£900 per month</p><p>Unfurnished</p>", "Long Road"),
        "https://a.test/all": page(cards, "Flats"),
    }
    store(db, tmp_path, pages)
    rows = [list(row.values())[1:] for row in db.extract(FLATS).rows()]
    assert rows == [["Mill Road", 1200, 1500, None], ["Long Road", 900, None, "No"]]
    (file := tmp_path / "flats.toml").write_text(FLATS, encoding="utf-8")
    first = db.query(db.records("https://a.test/all", vocabulary=file).query).rows()[0]
    assert (first["rent"], first["deposit"], first["furnished"]) == (1100, None, "Furnished")


def test_a_vocabulary_for_lists_serves_single_pages(db, tmp_path):
    text = """
        [tea]
        labels = ["title", "name"]
        [grower]
        labels = ["Hersteller"]
        [cost]
        pattern = '[$€] ?\\d'
        type = "number"
        [page]
        type = "link"
    """
    store(db, tmp_path, {SENCHA: page("<p>€4.50</p><p>Hersteller: Uji</p>")})
    store(db, tmp_path, {"https://shop.test/all": page(tiles(), "All")})
    assert db.extract(text).rows() == [
        {"url": SENCHA, "tea": "Sencha tea", "grower": "Uji", "cost": 4.5, "page": SENCHA}
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prodcts", "no vocabulary 'prodcts'.*products"),
        ('telling = ["b"]\n[a]', "line 1, setting 'telling': there is no concept 'b'"),
        ('sings = ["b"]\n[a]', "did you mean signs"),
        ("enough = 0\n[a]", "whole number"),
        ("[a]\ndeclared = 3", "line 2, concept 'a': declared takes a list"),
        ('[a]\nusual = "b"', "one of the concept's choices"),
        ('[a]\nchoices = ["b"]', "each choice is a line"),
    ],
)
def test_a_fault_in_a_vocabulary_is_named(shop, text, message):
    with pytest.raises(UsageError, match=message):
        shop.extract(text)


def test_a_confined_database_reads_no_file(shop, tmp_path):
    (file := tmp_path / "boats.toml").write_text(BOATS, "utf-8")
    with Database(shop.path, confinement=Confinement()) as confined:
        assert confined.extract(BOATS).rows() == [BOAT_ROW]
        with pytest.raises(UsageError, match="files cannot be read here"):
            list(confined.query(f"pb:extract('{file}')"))


def test_a_job_extracts_with_a_file_beside_it(db, site, tmp_path):
    site.routes |= {"/boat": BOAT, "/tea": page(offer(5))}
    (tmp_path / "boats.toml").write_text(BOATS, "utf-8")
    sources = "".join(
        f'<source name="{name}" delay="0"><start>{site.url}/{name}</start>'
        f'<extract vocabulary="{vocabulary}"/></source>'
        for name, vocabulary in (("boat", "boats.toml"), ("tea", "products"))
    )
    (job := tmp_path / "job.xml").write_text(
        f'<job name="all" database="{db.path.name}">{sources}<key>url</key></job>'
    )
    db.run(job)
    assert list(db.query("pb:view('all') ! (?source, ?hull, ?price)")) == ["boat", "Wood", "tea", 5]


def test_shuffled_pages_never_fail_and_give_no_invented_price(db, tmp_path):
    source = page(f"{offer(7, sku='T-1')}<p><del>$9</del>$<b>8</b></p>{CART}{tiles()}") + BOAT
    pieces, chance = re.findall(r"<script.*?</script>|<[^>]*>|[^<]+", source), random.Random(1)
    for number in range(40):
        kept = [it for it in pieces if chance.random() < 0.8]
        (tmp_path / f"{number}.html").write_text("".join(kept), "utf-8")
    db.add(sorted(tmp_path.glob("*.html")))
    for vocabulary in ("recipes", "jobs", "events", BOATS):
        assert all(row["url"].endswith(".html") for row in db.extract(vocabulary).rows())
    prices = {row["price"] for row in db.extract("products").rows()}
    assert 7 in prices
    assert prices <= {None, 5, 6, 7, 8, 9, 25, 98}
