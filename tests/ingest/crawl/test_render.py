import threading
import time

import pytest

from pagebase import UsageError
from tests.ingest.files.samples import picture, served
from tests.loading import indexed
from tests.sites import crawl, links, redirect, require_program, stored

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
    monkeypatch.setattr("pagebase.ingest.crawl.browser_network._TIMEOUTS_PER_PAGE", 1)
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


def test_redirected_modules_and_styles_resolve_against_their_new_address(db, site):
    site.routes |= {
        "/": "<body><link rel=stylesheet href=a.css><script type=module src=app.js></script>",
        "/app.js": redirect("/v2/app.js"),
        "/a.css": redirect("/v2/a.css"),
        "/v2/a.css": (200, {"Content-Type": "text/css"}, "@import 'b.css';"),
        "/v2/word.js": (200, SCRIPT, "export default 'shown'"),
        "/v2/app.js": (
            200,
            SCRIPT,
            "import word from './word.js'; document.body.innerHTML += `<p>${word}`",
        ),
    }
    assert crawl(db, site.url, render=True).failed == ()
    assert indexed(db) == ["shown"]
    assert "/v2/b.css" in site.asked()


def test_cookies_that_chromium_rejects_do_not_hold_the_page_up(db, site):
    cookies = ["__Host-a=1", "__Secure-b=1", "c=" + "x" * 5000, "d=\x01", "bare", "good=1"]
    for number, cookie in enumerate(cookies):
        site.routes[f"/{number}"] = redirect(f"/{number + 1}", **{"Set-Cookie": cookie})
    site.routes["/6"] = "<body><script>document.write('<p>' + document.cookie)</script>"
    assert crawl(db, f"{site.url}/0", render=True, timeout=5).failed == ()
    assert indexed(db) == ["good=1"]


def test_a_page_that_lost_what_it_needs_is_not_stored(db, site, other):
    site.routes |= {
        "/": links("module", "data", "cut", "blank", "static", "styled"),
        "/styled": "<link rel=stylesheet href=busy><p>a",
        "/module": "<p>Loading<script type=module>import './missing.js'</script>",
        "/data": "<p>Loading<script>fetch('/busy')</script>",
        "/busy": 503,
        "/cut": "<p>Loading<script src=cut.js></script>",
        "/cut.js": lambda _: None,
        "/blank": f"<div></div><script src={other.url}/app.js></script>",
        "/static": f"<p>a<script src={other.url}/ads.js></script><script src=old.js></script>",
    }
    report = crawl(db, site.url, render=True)
    assert stored(db, site) == ["/", "/static"]
    needs = ["missing.js", "busy", "cut.js", "app.js", "busy"]
    assert all(need in it.cause for need, it in zip(needs, report.failed, strict=True))


def test_a_rendered_page_keeps_its_encoding_for_scripts_links_and_forms(db, site):
    page = "<meta charset=gbk><form action=go><input name=q></form><script src=a.js></script>"
    site.routes |= {
        "/": page,
        "/go?*": page,
        "/a.js": (200, SCRIPT, "document.write('<p><a href=x?中>文</a>')".encode("gbk")),
    }
    crawl(db, site.url, render=True, form={"q": "中"}, follow="//a")
    assert indexed(db) == ["文"]
    assert {"/go?q=%D6%D0", "/x?%D6%D0"} <= set(site.asked())


def test_shadow_roots_and_the_requests_of_workers_are_kept(db, site):
    site.routes |= {
        "/": """<div></div><script>new Worker("worker.js").onmessage = ({data}) => {
            document.querySelector("div").attachShadow({mode: "open"}).innerHTML = `<p>${data}`;
            document.title = "done"}</script>""",
        "/worker.js": (
            200,
            SCRIPT,
            """fetch("/echo", {method: "POST", body: new Blob(["$& inside"])})
                .then(it => it.text()).then(postMessage)""",
        ),
        "/echo": lambda it: it.body,
    }
    crawl(db, site.url, render=True, wait_for="//title", timeout=10)
    assert indexed(db) == ["$& inside"]


def test_pictures_keep_their_addresses_and_get_their_sizes(db, site):
    page = """<body onload="document.body.append('loaded')" style="background: url(back.png)">
        <img src="a 1.png" onerror="this.src = 'none.png'">
        <img src=sized.png width=40 height=10 style="width: 80px; height: auto" onerror="remove()">
        <img srcset="moved,1.png 2x"><img src=gone.png onerror="this.src = 'a 1.png'">
        <img src=pixel.png hidden><a href=next>on</a>"""
    site.routes |= {"/": page, "/next": "<img src='a 1.png'>", "/moved,1.png": redirect("/b.png")}
    site.routes |= dict.fromkeys(["/a%201.png", "/b.png"], served(picture(30, 20), "image/png"))
    assert not crawl(db, site.url, render=True).failed
    query = "//img[not(@hidden)] ! string-join((@src, pb:box(.)/@width, pb:box(.)/@height), ' ')"
    whole = "a 1.png 30 20"
    assert list(db.query(query)) == [whole, "sized.png 80 20", "15 10", whole, whole]
    assert list(db.query("count(//body/text()[contains(., 'loaded')])")) == [1]
    asked = sorted(path for path in site.asked() if path.endswith(".png"))
    assert asked == ["/a%201.png", "/b.png", "/gone.png", "/moved,1.png"]


def test_a_page_that_is_slow_to_load_is_waited_for(db, site, monkeypatch):
    monkeypatch.setattr("pagebase.ingest.crawl.browser_tab._LONGEST_SETTLING_SECONDS", 0.3)

    def script(number):
        text = f"<script src={number + 1}.js></script>" if number < 4 else "<p>last"
        return lambda _: time.sleep(0.2) or (200, SCRIPT, f"document.write({text!r})")

    site.routes |= {"/": "<script src=0.js></script>"} | {f"/{n}.js": script(n) for n in range(5)}
    crawl(db, site.url, render=True)
    assert indexed(db) == ["last"]
