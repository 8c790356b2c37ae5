import gzip
import random
import time
from email.utils import formatdate

import pytest

from pagebase.ingest.crawl import politeness
from tests.sites import crawl, links, redirect, stored

TEXT = {"Content-Type": "text/plain"}


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(politeness, "_FIRST_BACKOFF_SECONDS", 0.01)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_the_longest_rule_of_robots_wins_also_after_a_redirect(db, site, mark):
    rules = "User-agent: *\r\nDisallow: /shop\r\nAllow: /shop/list\r\nDisallow: /*.pdf$\r\n"
    site.routes |= {
        "/robots.txt": (200, TEXT, mark + rules),
        "/": links("shop/cart", "shop/list", "a.pdf?view", "r1", "r2"),
        "/r1": redirect("/shop/secret"),
        "/r2": redirect("/a.pdf"),
        **dict.fromkeys(("/shop/list", "/a.pdf?view"), "<p>allowed"),
    }
    assert crawl(db, site.url).skipped == {"robots.txt": 3}
    assert site.asked() == ["/", "/a.pdf?view", "/r1", "/r2", "/shop/list"]
    assert "robots.txt" in crawl(db, site.url + "/shop").failed[0].cause


@pytest.mark.parametrize(("status", "pages"), [(404, 1), (403, 1), (500, 0), (429, 0), (None, 0)])
def test_a_missing_robots_allows_all_and_a_failing_one_nothing(db, site, status, pages):
    site.routes |= {"/robots.txt": status, "/": "<p>a"}
    report = crawl(db, site.url)
    assert (len(site.asked()), report.added, len(report.failed)) == (pages, pages, 1 - pages)


def test_robots_addresses_pagebase_by_name_and_can_be_ignored(db, site):
    site.routes |= {"/robots.txt": "User-agent: pagebase\nDisallow: /", "/": "<p>a"}
    assert crawl(db, site.url).added == 0
    assert crawl(db, site.url, ignore_robots=True).added == 1


@pytest.mark.parametrize(("delay", "robots"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_to_a_host_are_spaced(db, site, delay, robots):
    site.routes |= {"/robots.txt": robots, "/": links(*"abc")}
    started = time.monotonic()
    crawl(db, site.url, delay=delay)
    assert len(site.requests) == 5
    assert all(it.time >= started + 0.1 * n for n, it in enumerate(site.requests))


def test_failures_are_retried_a_bounded_number_of_times(db, site):
    answers = iter([503, None, links("down", "denied")])
    site.routes |= {"/": lambda _: next(answers), "/down": 502, "/denied": 403}
    assert len(crawl(db, site.url, retries=2).failed) == 2
    assert site.asked() == ["/"] * 3 + ["/denied"] + ["/down"] * 3


def test_retry_after_is_waited_for(db, site):
    answers = iter([(429, {"Retry-After": "1"}, ""), "<p>a"])
    site.routes["/"] = lambda _: next(answers)
    assert crawl(db, site.url, retries=1).added == 1
    assert site.requests[-1].time >= site.requests[-2].time + 1


@pytest.mark.parametrize("pause", ["3600", formatdate(time.time() + 7200, usegmt=True)], ids=len)
def test_a_long_retry_after_stops_the_crawl_where_it_is(db, site, pause):
    site.routes |= {"/": links("a", "b"), "/a": (503, {"Retry-After": pause}, ""), "/b": "<p>b"}
    report = crawl(db, site.url, retries=1, concurrency=1)
    assert "asks for a pause" in report.stopped
    assert (report.is_complete, site.asked()) == (False, ["/", "/a"])
    site.routes["/a"] = "<p>a"
    assert crawl(db, site.url).resumed
    assert stored(db, site) == ["/", "/a", "/b"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (redirect("/"), "redirects more than 20 times"),
        (redirect("file:///page.html"), "not http or https"),
        ((200, {"Content-Type": "image/png"}, "PNG"), "image/png, not HTML"),
        ((200, {"Content-Type": "application/xml"}, "<a><b></a>"), "not well-formed"),
        (304, "answered 304"),
        (404, "answered 404"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_start_page_fails_with_its_cause(db, site, answer, cause):
    site.routes["/"] = answer
    [failure] = crawl(db, site.url).failed
    assert cause in failure.cause


def test_a_gzip_file_is_capped_by_its_decoded_size(db, site, monkeypatch):
    monkeypatch.setattr("pagebase.ingest.inputs.MAX_PAGE_BYTES", 1 << 20)
    site.routes["/"] = gzip.compress(b"<html>" + b" " * (2 << 20))
    assert "larger than the limit" in crawl(db, site.url).failed[0].cause


def test_odd_headers_and_pages_never_crash_a_crawl(db, site, names):
    rng = random.Random(5)
    fields = ["Location", "Retry-After", "ETag", "Last-Modified", "Set-Cookie", "Content-Type"]
    values = ["", "\xff\xb2", "//", "http://[", "-1", "a\r\n b", "%", "=;=", "x" * 70000, "/0"]
    bodies = ["", "\0\1\2\3\4", "<base href=data:,><a href=x>", "<urlset>", "<rss>", b"\x1f\x8b"]
    for number in range(150):
        headers = {field: rng.choice(values) for field in rng.sample(fields, 2)}
        site.routes[f"/{number}"] = (rng.choice([200, 200, 301, 503]), headers, rng.choice(bodies))
    site.routes["/"] = links(*range(150), "//a..test", "//%", "?" + "q" * 70000)
    site.routes["/robots.txt"] = b"User-agent: *\nCrawl-delay: nan\nDisallow: /\xff%"
    first, second = (crawl(db, site.url, allow_host="*.test") for _ in range(2))
    assert (second.unchanged, second.stored) == (first.stored, 0)
    assert first.stored > 5 < len(first.failed)
