import gzip
import random

import pytest

from pagebase import QueryError, UsageError
from tests.loading import run
from tests.sites import crawl, links, redirect, stored

XML = {"Content-Type": "application/xml"}


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>\n {url} </loc></{entry}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_all_links_on_the_host_are_walked_breadth_first(db, site, other):
    elsewhere = (other.url, "mailto:a@b.test", "file:///page.html", "javascript:f()", "http://[")
    site.routes |= {
        "/": links("a", "b", "logo.png", "notes", "nowhere", *elsewhere),
        "/a": links("c", "/") + '<iframe src="frame"></iframe>',
        "/b": """<meta http-equiv="Refresh" content="0; URL='d'">""",
        "/notes": (200, {"Content-Type": "text/plain"}, "plain words"),
        **dict.fromkeys(("/c", "/d", "/frame"), "<p>leaf"),
    }
    report = crawl(db, site.url)
    assert stored(db, site) == ["/", "/a", "/b", "/c", "/frame", "/d"]
    assert report.skipped == {"not HTML or XML": 2, "on another host": 1}
    assert (report.broken, report.failed) == ((site.url + "/nowhere",), ())
    assert (report.is_complete, other.requests, db.check().problems) == (True, [], ())


@pytest.mark.parametrize("seed", range(4))
def test_a_random_site_gives_what_is_reachable_in_one_order(db, site, seed):
    rng = random.Random(seed)
    graph = {
        f"/{n}": [f"/{rng.randrange(40)}" for _ in range(rng.randint(1, 3))] for n in range(40)
    }
    site.routes |= {path: links(*targets) for path, targets in graph.items()}
    limit, depths, order = rng.randint(3, 9), {"/0": 0}, ["/0"]
    for path in order:
        for target in graph[path]:
            if target not in depths and depths[path] < limit:
                depths[target] = depths[path] + 1
                order.append(target)
    for cap in (3, 7, 100):
        crawl(db, site.url + "/0", depth=limit, max_pages=cap, concurrency=seed * 3 + 1)
    assert stored(db, site) == order
    assert set(site.asked()) == set(order)


@pytest.mark.parametrize(
    "rules",
    [
        {"follow": ["//li/a", "//a[@rel = 'next']/@href"], "keep": "//*[@class = 'price']"},
        {"follow": "pb:css(., 'li a, a[rel=next]')", "keep": "contains(pb:url(.), 'item')"},
        {"follow": "(//li/a, //*[@rel]) ! pb:link(.)", "keep": "pb:number(//b) > 0"},
        {
            "follow": "declare function local:f($n) { $n//a[. != 'link'] }; local:f(.)",
            "keep": "some $f in (boolean#1) satisfies $f(//b) (: on Saxon :)",
        },
    ],
)
def test_follow_picks_the_links_and_keep_the_pages(db, site, rules):
    site.routes |= {
        "/list": '<li><a href="item1">1</a></li><a rel=next href="?p=2">on</a>' + links("about"),
        "/list?p=2": '<li><a href="item2">2</a></li>',
        **dict.fromkeys(("/item1", "/item2"), "<b class=price>3</b>"),
    }
    report = crawl(db, site.url + "/list", **rules)
    assert (sorted(stored(db, site)), report.link_pages) == (["/item1", "/item2"], 2)
    assert "/about" not in site.asked()


@pytest.mark.parametrize(
    ("rule", "words"),
    [("//a[", "line 1"), ("nothing(.)", "nothing"), ("xs:int(//p)", "on the page")],
)
def test_a_bad_rule_is_named_with_its_own_text(db, site, rule, words):
    site.routes["/"] = "<p>words"
    with pytest.raises(QueryError, match="--keep: ") as raised:
        crawl(db, site.url, keep=rule)
    assert words in str(raised.value)
    assert f"  {rule}\n" in str(raised.value)


def test_a_link_is_resolved_against_base_and_trimmed(db, site):
    site.routes |= {"/a/b/page": '<base href="../lib/"><a href=" x.html ">', "/a/lib/x.html": "x"}
    crawl(db, site.url + "/a/b/page")
    assert stored(db, site) == ["/a/b/page", "/a/lib/x.html"]


def test_each_link_equals_the_url_of_its_page(db, site):
    targets = ["p?a|b", "p?%41", "p?é ü", "p?%c3%a9", "p?100%", "p?'"]
    site.routes |= {"/": "<meta charset=utf-8>" + links(*targets), "/p?*": "<p>leaf"}
    crawl(db, site.url)
    assert list(db.query("//a/pb:link(@href)")) == list(db.query("//p/pb:url(.)"))


def test_a_redirect_that_sets_a_cookie_and_one_to_another_host(db, site, other):
    cookie = {"Set-Cookie": "seen=1"}
    site.routes |= {
        "/a": lambda it: links("b") if it.headers["Cookie"] else redirect("/a", **cookie),
        "/b": redirect(other.url),
    }
    report = crawl(db, site.url + "/a")
    assert (stored(db, site), report.skipped) == (["/a"], {"on another host": 1})
    assert "--allow-host 127.0.0.2" in crawl(db, site.url + "/b").failed[0].cause
    assert other.requests == []
    other.routes["/"] = "<p>there"
    assert crawl(db, site.url + "/a", allow_host="127.0.0.2").added == 1


def test_the_crawl_goes_on_at_the_www_host(db, site, names):
    names |= {"shop.test": "127.0.0.1", "www.shop.test": "127.0.0.1"}
    www = f"http://www.shop.test:{site.server_port}"
    site.routes["/"] = lambda it: links("a") if "www" in it.headers["Host"] else redirect(www, 301)
    site.routes["/a"] = "<p>a"
    crawl(db, www.replace("www.", ""))
    assert [row["url"] for row in db.list()] == [www + "/", www + "/a"]


