"""Stored pages that are gone leave the collection, and no others do."""

import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import pagebase
from pagebase.store.catalog import schema
from tests.loading import indexed, run
from tests.sites import crawl, links, redirect, stored

ITEMS = ["/a", "/b", "/c", "/d"]
XML = {"Content-Type": "application/xml"}


@pytest.fixture
def shop(site):
    site.routes |= {"/": links(*ITEMS), **{path: f"<p>{path}" for path in ITEMS}}
    return site


def search(site, sizes, link="?q={q}&page={next}", method="get"):
    """`sizes` has the number of pages for each word."""
    session = {}

    def results(request):
        asked = dict(parse_qsl(request.body.decode() or request.path.partition("?")[2]))
        q, page = session.setdefault("q", ""), int(asked.get("page", 1))
        q = session["q"] = asked.get("q", q)
        onward = f"<a href='{link.format(q=q, next=page + 1)}'>Next</a>"
        return f"<p>{q}{page}</p>" + onward * (page < sizes[q])

    site.routes |= {"/": f"<form method={method} action=/r><input name=q></form>", "/r?*": results}


@pytest.mark.parametrize(
    "change",
    [
        {"/a": redirect("/")},
        {"/a": redirect("/b", 307)},
        {"/a": redirect("/nowhere")},
        {"/a": redirect("http://127.0.0.2:1/")},
        {"/a": redirect("/closed")},
        {"/a": "<h1>No longer sold</h1>"},
        {"/": links(*ITEMS[1:])},
    ],
    ids=str,
)
def test_a_page_that_is_gone_leaves_and_can_come_back(db, shop, change):
    shop.routes["/robots.txt"] = "User-agent: *\nDisallow: /closed"
    crawl(db, shop.url, keep="//p")
    before = dict(shop.routes)
    shop.routes |= change
    report = crawl(db, shop.url, keep="//p")
    assert (report.removed, report.failed, indexed(db)) == ((shop.url + "/a",), (), ITEMS[1:])
    assert list(db.query("pb:history('pages')//p/string()")) == ITEMS
    assert crawl(db, shop.url, keep="//p").removed == ()
    shop.routes |= before
    assert (crawl(db, shop.url, keep="//p").added, db.check().problems) == (1, ())


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (redirect("/login?next=x"), "4 redirected to http.*/login"),
        (redirect("/login", 301), "4 redirected to http.*/login"),
        (redirect("http://127.0.0.2:1/sso"), "4 redirected to http.*/sso"),
        ("<form>Log in</form>", "4 no longer kept"),
        (404, "4 not found"),
    ],
    ids=str,
)
@pytest.mark.parametrize("paths", [ITEMS, ["/", *ITEMS]], ids=len)
def test_most_pages_do_not_go_until_that_is_accepted(db, shop, answer, reason, paths):
    crawl(db, shop.url, keep="//p")
    shop.routes |= dict.fromkeys(paths, answer) | {"/login?*": "<form>Log in</form>"}
    for _ in range(2):
        report = crawl(db, shop.url, keep="//p")
        assert (report.removed, len(report.missing), indexed(db)) == ((), 4, ITEMS)
    reason += "|4 no longer linked" * ("/" in paths)
    assert re.search(f"4 of 4 .*({reason}).*--accept", report.failed[-1].cause)
    report = crawl(db, shop.url, keep="//p", accept=True)
    assert (len(report.removed), report.missing, indexed(db)) == (4, (), [])


def test_the_command_fails_and_a_renewed_login_loses_nothing(db, shop):
    def command(*options):
        return run("crawl", db.path, shop.url, "--delay", "0", *options)

    command()
    working = dict(shop.routes)
    expired = dict.fromkeys(working, redirect("/login")) | {"/login": "Log in"}
    shop.routes |= expired
    result = command()
    assert result.returncode == 3
    assert f"redirects to {shop.url}/login" in result.stderr
    shop.routes |= working
    assert "1 removed" in command().stderr
    assert stored(db, shop) == ["/", *ITEMS]
    shop.routes |= expired
    assert (command("--accept").returncode, stored(db, shop)) == (0, ["/login"])


def test_a_crawl_does_not_log_itself_out(db, shop):
    exits = ["/logout", "/users/sign_out/", "/login.php?action=logout&n=1", "/LogOff.aspx"]
    shop.routes["/"] = links(*exits, "/logout-explained")
    assert crawl(db, shop.url, header="Cookie: id=1").skipped == {"would log out": 4}
    assert shop.asked() == ["/", "/logout-explained"]
    assert len(crawl(db, shop.url).broken) == 5


