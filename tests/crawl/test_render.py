import threading

import pytest

from pagebase import UsageError
from tests.loading import indexed
from tests.web import crawl, links, redirect, require_program, stored

SCRIPT = {"Content-Type": "text/javascript"}


@pytest.fixture(autouse=True)
def chromium():
    require_program("chromium")


def test_a_page_is_stored_as_its_scripts_left_it(db, site, other):
    other.routes["/app.js"] = (
        200,
        SCRIPT,
        """fetch("/api", {method: "POST", body: document.cookie}).then(it => it.text()).then(text =>
          document.body.insertAdjacentHTML("beforeend", `<p>${text}</p><a href="next">on</a>`))""",
    )
    site.routes |= {
        "/": (
            200,
            {"Set-Cookie": "token=7"},
            f"<meta charset=koi8-r><p>Привет</p><script src={other.url}/app.js></script>".encode(
                "koi8-r"
            ),
        ),
        "/api": lambda it: f"{it.headers['X-Key']} {it.body.decode()}",
        "/next": "<script>location = '/last'</script>",
        "/last": "<p>last</p>",
    }
    report = crawl(db, site.url, render=True, header="X-Key: k")
    assert (report.failed, stored(db, site)) == ((), ["/", "/next", "/last"])
    assert indexed(db) == ["Привет", "k token=7", "last"]
    assert [it.headers["X-Key"] for it in other.requests] == [None]


def test_waiting_for_a_path(db, site):
    late = "<script>setTimeout(() => document.body.innerHTML += '<p>late</p>', 900)</script>"
    site.routes |= {"/": links("busy") + late}
    site.routes["/busy"] = "<script>for (;;);</script>"
    report = crawl(db, site.url, render=True, wait_for="//p", timeout=3)
    assert indexed(db) == ["late"]
    assert ["--wait-for found nothing" in it.cause for it in report.failed] == [True]
    with pytest.raises(UsageError, match="--wait-for takes"):
        crawl(db, site.url, render=True, wait_for="//p[")


def test_scripts_of_a_public_site_reach_no_private_address(db, public_site, other):
    public_site.routes["/"] = f"""<iframe src="{other.url}/frame"></iframe><script>
        const socket = new Promise(done => new WebSocket("ws{other.url[4:]}/ws").onclose = done);
        Promise.allSettled([fetch("{other.url}/fetch"), socket]).then(([it]) =>
          document.body.innerHTML = `<p>${{it.status}}</p>`)</script>"""
    crawl(db, public_site.url, render=True, wait_for="//p")
    assert (indexed(db), other.requests) == (["rejected"], [])


def test_a_script_of_another_host_cannot_read_the_logged_in_site(db, site, other):
    site.routes |= {"/": links(other.url), "/account": "<p>private"}
    other.routes["/"] = f"""<body><script>fetch("{site.url}/account").then(it => it.text())
        .catch(() => "refused")
        .then(text => document.body.innerHTML = `<p>${{text}}</p>`)</script>"""
    crawl(db, site.url, render=True, header="X-Key: k", allow_host="127.0.0.2")
    assert indexed(db) == ["refused"]


def test_a_redirect_does_not_let_a_script_read_another_site(db, site, other):
    other.routes |= {
        "/own": "private",
        "/open": (200, {"Access-Control-Allow-Origin": "*"}, "open"),
    }
    site.routes |= {
        "/own": redirect(f"{other.url}/own"),
        "/open": redirect(f"{other.url}/open"),
        "/": """<body><script>
          const read = url => fetch(url).then(it => it.text()).catch(() => "refused");
          Promise.all([read("/own"), read("/open")]).then(it =>
            document.body.innerHTML = `<p>${it.join(" ")}`)</script>""",
    }
    crawl(db, site.url, render=True, wait_for="//p")
    assert indexed(db) == ["refused open"]


def test_silent_requests_do_not_each_get_a_timeout_of_their_own(db, site, monkeypatch):
    monkeypatch.setattr("pagebase.ingest.crawl.render._TIMEOUTS_PER_PAGE", 1)
    over = threading.Event()
    site.routes |= {
        "/": "<p>shown<script>for (let n = 0; n < 30; n++) fetch(`/silent?${n}`)</script>",
        "/silent?*": lambda _: over.wait() and None,
    }
    try:
        report = crawl(db, site.url, render=True, timeout=2)
    finally:
        over.set()
    assert (report.stored, len(report.failed)) == (0, 1)
    assert len(site.asked()) <= 3
