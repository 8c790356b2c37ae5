"""`describe` on a made-up shop whose addresses say nothing, and on files of data."""

import json
import os
import random
import re
import shlex
import sqlite3
import subprocess
import sys
from fnmatch import fnmatchcase
from html import escape

import pytest
from click.testing import CliRunner

from pagebase import Database, NotFoundError
from pagebase.cli import main
from tests.loading import file_system_state, respecting_permissions, run
from tests.manual import ROOT

ODD = 'it\'s "$(touch x)" `x` !1 & :) (: \\ {a} \u202e'
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("a", "ei", "o", "u") for c in "lmnrst"]
MENU = "".join(f'<li class="entry"><a href="/{word}">{word}</a></li>' for word in WORDS[:60])


def prose(seed, count):
    return " ".join(random.Random(seed).choices(WORDS, k=count))


def framed(title, content):
    return (
        f'<!doctype html><meta charset="utf-8"><title>{title}</title><nav class="top"><ul>{MENU}'
        f'</ul></nav><main>{content}</main><footer class="end"><p>{prose("end", 400)}</p></footer>'
    )


def cards(numbers):
    return "".join(
        f'<li class="card"><a href="/p{n}">{prose(n, 3)}</a> <span class="cost">${n}.50</span></li>'
        for n in numbers
    )


def product(n):
    thing = json.dumps({"@type": "Product", "name": prose(n, 3)})
    reviews = f'<div class="reviews"><p class="review">{prose(-n, 9)}</p></div>' * (n % 3 == 0)
    return framed(
        prose(n, 3),
        f'<script type="application/ld+json">{thing}</script><div class="product">'
        f'<h1>{prose(n, 3)}</h1><p class="price">${n}.50</p><p class="blurb">{prose(n + 99, 12)}'
        f"</p><dl><dt>{escape(ODD)}<dd>{n} g<dt>Code<dd>T-{n}</dl></div>{reviews}"
        f'<ul class="cards">{cards(range(n + 1, n + 5))}</ul>',
    )


def listing(n):
    return framed(f"Teas {n}", f'<ul class="cards">{cards(range(n * 8, n * 8 + 8))}</ul>')


def story(n, stamp=""):
    text = "".join(f"<p>{prose(f'{n} {part}', 60)}</p>" for part in range(4))
    return framed(f"Story {n}", f'<article class="story"><h2>Story {n}</h2>{text}{stamp}</article>')


def rates(n):
    rows = "".join(f"<tr><td>{prose(n * 10 + i, 2)}<td>{n}.{i}" for i in range(5))
    return framed(f"Rates {n}", f"<table><tr><th>Country<th>url</tr>{rows}</table>")


def feed(n):
    items = "".join(
        f"<item><title>{prose(n + i, 4)}</title><guid>{n}{i}</guid></item>" for i in (1, 2)
    )
    return f'<rss version="2.0"><channel><title>Feed {n}</title>{items}</channel></rss>'


def api(n):
    return json.dumps({"page": n, "items": [{"id": i, "name": prose(n + i, 3)} for i in range(4)]})


SORTS = {
    "product": ("html", 14, product, 1),
    "story": ("html", 6, story, 1),
    "listing": ("html", 4, listing, 8),
    "rates": ("html", 3, rates, 5),
    "feed": ("xml", 2, feed, 2),
    "api": ("json", 2, api, 4),
    "people": ("csv", 2, lambda n: f"name,url\n{prose(n, 2)},/{n}\nAnn,/a{n}\n", 2),
    "stock": ("csv", 1, lambda n: "sku,count\n007,3\n", 1),
    "station": ("xml", 2, lambda n: f"<station><name>{prose(n, 2)}</name><c>{n}</c></station>", 1),
}
"""Each sort's extension, number of files, maker, and rows to a file."""


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The database, its description, and each sort's kind."""
    folder = tmp_path_factory.mktemp("shop")
    (folder / "pages").mkdir()
    names, urls = random.Random(1), {sort: set() for sort in SORTS}
    for sort, (extension, count, make, _) in SORTS.items():
        for n in range(1, count + 1):
            name = f"{names.getrandbits(32):08x}.{extension}"
            (folder / "pages" / name).write_text(make(n), encoding="utf-8")
            urls[sort].add(f"https://shop.test/{name}")
    with Database(folder / "it's a shop.pb") as database:
        database.add(folder / "pages", base_url="https://shop.test/")
        found = database.describe()
        assert {frozenset(it.urls) for it in found.kinds} == set(map(frozenset, urls.values()))
        kinds = {sort: it for sort in SORTS for it in found.kinds if set(it.urls) == urls[sort]}
        yield database, found, kinds


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "site.pb") as database:
        yield database