def test_new_pages_do_not_let_a_refused_removal_pass_later(db, shop):
    crawl(db, shop.url, keep="//p")
    shop.routes |= {"/": links(*range(9)), **{f"/{n}": "<p>new" for n in range(9)}}
    assert [len(crawl(db, shop.url, keep="//p").missing) for _ in range(2)] == [4, 4]


def test_a_site_whose_pages_all_move_needs_no_accept(db, shop):
    crawl(db, shop.url, keep="//p")
    for path in ITEMS:
        shop.routes |= {f"/new{path}": shop.routes[path], path: redirect(f"/new{path}", 301)}
    assert len(crawl(db, shop.url, keep="//p").removed) == 4
    assert indexed(db) == ITEMS


@pytest.mark.parametrize("other", ["add before", "add after", "add between", "crawl"])
def test_a_page_that_something_else_stored_too_stays(db, shop, other):
    page = shop.url + "/a"
    if other == "add before":
        db.add(page)
    crawl(db, shop.url)
    if other == "crawl":
        crawl(db, page)
    elif other != "add before":
        db.add(page)
    if other == "add between":
        crawl(db, shop.url)
    shop.routes["/"] = links("c", "d")
    assert crawl(db, shop.url).removed == (shop.url + "/b",)
    assert (crawl(db, shop.url).removed, indexed(db)) == ((), ["/a", "/c", "/d"])


def test_a_page_leaves_with_the_last_crawl_that_had_it(db, shop):
    rules = ("//a", "//a/@href")
    for rule in rules:
        crawl(db, shop.url, follow=rule)
    crawl(db, shop.url, collection="other")
    shop.routes["/"] = links(*ITEMS[1:])
    assert [len(crawl(db, shop.url, follow=rule).removed) for rule in rules] == [0, 1]
    assert "/a" in stored(db, shop, collection="other")


@pytest.mark.parametrize("answer", [redirect("/"), "<h1>not kept"], ids=str)
def test_a_page_that_only_add_stored_stays(db, shop, answer):
    db.add(shop.url + "/a")
    shop.routes["/a"] = answer
    assert (crawl(db, shop.url, keep="//p").removed, indexed(db)) == ((), ITEMS)


@pytest.mark.parametrize("answer", [404, 410, redirect("/b", 301)], ids=str)
def test_a_page_that_its_server_dropped_leaves_whoever_stored_it(db, shop, answer):
    db.add(shop.url + "/a")
    shop.routes["/a"] = answer
    report = crawl(db, shop.url, keep="//p")
    assert (report.removed, report.broken, report.failed) == ((shop.url + "/a",), (), ())


def test_most_added_pages_do_not_go_at_once_either(db, shop):
    db.add([shop.url + path for path in ITEMS])
    working = dict(shop.routes)
    shop.routes |= dict.fromkeys(ITEMS, 404)
    assert [len(crawl(db, shop.url).missing) for _ in range(2)] == [4, 4]
    shop.routes |= working | {"/": links(*ITEMS[1:])}
    assert (crawl(db, shop.url).failed, indexed(db)) == ((), ITEMS)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"/list": 500}, {}),
        ({"/list": None}, {}),
        ({"/list": (200, {"Content-Type": "text/plain"}, "Back soon")}, {}),
        ({"/robots.txt": "User-agent: *\nDisallow: /list"}, {}),
        ({"/list": links("more"), "/more": 503}, {}),
        ({"/": 500}, {}),
        ({"/": 404}, {}),
        ({"/list": ""}, {"new_only": True}),
        ({"/list": links("more"), "/more": links("d")}, {"depth": 2}),
        ({}, {"depth": 1}),
        ({}, {"max_pages": 3}),
    ],
    ids=str,
)
@pytest.mark.parametrize("keep", [None, "//p"])
def test_a_page_that_the_walk_could_not_see_stays(db, shop, change, options, keep):
    shop.routes |= {"/": links("a", "b", "c", "list"), "/list": links("d")}
    crawl(db, shop.url, keep=keep)
    shop.routes |= change
    for _ in range(2):
        crawl(db, shop.url, keep=keep, **options)
        assert indexed(db) == ITEMS


def test_a_failure_before_a_resumption_still_protects(db, shop):
    shop.routes |= {"/": links("list", "a", "b", "c"), "/list": links("d")}
    crawl(db, shop.url)
    shop.routes |= {"/list": 500, "/a": redirect("/")}
    assert crawl(db, shop.url, max_pages=3).removed == ()
    report = crawl(db, shop.url)
    assert (report.resumed, report.removed) == (True, (shop.url + "/a",))


