"""--assets and --download."""

import gzip
import subprocess
import tracemalloc
from datetime import UTC, datetime

import pytest

from pagebase import Database
from pagebase.ingest.fetching.download import HttpResponse
from tests import manual
from tests.ingest.files.samples import FONT, files_of, pdf, picture, served
from tests.sites import Handler, crawl, links, redirect, stored

PNG = picture(30, 20)
ZIP = "application/zip"


@pytest.fixture
def shop(site, other):
    site.routes |= {
        "/": f"""<link rel=stylesheet href=/style><script src=/app.js></script>
            <style>p {{ background: url('a.png') }}</style><p style="background: url(b.png#x)">
            <img src="data:," data-src=lazy.png srcset="s,1.png 1x, s2.png 2x"><img src=lost.png>
            <img src={other.url}/far.png><a href=/next>next</a>""",
        "/next": "<link rel=stylesheet href=/style><img src=a.png>",
        "/style": redirect("/css/main.css"),
        "/css/main.css": served('@import "more.css"; /* url(no.png) */', "text/css"),
        "/css/more.css": served(
            "@import url(main.css); @font-face { src: url(../f.woff2) format('woff2') }", "text/css"
        ),
        "/f.woff2": served(FONT, "application/octet-stream"),
    }
    for name in ("a", "b", "lazy", "s,1", "s2"):
        site.routes[f"/{name}.png"] = served(PNG, "image/png")
    other.routes["/far.png"] = served(picture(5, 7, "JPEG"), "image/png")
    return site


def test_assets_are_what_shows_a_page(db, shop, other):
    report = crawl(db, shop.url, assets=True)
    found = files_of(db, shop.url)
    assert set(found) == {
        *("/style", "/css/more.css", "/css/main.css", "/f.woff2", f"{other.url}/far.png"),
        *("/a.png", "/b.png", "/lazy.png", "/s,1.png", "/s2.png"),
    }
    assert (report.files.added, report.files.broken) == (10, (f"{shop.url}/lost.png",))
    assert not report.failed
    assert shop.asked().count("/a.png") == 1
    assert stored(db, shop) == ["/", "/next"]
    assert found["/f.woff2"]["type"] == "font/woff2"
    assert db.get(f"{shop.url}/a.png", raw=True) == PNG
    query = "pb:files()[?width < 10] ! (?type, ?width, ?height, ?size > 0, ?kind)"
    for engine in ("columns", "saxon"):
        assert list(db.query(query, engine=engine)) == ["image/jpeg", 5, 7, True, "asset"]
    assert list(db.query("count(collection()), count(pb:files('pages'))")) == [2, 10]


def test_a_later_crawl_asks_only_for_changes_and_keeps_history(db, shop):
    crawl(db, shop.url)
    assert crawl(db, shop.url, assets=True).files.added == 10
    before = datetime.now(UTC)
    shop.bodies.clear()
    shop.routes["/a.png"] = served(picture(1, 1), "image/png")
    shop.routes["/next"] += "new"
    del shop.routes["/b.png"]
    report = crawl(db, shop.url, assets=True)
    assert sorted(shop.bodies) == ["/a.png", "/next"]
    assert (report.files.changed, report.files.unchanged) == (1, 8)
    assert report.files.removed == (f"{shop.url}/b.png",)
    assert db.get(f"{shop.url}/a.png", raw=True, as_of=before) == PNG
    assert list(db.query("count(pb:files())", as_of=before)) == [10]
    new = db.list(match="next")[0]["version"]
    assert db.asset(f"{shop.url}/a.png", new).content == picture(1, 1)
    style = db.asset(f"{shop.url}/style", new, lambda url: f'/x"?{url}')
    assert style.content.startswith(f'@import "/x\\"?{shop.url}/css/more.css";'.encode())


