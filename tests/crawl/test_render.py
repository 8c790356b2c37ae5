import pytest

from pagebase import UsageError
from tests.loading import indexed
from tests.web import crawl, links, require_program, stored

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