def test_tracking_parameters_fragments_and_escapes_make_no_other_page(db, site):
    variants = "~a?utm_source=x", "~a#top", "%7Ea?UTM_medium=y&sid=1", "~a;jsessionid=7", "old"
    site.routes |= {"/": links(*variants), "/~a?*": "<p>a", "/old": redirect("/~a?utm_term=z")}
    report = crawl(db, site.url, drop_param="sid")
    assert (stored(db, site), report.added, report.unchanged) == (["/", "/~a"], 2, 0)


@pytest.mark.parametrize(
    ("layers", "headers"),
    [
        (1, {"Content-Type": "application/x-gzip"}),
        (1, XML | {"Content-Encoding": "gzip"}),
        (2, {"Content-Type": "application/gzip", "Content-Encoding": "gzip"}),
    ],
)
def test_a_gzipped_sitemap_gives_the_same_urls(db, site, layers, headers):
    body = sitemap(site.url + "/a", site.url + "/b?x=1&amp;y=2").encode()
    for _ in range(layers):
        body = gzip.compress(body)
    site.routes |= {"/sitemap.xml.gz": (200, headers, body), "/a": "<p>a", "/b?x=1&y=2": "<p>b"}
    crawl(db, site.url + "/sitemap.xml.gz", keep="/html")
    assert stored(db, site) == ["/a", "/b?x=1&y=2"]
    assert db.add(site.url + "/sitemap.xml.gz").added == 1


@pytest.mark.parametrize(
    ("follow", "expected"), [("//a[@rel]", ["/a", "/b"]), ("//*:loc[contains(., '/b')]", ["/b"])]
)
def test_a_sitemap_index_is_walked_and_a_rule_may_pick_its_entries(db, site, follow, expected):
    maps = (site.url + "/1.xml", site.url + "/2.xml")
    site.routes |= {
        "/index.xml": (200, XML, sitemap(*maps, root="sitemapindex", entry="sitemap")),
        "/1.xml": (200, XML, sitemap(site.url + "/a")),
        "/2.xml": (200, XML, sitemap(site.url + "/b")),
        **dict.fromkeys(("/a", "/b"), links("c")),
    }
    crawl(db, site.url + "/index.xml", follow=follow, keep="/html")
    assert stored(db, site) == expected


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/</link><item><link>/news/a</link></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/news/"><entry><link href="a"/>'
        '<link rel="edit" href="edit"/></entry></feed>',
    ],
)
def test_a_feed_is_a_start(db, site, feed):
    site.routes |= {"/feed": (200, XML, feed), "/news/a": "<p>a"}
    crawl(db, site.url + "/feed")
    assert site.asked() == ["/feed", "/news/a"]


def test_an_endless_site_stops_at_the_default_cap_and_says_so(db, site):
    site.routes["/?*"] = lambda it: links(f"?p={int(it.path.partition('=')[2]) + 1}")
    lower_cap = "import pagebase.database.loading as it; it.DEFAULT_MAX_PAGES //= 500"
    result = run("crawl", db.path, site.url + "/?p=0", "--delay", "0", prelude=lower_cap)
    assert len(site.asked()) == len(db.list()) == 20
    assert "stopped: the cap of 20 pages was reached, with 1 waiting" in result.stderr


def test_the_command_sums_up(db, site):
    site.routes |= {"/": links("a", "b", "c"), "/a": "<p>a", "/b": 403}
    result = run("crawl", db.path, site.url, "--delay", "0")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.replace(site.url, "").splitlines() == [
        "broken link: /c",
        "failed /b: the server answered 403 Forbidden",
        "2 pages stored, 0 unchanged, 1 failed, 1 not found",
        "stopped: no link is left to follow",
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"depth": -1},
        {"max_pages": 0},
        {"delay": float("nan")},
        {"concurrency": 0},
        {"wait_for": "//p"},
        {"form": {"q": []}},
        {"form": {"q": [1]}},
        {"allow_host": ""},
        {"encoding": "klingon"},
        {"header": "secret"},
        {"header": "A: secret\r\nB: c"},
        {"cookies": "missing.txt"},
    ],
    ids=str,
)
def test_bad_options_are_refused_before_anything_is_made(db, site, options):
    with pytest.raises(UsageError) as raised:
        crawl(db, site.url, **options)
    assert "secret" not in str(raised.value)
    assert not (db.path.exists() or site.requests)


@pytest.mark.parametrize("start", ["shop.test", "file:///page.html", "http://"])
def test_a_bad_start_is_refused(db, start):
    with pytest.raises(UsageError, match="URL"):
        crawl(db, start)


def test_a_sitemap_whose_names_have_a_prefix(db, site):
    sitemap = f'<s:urlset xmlns:s="urn:s"><s:url><s:loc>{site.url}/a</s:loc></s:url></s:urlset>'
    site.routes |= {"/": (200, XML, sitemap), "/a": "a"}
    crawl(db, site.url)
    assert stored(db, site) == ["/", "/a"]


@pytest.mark.parametrize(("depth", "pages"), [(None, ["/", "/a", "/b", "/x"]), (0, ["/", "/a"])])
def test_a_crawl_that_is_resumed_with_another_depth_keeps_to_that(db, site, depth, pages):
    site.routes |= {"/": links("a", "b"), "/a": links("x"), "/b": "b", "/x": "x"}
    crawl(db, site.url, depth=1, max_pages=2)
    assert crawl(db, site.url, depth=depth).resumed
    assert stored(db, site) == pages
