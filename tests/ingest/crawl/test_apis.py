import json
from urllib.parse import parse_qs, urlsplit

import pytest

from pagebase import UsageError
from tests.ingest.cleaning.test_data import pdf
from tests.sites import crawl, links, stored

NAMES = "/json/items/name/string()"


def answer(value):
    return 200, {"Content-Type": "application/json"}, json.dumps(value)


def listing(page):
    more = page < 3
    return answer(
        {
            "items": [{"name": f"n{page}"}],
            "page": page,
            "pages": 3,
            "next": page + 1 if more else None,
            "cursor": f"é+{page + 1}" if more else None,
            "links": {"next": f"/api?page={page + 1}" if more else None},
        }
    )


def by_query(request):
    query = parse_qs(urlsplit(request.path).query)
    return listing(int(query.get("page", ["1"])[0].removeprefix("é+")))


@pytest.mark.parametrize(
    "follow",
    [
        "/json/links/next",
        "/json[page < pages] ! ('?page=' || page + 1)",
        "/json/cursor/text() ! ('?page=' || encode-for-uri(.))",
    ],
)
def test_an_api_is_walked(db, site, follow):
    site.routes["/api?*"] = by_query
    assert crawl(db, site.url + "/api", follow=follow).failed == ()
    assert list(db.query(NAMES)) == ["n1", "n2", "n3"]
    assert crawl(db, site.url + "/api", follow=follow).unchanged == 3


def test_keep(db, site):
    site.routes["/api?*"] = by_query
    crawl(db, site.url + "/api", follow="/json/links/next", keep="/json/page > 1")
    assert list(db.query(NAMES)) == ["n2", "n3"]


@pytest.mark.parametrize(
    ("follow", "second"),
    [
        ("map {'variables': map {'after': /json/cursor}}", "é+2"),
        ("/json[page < pages] ! map {'variables': map {'after': page + 1}}", 2),
        ("map {'variables': map {'after': /json/next}}", 2),
    ],
)
def test_a_map_changes_the_posted_body(db, site, follow, second):
    bodies = []

    def search(request):
        assert (request.method, request.headers["Content-Type"]) == ("POST", "application/json")
        bodies.append(json.loads(request.body))
        return listing(int(str(bodies[-1]["variables"].get("after", 1))[-1]))

    site.routes["/api"] = search
    body = {"token": "secret", "variables": {"q": "tea"}}
    crawl(db, site.url + "/api", follow=follow, post=body, max_pages=2)
    assert crawl(db, site.url + "/api", follow=follow, post=body).resumed
    assert list(db.query(NAMES)) == ["n1", "n2", "n3"]
    assert bodies[:2] == [body, {"token": "secret", "variables": {"q": "tea", "after": second}}]
    assert type(bodies[1]["variables"]["after"]) is type(second)
    assert "secret" not in "".join(stored(db, site))
    assert crawl(db, site.url + "/api", follow=follow, post=body).unchanged == 3


def test_the_body_goes_only_to_the_start_address(db, site):
    site.routes |= {"/api?*": by_query, "/n1": answer({})}
    crawl(
        db, site.url + "/api", follow=["/json/links/next", "/json/items/name[. = 'n1']"], post="{}"
    )
    assert {(it.path, it.body) for it in site.requests if it.path != "/robots.txt"} == {
        *((path, b"{}") for path in ("/api", "/api?page=2", "/api?page=3")),
        ("/n1", b""),
    }


def test_a_body_that_is_not_json_is_refused(db, site):
    with pytest.raises(UsageError, match="--post takes JSON"):
        crawl(db, site.url, post="q=tea")


def test_linked_data_is_stored_and_a_pdf_only_if_a_rule_leads_to_it(db, site):
    site.routes |= {
        "/": links("a.csv", "b", "c.pdf"),
        "/a.csv": (200, {"Content-Type": "text/plain"}, "a;b\n1;2"),
        "/b": (200, {"Content-Type": "application/octet-stream"}, '[{"a": 1}]'),
        "/c.pdf": (200, {"Content-Type": "application/pdf"}, pdf([(600, "Terms")])),
    }
    crawl(db, site.url)
    assert [row["kind"] for row in db.list()] == ["html", "csv", "json"]
    crawl(db, site.url, follow="//a", depth=1)
    assert list(db.query("//section/p/string()")) == ["Terms"]
    assert db.add(site.url + "/a.csv", site.url + "/b", site.url + "/c.pdf").unchanged == 3
