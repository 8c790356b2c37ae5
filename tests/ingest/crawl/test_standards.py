"""Redirects, addresses, cookies and refreshes, as browsers treat them."""

import pytest

from pagebase.ingest.crawl.robots import Robots
from tests.loading import indexed
from tests.sites import crawl, links, redirect, serving, stored


@pytest.fixture(params=["add", "crawl"])
def load(request, db):
    if request.param == "add":
        return db.add
    return lambda url: crawl(db, url, allow_host="127.0.0.*")


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirected_post(db, site, other, status):
    site.routes["/"] = "<form method=post action=go><input name=q></form>"
    site.routes["/go"] = redirect(f"{other.url}/found", status)
    other.routes["/found"] = "<p>found"
    crawl(db, site.url, form={"q": "a"}, allow_host="127.0.0.2", header="X-Key: k")
    sent = other.requests[-1]
    expected = ("POST", b"q=a", "null") if status > 303 else ("GET", b"", None)
    assert (sent.method, sent.body, sent.headers["Origin"]) == expected
    assert (sent.headers["Referer"], sent.headers["X-Key"]) == (f"{site.url}/", None)


TARGETS = ["/?q=100%&city=New%20York", "/50%/a%20b", "/%e9?a[]=1|2&b={%7e}", "/a//b", "/a?"]


@pytest.mark.parametrize("target", TARGETS)
def test_an_address_is_sent_as_it_is_written(site, load, target):
    site.routes |= {"/go": redirect(site.url + target), target: "<p>a"}
    assert load(f"{site.url}/go").added == 1
    assert site.requests[-1].path == target


def test_a_proxy_gets_the_address_as_it_is_written(db, site, other, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    db.add(site.url + TARGETS[0])
    assert other.asked() == [site.url + TARGETS[0]]


@pytest.mark.parametrize(
    ("encoding", "link", "sent"),
    [
        ("shift_jis", "/駅?q=駅&amp;r=%20#駅", "/%E9%A7%85?q=%89w&r=%20"),
        ("gbk", "/s?q=中文", "/s?q=%D6%D0%CE%C4"),
        ("windows-1252", "/s?q=é&#x99c5;", "/s?q=%E9%26%2339365%3B"),
        ("utf-16", "/s?q=é", "/s?q=%C3%A9"),
    ],
)
def test_a_links_query_is_in_the_pages_encoding(db, site, encoding, link, sent):
    site.routes["/"] = f"<meta charset={encoding}>{links(link)}".encode(encoding)
    crawl(db, site.url)
    assert site.requests[-1].path == sent


def test_cookies_of_one_name_are_all_sent_with_the_longest_path_first(site, load):
    site.routes |= {
        "/": redirect("/b", **{"Set-Cookie": "id=wide; Path=/"}),
        "/b": redirect("/shop/c", **{"Set-Cookie": "id=shop; Path=/shop"}),
    }
    load(site.url)
    assert site.requests[-1].headers["Cookie"] == "id=shop; id=wide"


def test_a_cookie_of_the_server_replaces_that_of_a_header(db, site):
    site.routes["/"] = redirect("/b", **{"Set-Cookie": "id=new"})
    crawl(db, site.url, header="Cookie: id=old; a=1; a=2")
    assert site.requests[-1].headers["Cookie"] == "a=1; a=2; id=new"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cookies_file_in_any_encoding(db, site, tmp_path, encoding):
    (jar := tmp_path / "jar").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\r\n", encoding)
    crawl(db, site.url, cookies=jar)
    assert site.requests[-1].headers["Cookie"] == "id=7"


@pytest.fixture
def netrc(tmp_path, monkeypatch):
    lines = (f"machine 127.0.0.{number} login a password b\n" for number in (1, 2))
    (tmp_path / "netrc").write_text("".join(lines))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))


def logins(server):
    return {request.headers["Authorization"] for request in server.requests}