@pytest.mark.parametrize("option", [{"assets": True}, {"download": "//img"}])
@pytest.mark.parametrize(
    "answer",
    [
        500,
        "<html>Log in</html>",
        served("<!doctype html>Oops", "image/png"),
        served("", "image/png"),
        served('{"error": 1}', "application/json"),
        served(gzip.compress(PNG)[:-20], "image/png", **{"Content-Encoding": "gzip"}),
        (206, {"Content-Type": "image/png"}, PNG[:40]),
    ],
)
def test_a_broken_answer_replaces_no_file(db, site, option, answer):
    site.routes |= {"/": "<img src=a.png>", "/a.png": served(PNG, "image/png")}
    crawl(db, site.url, **option)
    site.routes["/a.png"] = answer
    assert [it.source for it in crawl(db, site.url, **option).failed] == [f"{site.url}/a.png"]
    assert db.get(f"{site.url}/a.png", raw=True) == PNG


def test_other_hosts_get_no_credentials_and_robots_txt_holds(
    db, site, other, tmp_path, monkeypatch
):
    (tmp_path / "netrc").write_text("machine 127.0.0.2 login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    page = f"<img src=own.png><img src=moved.png><img src={other.url}/no.png><img src=/logout>"
    site.routes |= {
        "/?key=secret": (200, {"Set-Cookie": "id=secret"}, page),
        "/own.png": served(PNG, "image/png"),
        "/moved.png": redirect(f"{other.url}/a.png"),
    }
    other.routes |= {
        "/a.png": served(PNG, "image/png"),
        "/robots.txt": "User-agent: *\nDisallow: /n",
    }
    report = crawl(db, f"{site.url}/?key=secret", assets=True, header="Authorization: secret")
    assert report.files.skipped == {"robots.txt": 1, "would log out": 1}
    assert [it.path for it in other.requests] == ["/robots.txt", "/a.png"]
    for request in other.requests:
        assert "secret" not in str(request.headers) and "Authorization" not in request.headers
    [own] = (it.headers for it in site.requests if it.path == "/own.png")
    assert (own["Authorization"], own["Cookie"]) == ("secret", "id=secret")
    db.dump(tmp_path / "a.warc")
    assert b"secret" not in (tmp_path / "a.warc").read_bytes().replace(b"key=secret", b"")


def test_a_public_site_leads_to_no_private_file(db, site, other, monkeypatch):
    monkeypatch.setattr("pagebase.ingest.fetching.guard.is_public", lambda it: it == "127.0.0.1")
    site.routes |= {
        "/": f"<img src={other.url}/a><img src=b><link rel=stylesheet href=c>" + links(other.url),
        "/b": redirect(f"{other.url}/b"),
        "/c": served(f"@import '{other.url}/c'; p {{ src: url(file:///etc/hosts) }}", "text/css"),
    }
    report = crawl(db, site.url, assets=True, download="//a")
    assert report.files.skipped == {"at a private address": 4}
    fetched = db.fetch_assets(db.list()[0]["version"], delay=0)
    assert fetched.files.skipped == {"at a private address": 3}
    assert not other.requests


def test_add_fetches_the_assets_of_a_download(db, shop, monkeypatch):
    monkeypatch.setattr("pagebase.database.loading.DEFAULT_DELAY", 0)
    report = db.add(shop.url, assets=True)
    assert (report.added, report.files.added) == (1, 10)


def test_a_downloaded_pdf_is_a_file_and_a_page(db, site):
    site.routes |= {
        "/": links("a.pdf", "b.zip", "c.tar.gz"),
        "/a.pdf": served(pdf("Annual report"), "application/octet-stream"),
        "/b.zip": served(b"PK", ZIP),
        "/c.tar.gz": served(packed := gzip.compress(b"tar"), ZIP, **{"Content-Encoding": "gzip"}),
    }
    options = {"download": "//a", "keep": "false()"}
    report = crawl(db, site.url, **options)
    assert (report.added, report.files.added, report.skipped) == (1, 3, {})
    assert list(db.query("collection() ! pb:text(.//section)")) == ["Annual report"]
    assert db.get(f"{site.url}/c.tar.gz", raw=True) == packed
    site.bodies.clear()
    report = crawl(db, site.url, **options)
    assert (report.unchanged, report.files.unchanged, site.bodies) == (1, 3, [])

    site.routes["/"] = links("b.zip", "c.tar.gz")
    assert crawl(db, site.url, **options).files.removed == (f"{site.url}/a.pdf",)
    assert not db.list()
    del site.routes["/b.zip"], site.routes["/c.tar.gz"]
    assert len(crawl(db, site.url, **options).missing) == len(files_of(db)) == 2
    assert len(crawl(db, site.url, accept=True, **options).files.removed) == 2


def test_a_downloaded_table_is_no_page(db, site):
    site.routes |= {"/": links("a.csv", "b"), "/a.csv": served("a,b\n1,2", "text/csv"), "/b": "<p>"}
    crawl(db, site.url, download="//a")
    assert (stored(db, site), list(files_of(db, site.url))) == (["/", "/b"], ["/a.csv", "/b"])


def test_limits_on_size_and_count(db, site):
    site.routes |= {"/": links("1.zip", "2.zip", "3.zip", "4.zip")}
    big = bytes(3 << 20)
    site.routes["/1.zip"] = served(big, ZIP)
    site.routes["/2.zip"] = served(gzip.compress(big), ZIP, **{"Content-Encoding": "gzip"})
    site.routes["/3.zip"] = served(b"PK", ZIP)
    report = crawl(db, site.url, download="//a", max_files=3, max_file_size=2)
    assert [it.cause for it in report.failed] == [
        "it is larger than the limit of 2 MiB for one file"
    ] * 2
    assert (report.files.added, report.files.skipped) == (1, {"beyond --max-files": 1})


def test_a_large_file_passes_in_pieces(db, site, tmp_path):
    size = 80 << 20
    body = gzip.compress(bytes(size), 1)
    site.routes |= {
        "/": links("a.zip"),
        "/a.zip": served(body, ZIP, **{"Content-Encoding": "gzip"}),
    }
    crawl(db, site.url)
    tracemalloc.start()
    try:
        crawl(db, site.url, download="//a")
        db.dump(tmp_path / "a.warc")
        with Database(tmp_path / "copy.pb") as copy:
            copy.add(tmp_path / "a.warc", assets=True)
            assert sum(map(len, copy.stream(f"{site.url}/a.zip"))) == size
        assert tracemalloc.get_traced_memory()[1] < size / 3
    finally:
        tracemalloc.stop()


def test_half_a_file_with_no_marked_end_replaces_nothing(db, site, monkeypatch):
    site.routes |= {"/": links("a.zip"), "/a.zip": served(b"PK whole", ZIP)}
    crawl(db, site.url, download="//a")
    site.routes["/a.zip"] = served(b"PK wh", ZIP, Connection="close")
    send = Handler.send_header
    monkeypatch.setattr(
        Handler,
        "send_header",
        lambda it, name, value: (
            (it.path, name) == ("/a.zip", "Content-Length") or send(it, name, value)
        ),
    )
    assert len(crawl(db, site.url, download="//a").failed) == 1
    assert db.get(f"{site.url}/a.zip", raw=True) == b"PK whole"


def test_the_commands_in_the_manual(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.routes |= {
        "/": "<img src=a.png>" + links("report.pdf"),
        "/a.png": served(picture(1001, 1), "image/png"),
        "/report.pdf": served(pdf("Report"), "application/pdf"),
    }
    script = manual.blocks(manual.page("files.md"), "sh").replace("https://example.org", site.url)
    command = ["bash", "-ec", script.replace("--assets", "--assets --delay 0")]
    printed = subprocess.check_output(command, env=manual.environment(), text=True)
    assert printed.endswith(f"\n{site.url}/a.png\n")
    assert (tmp_path / "report.pdf").read_bytes() == pdf("Report")
    assert sorted(it.name for it in tmp_path.glob("saved/*/*")) == ["a.png", "report.pdf"]


def test_what_a_browser_loaded_is_not_asked_for_again(db, site, monkeypatch):
    from pagebase.ingest.crawl.fetcher import Fetched

    site.routes["/"] = "<p>"
    answers = [
        HttpResponse(f"{site.url}/{name}", 200, "OK", {"Content-Type": type}, PNG)
        for name, type in (("a.png", "image/png"), ("a.js", "text/javascript"))
    ]
    monkeypatch.setattr(Fetched, "loaded", property(lambda _: answers, lambda *_: None))
    crawl(db, site.url, assets=True)
    assert (list(files_of(db, site.url)), site.asked()) == (["/a.png"], ["/"])