def add(database, pages, **keywords):
    folder = database.path.parent / f"pages{len(list(database.path.parent.iterdir()))}"
    folder.mkdir()
    for name, text in pages.items():
        (folder / name).write_text(text, encoding="utf-8")
    database.add(folder, base_url="https://site.test/", **keywords)


def examples(kind):
    return {value["name"]: value["example"] for value in kind.values}


@pytest.mark.parametrize("sort", SORTS)
def test_a_kinds_command_gives_its_rows_and_no_others(shop, sort):
    kind = shop[2][sort]
    rows = json.loads(command(*shlex.split(kind.command)[1:], "--format", "json"))
    pages = [next(iter(row.values())) for row in rows]
    assert sorted(pages) == sorted(kind.urls * SORTS[sort][3])
    assert list(rows[0])[1:] == list(examples(kind)) != []
    assert kind.example in kind.urls
    assert all(fnmatchcase(url, kind.pattern) for url in kind.urls)


def test_a_command_runs_in_a_shell_whatever_the_page_says(shop, tmp_path):
    line = shop[2]["product"].command
    assert line.isprintable()
    script = (
        f'pagebase() {{ {shlex.quote(sys.executable)} -m pagebase "$@"; }}; {line} --format json'
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        ["sh", "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    weights = {row["it_s_touch_x_x_1_a"] for row in json.loads(done.stdout)}
    assert weights == {f"{n} g" for n in range(1, 15)}
    assert not list(tmp_path.iterdir())


def test_a_kind_says_what_it_holds(shop):
    _, found, kinds = shop
    assert {"heading", "price", "code", "blurb"} <= examples(kinds["product"]).keys()
    assert (kinds["product"].declared, kinds["product"].extract) == (["Product"], "products")
    assert [each["records"] for each in kinds["listing"].lists] == [8]
    assert [(it["rows"], it["columns"]) for it in kinds["rates"].tables] == [
        (5, ["Country", "url"])
    ]
    formats = [kinds[sort].format for sort in ("story", "feed", "api", "people", "station")]
    assert formats == ["html", "feed", "json", "csv", "xml"]
    assert not found.duplicates, "a shared frame makes no duplicates"


def test_the_outline_the_rows_and_the_notebook_agree(shop):
    database, found, kinds = shop
    assert command("describe", database.path) == f"{found}\n"
    assert str(found).startswith(
        "36 pages of 9 kinds\n\nKind 1: 14 pages  https://shop.test/*.html"
    )
    assert json.loads(command("describe", database.path, "--format", "json")) == list(found.rows)
    assert command("describe", database.path, "--kind", 1, "--query") == found.kinds[0].query + "\n"
    assert escape(kinds["product"].query) in found._repr_html_()
    with pytest.raises(NotFoundError, match="choose from 1 to 9"):
        database.describe(kind=10)


@pytest.mark.parametrize("sort", ["product", "listing", "rates"])
def test_every_command_of_one_kind_runs(shop, sort):
    database, _, kinds = shop
    text = command("describe", database.path, "--kind", kinds[sort].number)
    lines = re.findall(r"pagebase (?:query|records) .*", text)
    assert len(lines) > 1
    assert all(command(*shlex.split(line)[1:]) for line in lines)


def test_a_page_about_one_thing_is_no_list_even_if_it_declares_nothing(database):
    bare = {
        f"{n}.html": re.sub(r"<script.*</script>|<p class=.blurb.*?</p>", "", product(n))
        for n in range(1, 8)
    }
    add(database, bare)
    [kind] = database.describe().kinds
    assert len(database.query(kind.query)) == 7


def test_near_duplicates_point_to_the_shortest_address(database):
    chinese = "".join(random.Random(2).choices([chr(0x4E00 + n) for n in range(900)], k=600))
    pages = {f"{n}.html": story(n) for n in range(6)}
    pages |= {f"1-session{n}.html": story(1, f"<p>Seen {n} times</p>") for n in range(12)}
    pages["2-edited.html"] = story(2).replace(prose("2 1", 60)[:9], "changed ", 1)
    pages |= {"zh.html": f"<p>{chinese}", "zh-2.html": f"<p>{chinese[:300]}改{chinese[300:]}"}
    pages |= {"blank.html": "<div id=a></div>", "blank-2.html": "<div id=a><img src=b></div>"}
    add(database, pages)
    names = {
        row["url"].rpartition("/")[2]: row["original"].rpartition("/")[2]
        for row in database.describe(limit=0).duplicates
    }
    sessions = {f"1-session{n}.html": "1.html" for n in range(12)}
    assert names == sessions | {"2-edited.html": "2.html", "zh-2.html": "zh.html"}


@pytest.mark.parametrize("seed", range(2))
def test_selectors_are_exact_on_pages_of_random_parts_and_the_outline_stays_short(database, seed):
    chance = random.Random(seed)
    pages = {
        f"{n}.html": "".join(
            f'<p class="{word} {escape(ODD)}">{prose(n, 2)} {word}</p>'
            for word in chance.sample(WORDS[n % 12 * 6 : n % 12 * 6 + 9], 4)
        )
        for n in range(70)
    }
    add(database, pages)
    found = database.describe()
    assert sum(kind.pages for kind in found.kinds) == 70
    for kind in found.kinds:
        assert list(database.query(f"{kind.selector} ! pb:url(.)")) == kind.urls
    assert found.kind_count > 10
    assert str(found).count("\nKind ") == 10


def test_it_follows_the_collection_and_the_time(database):
    add(database, {f"{n}.html": story(n) for n in range(3)}, at="2024-01-01", collection="a b")
    add(database, {"0.html": listing(1)}, at="2024-02-01", collection="a b")
    add(database, {"9.html": story(9)}, at="2024-01-01", collection="other")
    assert [kind.pages for kind in database.describe().kinds] == [3, 1]
    [kind] = database.describe(collection="a b", as_of="2024-01-15").kinds
    rows = json.loads(command(*shlex.split(kind.command)[1:], "--format", "json"))
    assert [row["title"] for row in rows] == ["Story 0", "Story 1", "Story 2"]


def test_the_answer_is_kept_until_it_is_damaged_or_its_pages_are_erased(database):
    def steps():
        told = []
        database.describe(progress=lambda *step: told.append(step))
        return told

    database.create()
    assert str(database.describe()).startswith("There are no pages")
    add(database, {"a.html": story(1), "b.html": story(2)})
    assert steps()[-1] == (2, 2)
    assert not steps()
    catalog = sqlite3.connect(database.path / "pagebase.sqlite", isolation_level=None)
    catalog.execute("UPDATE descriptions SET value = substr(value, 1, 40)")
    assert steps()
    database.remove("https://site.test/a.html")
    database.compact(drop_history=True)
    assert catalog.execute("SELECT count(*) FROM descriptions").fetchone() == (0,)
    catalog.close()


def test_pdfs_and_huge_files_are_kinds(database, monkeypatch):
    monkeypatch.setattr("pagebase.learn.describe.weights.Study.LARGEST_PAGE", 100)
    database.add(list((ROOT / "examples/documents/site").glob("*.pdf")))
    add(database, {"all.json": api(1)})
    pdf, huge = database.describe().kinds
    assert (pdf.format, len(database.query(pdf.query))) == ("pdf", 2)
    assert [row["id"] for row in database.query(huge.query).rows()] == ["0", "1", "2", "3"]


def test_odd_data_gives_commands_that_run(database):
    pages = {f"s{n}.xml": f'<s xmlns="urn:s" id="{n}"><t c="{n}.5" u="C"/></s>' for n in (1, 2)}
    pages |= {"names.csv": "a,b\n", "one.json": "7", "keys.json": '{"a\u200cb": 1, "$ \'": 2}'}
    add(database, pages | {"empty.html": "<p>"})
    found = database.describe()
    assert examples(found.kinds[0]).keys() == {"id", "c"}
    for kind in found.kinds:
        rows = json.loads(command(*shlex.split(kind.command)[1:], "--format", "json"))
        assert {row["url"] for row in rows} <= set(kind.urls)


def test_a_long_query_comes_through_a_pipe(shop, monkeypatch):
    monkeypatch.setattr("pagebase.learn.describe.commands._LONGEST_QUERY", 10)
    [kind] = shop[0].describe(kind=1).kinds
    writer, reader = (shlex.split(part)[1:] for part in kind.command.split(" | "))
    rows = CliRunner().invoke(main, reader, input=command(*writer)).stdout.splitlines()
    assert [json.loads(row)["url"] for row in rows] == kind.urls


def test_one_url_in_two_collections_may_be_of_two_kinds(database):
    add(database, {"a.html": story(1)}, collection="old")
    add(database, {"a.html": listing(1)}, collection="new")
    assert [len(database.query(kind.selector)) for kind in database.describe().kinds] == [1, 1]


def test_a_read_only_database_is_described_and_left_alone(database):
    add(database, {"a.html": story(1), "b.html": story(2)})
    database.close()
    for path in [database.path, *database.path.rglob("*")]:
        path.chmod(0o555)
    before = file_system_state(database.path)
    answer = run("describe", database.path, prelude=respecting_permissions())
    assert answer.stdout.startswith(b"2 pages of 1 kind"), answer.stderr
    assert file_system_state(database.path) == before


def described(db, folder, pages):
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_text(page, "utf-8")
    db.add(sorted(folder.glob("*.html")))
    [kind] = db.describe().kinds
    return kind


@pytest.mark.parametrize("dialog", ["<h1>Added to your basket</h1>", "<h1 hidden>Offer</h1>"])
def test_a_dialog_s_heading_is_not_the_page_s(db, tmp_path, dialog):
    names = [f"Tea {n}" for n in range(4)]
    pages = [
        framed(f"{name} - Shop", f'{dialog * (n > 0)}<h1 id="name">{name}</h1><p>{prose(n, 9)}')
        for n, name in enumerate(names)
    ]
    kind = described(db, tmp_path, pages)
    rows = {row.pop("url"): row for row in db.query(kind.query)}
    assert [row["heading"] for row in rows.values()] == names
    assert {it["name"]: it["example"] for it in kind.values}["heading"] == (
        rows[kind.example]["heading"]
    )


def test_a_long_list_is_the_subject_beside_as_much_other_text(db, tmp_path):
    pages = [
        framed(f"Teas {n}", f"<p>{prose(-n, 50)}<ul>{cards(range(n * 12, n * 12 + 12))}</ul>")
        for n in range(1, 5)
    ]
    assert len(db.query(described(db, tmp_path, pages).query)) == 48


def test_a_class_of_body_parts_kinds_only_with_markup_of_their_own(db, tmp_path):
    player = '<div id="player" class="film"><hr class="seek"><br class="sound"></div>'
    for body, extra in [("green", ""), ("black", ""), ("video", player)]:
        for n in range(20 if extra else 21):
            page = story(f"{body} {n}", extra).replace("<nav", f'<body class="{body}"><nav')
            (tmp_path / f"{body}{n}.html").write_text(page, "utf-8")
    db.add(sorted(tmp_path.glob("*.html")))
    assert [kind.pages for kind in db.describe().kinds] == [42, 20]