def test_netrc_stays_on_the_port_that_was_given(site, load, netrc):
    with serving() as second:
        site.routes["/"] = redirect(second.url)
        load(site.url)
    assert (logins(site), logins(second)) == ({"Basic YTpi"}, {None})


def test_netrc_goes_to_an_unusual_port_only_of_an_allowed_host(db, site, other, netrc):
    site.routes["/"] = redirect(other.url)
    db.add(site.url)
    assert logins(other) == {None}
    crawl(db, site.url, allow_host="127.0.0.2")
    assert other.requests[-1].headers["Authorization"] == "Basic YTpi"


REFRESHES = [
    "2; /new",
    "0,/new",
    "0 new",
    " .5 ; URL = '/new' x",
    '1;url="/new"',
    "0;'/new",
    "url=/new",
]


@pytest.mark.parametrize("content", REFRESHES)
def test_a_refresh_is_followed(db, site, content):
    quoted = content.replace('"', "&quot;")
    site.routes |= {
        "/meta": f'<meta http-equiv=Refresh content="{quoted}">',
        "/header": (200, {"Refresh": content}, "<p>moved"),
        "/new": "<p>new",
    }
    for start in ("/meta", "/header", "/header"):
        crawl(db, site.url + start)
        assert site.asked() == [start, "/new"]


@pytest.mark.parametrize("content", ["30", "30;", "soon", ""])
def test_a_refresh_without_an_address_leads_nowhere(db, site, content):
    site.routes["/"] = (200, {"Refresh": content}, f'<meta http-equiv=refresh content="{content}">')
    crawl(db, site.url)
    assert site.asked() == ["/"]


def test_an_empty_answer_with_a_refresh_is_a_redirect(db, site, load):
    site.routes |= {"/": (200, {"Refresh": "0;url=/new"}, ""), "/new": "<p>new"}
    assert (load(site.url).failed, stored(db, site), indexed(db)) == ((), ["/new"], ["new"])


def test_next_is_one_of_several_relations(db, site):
    relations = {"a": "next prefetch", "b": "prefetch\tNEXT", "c": "nextish"}
    site.routes["/"] = "".join(f'<link rel="{it}" href={to}>' for to, it in relations.items())
    crawl(db, site.url)
    assert site.asked() == ["/", "/a", "/b"]


BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0"
GROUPS = ["*", "Mozilla", "Chrome", "Linux", "Bot", "page", "MyBot", "Old/1.0", "Tea Pot", "Z"]


@pytest.mark.parametrize(
    ("agent", "group"),
    [
        ("Mozilla/5.0 (compatible; MyBot/1.0; +https://example.org/bot)", "MyBot"),
        ("Mozilla/5.0 (compatible; Other/1.0; +https://example.org/bot)", "*"),
        (f"{BROWSER} mybot/2", "MyBot"),
        (f"{BROWSER} Other/2", "*"),
        (BROWSER, "Mozilla"),
        ("MyBot-News (bot@example.org)", "*"),
        ("pagebase", "*"),
        ("Old/2.0", "Old/1.0"),
        ("Tea Pot/1", "Tea Pot"),
        ("Z/1", "Z"),
    ],
)
def test_the_group_of_robots_is_the_bots_own(agent, group):
    text = "".join(f"User-agent: {it} # c\nDisallow: /{n}$\n" for n, it in enumerate(GROUPS))
    robots = Robots(text.encode(), agent)
    assert [it for n, it in enumerate(GROUPS) if not robots.allows(f"http://a.test/{n}")] == [group]


def test_a_failing_robots_stops_the_crawl_until_it_answers(db, site):
    site.routes |= {"/": links("a", "b"), "/a": "<p>a", "/b": "<p>b"}
    crawl(db, site.url, max_pages=1)
    site.routes["/robots.txt"] = 503
    report = crawl(db, site.url)
    assert (report.is_complete, "robots.txt" in report.stopped) == (False, True)
    site.routes["/robots.txt"] = 404
    report = crawl(db, site.url)
    assert (report.resumed, report.added, report.is_complete) == (True, 2, True)
