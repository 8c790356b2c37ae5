"""A login form or a check for bots that answers with status 200 replaces no good pages."""

import uuid

import pytest

from tests.loading import indexed, run
from tests.sites import crawl, links

ITEMS = ["/a", "/b", "/c", "/d", "/e"]
LOGIN = "<p>Log in</p><input type=password>"


def challenge(request):
    token = uuid.uuid4()
    return f"<script>go('{request.path}')</script><p title={request.path}>Wait. Request {token}"


@pytest.fixture
def shop(db, site):
    site.routes |= {"/": links(*ITEMS), **{path: f"<p>{path}" for path in ITEMS}}
    crawl(db, site.url)
    return site


@pytest.mark.parametrize("answer", [LOGIN, challenge])
@pytest.mark.parametrize("options", [{}, {"max_pages": 5}, {"keep": "/html"}], ids=str)
@pytest.mark.parametrize("batch_seconds", [0, 60])
def test_most_pages_do_not_become_one(db, shop, monkeypatch, answer, options, batch_seconds):
    monkeypatch.setattr("pagebase.ingest.crawl.crawler.BATCH_SECONDS", batch_seconds)
    shop.routes |= dict.fromkeys(ITEMS, answer)
    for _ in range(2):
        report = crawl(db, shop.url, **options)
        assert "one and the same page" in report.failed[-1].cause
        assert (len(report.missing), report.removed) == (4 if "max_pages" in options else 5, ())
        assert (sorted(indexed(db)), db.check().problems) == (ITEMS, ())
    assert crawl(db, shop.url, accept=True).failed == ()
    assert not set(indexed(db)) & set(ITEMS)
    assert crawl(db, shop.url).failed == ()


def test_the_command_fails_and_a_renewed_login_changes_nothing(db, shop):
    working = dict(shop.routes)
    shop.routes |= dict.fromkeys(ITEMS, LOGIN)
    assert run("crawl", db.path, shop.url, "--delay", "0").returncode == 3
    shop.routes |= working
    assert (crawl(db, shop.url).unchanged, sorted(indexed(db))) == (6, ITEMS)


@pytest.mark.parametrize("max_pages", [5, 6, 100])
def test_a_few_pages_may_become_one(db, shop, max_pages):
    shop.routes |= dict.fromkeys(ITEMS[:2], "<p>Sold out")
    report = crawl(db, shop.url, max_pages=max_pages)
    assert (report.changed, report.failed, report.removed) == (2, (), ())
    assert sorted(indexed(db)) == [*ITEMS[2:], "Sold out", "Sold out"]


def test_pages_that_always_read_the_same_may_change_together(db, site):
    site.routes["/"] = links(*ITEMS)
    for title in ("Shop", "New shop"):
        site.routes |= {it: f"<title>{title}</title><script>show('{it}')</script>" for it in ITEMS}
        report = crawl(db, site.url)
    assert (report.changed, report.failed) == (5, ())