def test_a_failure_that_hides_nothing_holds_nothing_back(db, shop):
    shop.routes |= {"/": links("down", *ITEMS), "/down": 500, "/b": "<p>/b" + links("/")}
    crawl(db, shop.url, keep="//p")
    shop.routes |= {"/": links("down", *ITEMS[1:]), "/b": 500}
    assert crawl(db, shop.url, keep="//p").removed == (shop.url + "/a",)


def test_entries_outlive_their_feed_until_their_server_drops_them(db, shop):
    def feed(*paths):
        items = "".join(f"<item><link>{shop.url}{path}</link></item>" for path in paths)
        return 200, XML, f"<rss><channel>{items}</channel></rss>"

    shop.routes["/"] = feed(*ITEMS)
    crawl(db, shop.url, keep="//p")
    shop.routes |= {"/": feed("/d"), "/a": redirect("/")}
    for _ in range(2):
        assert crawl(db, shop.url, keep="//p").failed == ()
        assert indexed(db) == ITEMS[1:]


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("link", ["?q={q}&page={next}", "?page={next}"])
def test_the_old_last_pages_of_a_search_leave(db, site, method, link):
    search(site, sizes := {"a": 4, "b": 2}, link, method)
    crawl(db, site.url, form={"q": ["a", "b"]})
    sizes["a"] = 2
    results = site.routes["/r?*"]
    site.routes["/r?*"] = lambda it: 500 if "page=2" in it.path else results(it)
    assert crawl(db, site.url, form={"q": ["a", "b"]}).removed == ()
    site.routes["/r?*"] = results
    assert len(crawl(db, site.url, form={"q": ["a", "b"]}).removed) == 2
    assert sorted(indexed(db)) == ["a1", "a2", "b1", "b2"]


def as_format_3(db):
    """Takes out what format 4 records of crawls, and applies its migration again."""
    db.close()
    migration = Path(schema.__file__).with_name("migrations") / "4-crawls.sql"
    columns = ("hides_pages", "hides_results", "has_failures", "awaits_robots")
    with closing(sqlite3.connect(db.path / "pagebase.sqlite")) as connection:
        connection.executescript(
            "DROP TABLE crawl_pages; DROP TABLE session_parameters;"
            "ALTER TABLE walked DROP is_feed;"
            + "".join(f"ALTER TABLE walks DROP {column};" for column in columns)
            + migration.read_text(encoding="utf-8")
        )
    return pagebase.Database(db.path)


def test_crawls_from_format_3_know_their_pages(db, shop):
    shop.routes["/added?x"] = "<p>added"
    db.add(shop.url + "/added?x")
    for collection in ("pages", "copy"):
        crawl(db, shop.url, collection=collection)
    crawl(db, shop.url, max_pages=2)
    with as_format_3(db) as db:
        assert crawl(db, shop.url).removed == ()
        shop.routes |= {"/": links(*ITEMS[1:]), "/b": redirect("/")}
        for collection in ("pages", "copy"):
            assert len(crawl(db, shop.url, collection=collection).removed) == 2
        assert stored(db, shop, collection="pages") == ["/added?x", "/c", "/d", "/"]


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("link", ["?q={q}&page={next}", "?page={next}"])
def test_searches_from_format_3_know_their_pages(db, site, method, link):
    search(site, sizes := {"a": 3, "b": 2}, link, method)
    for word in sizes:
        crawl(db, site.url, form={"q": word})
    sizes["a"] = 2
    with as_format_3(db) as db:
        crawl(db, site.url, form={"q": "a"})
        assert sorted(indexed(db)) == ["a1", "a2", "b1", "b2"]


@pytest.mark.parametrize("seed", range(4))
def test_a_changing_site_leaves_what_is_reachable(db, site, seed):
    rng, paths = random.Random(seed), [f"/{n}" for n in range(15)]
    for _ in range(4):
        graph = {path: rng.sample(paths, rng.randint(1, 3)) for path in paths}
        dead = rng.sample(paths[1:], 3)
        site.routes |= {path: links(*targets) for path, targets in graph.items()}
        site.routes |= {path: rng.choice([404, redirect("/0")]) for path in dead}
        live = ["/0"]
        for path in live:
            live += [it for it in graph[path] if it not in live + dead]
        crawl(db, site.url + "/0", max_pages=rng.randint(1, 5), restart=True, accept=True)
        crawl(db, site.url + "/0", accept=True)
        assert set(stored(db, site)) == set(live)
