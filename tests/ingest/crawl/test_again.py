import signal
import threading

import pytest

from tests.loading import indexed, paragraphs, start, wait_until
from tests.sites import crawl, links, redirect, stored


@pytest.fixture
def shop(site):
    site.routes |= {"/": links("a", "b"), "/a": "<p>A</p>", "/b": "<p>B</p>"}
    return site


def test_a_second_crawl_transfers_no_bodies(db, shop):
    shop.routes["/b"] += links("data")
    shop.routes["/data"] = (200, {"Content-Type": "image/png"}, b"PNG")
    crawl(db, shop.url)
    shop.bodies.clear()
    report = crawl(db, shop.url)
    assert (report.stored, report.unchanged, shop.bodies) == (0, 3, [])
    assert report.skipped == {"not HTML or XML": 1}
    assert all(row["checked"] > row["fetched"] for row in db.list(history=True))


def test_one_connection_serves_a_whole_second_crawl(db, shop):
    shop.routes["/b"] += links("missing", "more")
    crawl(db, shop.url)
    shop.clients.clear()
    crawl(db, shop.url, concurrency=1)
    assert len(shop.clients) == 1


def test_last_modified_alone_revalidates_and_no_validator_stores_no_copy(db, shop):
    date = {"ETag": None, "Last-Modified": "Tue, 05 Mar 2024 10:00:00 GMT"}
    shop.routes["/a"] = lambda it: (
        304 if it.headers["If-Modified-Since"] == date["Last-Modified"] else (200, date, "<p>A")
    )
    shop.routes["/b"] = (200, {"ETag": None}, "<p>B")
    crawl(db, shop.url)
    shop.bodies.clear()
    assert (crawl(db, shop.url).unchanged, shop.bodies) == (3, ["/b"])


def test_the_links_of_a_list_page_that_answers_304_are_followed(db, shop):
    shop.routes["/b"] = 500
    crawl(db, shop.url, keep="//p")
    shop.routes["/b"] = "<p>B</p>"
    shop.bodies.clear()
    report = crawl(db, shop.url, keep="//p")
    assert (shop.bodies, report.link_pages, indexed(db)) == (["/b"], 1, ["A", "B"])


def test_a_to_b_and_back_is_three_versions(db, site):
    for text in "ABAA":
        site.routes["/"] = f"<p>{text}</p>"
        crawl(db, site.url)
    assert (paragraphs(db, history=True), indexed(db)) == (["A", "B", "A"], ["A"])


def test_a_server_error_leaves_the_last_good_version(db, shop):
    crawl(db, shop.url)
    shop.routes["/a"] = (500, {}, "<p>oops")
    [failure] = crawl(db, shop.url).failed
    assert (failure.source, indexed(db)) == (shop.url + "/a", ["A", "B"])


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_is_marked_even_if_nothing_links_to_it(db, shop, status):
    crawl(db, shop.url)
    shop.routes |= {"/": links("b"), "/a": status}
    assert crawl(db, shop.url).removed == (shop.url + "/a",)
    assert indexed(db) == ["B"]
    assert list(db.query("pb:history('pages')//p/string()")) == ["A", "B"]
    shop.asked()
    crawl(db, shop.url)
    assert shop.asked() == ["/", "/b"]


@pytest.mark.parametrize("status", [301, 302])
def test_a_page_that_has_moved_is_not_there_twice(db, shop, status):
    crawl(db, shop.url)
    shop.routes |= {"/a": redirect("/new", status), "/new": "<p>A</p>"}
    crawl(db, shop.url)
    assert indexed(db) == ["B", "A"]


def test_validators_are_not_trusted_for_other_rules_or_a_page_that_was_taken_out(db, shop):
    crawl(db, shop.url, keep="//p = 'A'")
    crawl(db, shop.url, keep="//p")
    db.remove(shop.url + "/a")
    db.compact(drop_history=True)
    assert crawl(db, shop.url, keep="//p").added == 1
    assert indexed(db) == ["B", "A"]


@pytest.mark.parametrize("first_rule", ["//p", None])
def test_new_only_asks_for_link_pages_and_new_pages(db, shop, first_rule):
    shop.routes |= {"/": links("a", "list"), "/list": links("b")}
    crawl(db, shop.url, keep=first_rule)
    shop.routes |= {"/list": links("b", "c"), "/c": "<p>C</p>", "/a": "<p>changed"}
    shop.asked()
    report = crawl(db, shop.url, keep="//p", new_only=True)
    assert (shop.asked(), report.skipped) == (["/", "/c", "/list"], {"stored already": 2})
    assert indexed(db) == ["A", "B", "C"]


def test_a_cap_is_the_same_on_every_run_until_it_is_raised(db, shop):
    for _ in range(2):
        report = crawl(db, shop.url, max_pages=2)
        assert (shop.asked(), report.is_complete, report.resumed) == (["/", "/a"], False, False)
    assert (crawl(db, shop.url).resumed, shop.asked()) == (True, ["/b"])
    crawl(db, shop.url, max_pages=2)
    assert not crawl(db, shop.url, restart=True).resumed


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_crawl_resumes(db, site, how):
    release = threading.Event()
    site.routes |= {f"/{n}": links(n + 1) for n in range(8)} | {"/8": "<p>end"}
    site.routes["/5"] = lambda _: release.wait(60) and links(6)
    with start("crawl", db.path, site.url + "/0", "--delay", "0") as process:
        wait_until(lambda: any(request.path == "/5" for request in site.requests))
        process.send_signal(how)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
    release.set()
    site.asked()
    assert crawl(db, site.url + "/0").resumed
    assert site.asked() == ["/5", "/6", "/7", "/8"]
    assert stored(db, site, history=True) == [f"/{n}" for n in range(9)]


def test_a_failing_robots_stops_the_walk_until_it_answers(db, shop):
    crawl(db, shop.url, max_pages=1)
    for status in (503, 503, None):
        shop.routes["/robots.txt"] = status
        report = crawl(db, shop.url)
        assert (report.is_complete, len(report.failed)) == (False, 1)
    del shop.routes["/robots.txt"]
    shop.asked()
    assert (crawl(db, shop.url).is_complete, shop.asked()) == (True, ["/a", "/b"])


@pytest.mark.parametrize("recovers", [True, False])
def test_one_hosts_robots_holds_up_neither_the_rest_nor_later_walks(db, shop, other, recovers):
    other.routes |= {"/robots.txt": 503, "/": "<p>other"}
    report = crawl(db, other.url, shop.url)
    assert (report.is_complete, indexed(db)) == (False, ["A", "B"])
    other.routes["/robots.txt"] = 404 if recovers else 503
    report = crawl(db, other.url, shop.url)
    assert (report.is_complete, report.added, len(report.failed)) == (True, recovers, not recovers)
