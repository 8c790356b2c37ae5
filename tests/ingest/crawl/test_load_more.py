"""One crawl with --scroll, --click and --capture, and the notes of crawls that lack them."""

import json
import threading

import pytest

from pagebase import Database, UsageError
from pagebase.ingest.cleaning import clean
from pagebase.ingest.script_shells import is_script_shell
from pagebase.jobs.job_file import read_job
from tests.sites import crawl, links, require_program, serving, stored

JSON = {"Content-Type": "application/json"}
LIST = """<!doctype html><style>li {height: 200px}</style><div id=box><ul></ul><hr></div><script>
    let page = 0, busy = false;
    const list = document.querySelector("ul");
    const show = names =>
        list.insertAdjacentHTML("beforeend", names.map(it => `<li>${it}`).join(""));
    async function more(ask = () => fetch(`/api/items?page=${page}&_=${Date.now()}`)) {
        if (busy || page == 3) return;
        busy = true; show((await (await ask()).json()).names); page++; busy = false;
    }
    const watch = act => new IntersectionObserver(([it]) => it.isIntersecting && act())
        .observe(document.querySelector("hr"));
    </script>"""
PAGES = {
    "/scroll": LIST + "<script>more().then(() => watch(more))</script>",
    "/box": LIST
    + """<script>box.style = "height: 300px; overflow: auto"; more();
        box.onscroll = () => box.scrollTop > box.scrollHeight - 320 && more()</script>""",
    "/button": LIST
    + """<button class=more>More</button><script>
        const post = () => fetch("/api/graph", {method: "POST", body: page});
        more(post);
        document.querySelector("button").onclick = ({target}) =>
            more(post).then(() => page == 3 && target.remove())</script>""",
    "/endless": LIST
    + "<script>const add = () => show([page++, 'a', 'b', 'c']); add(); watch(add)</script>",
    "/toggles": """<script>function flip(it) { it.nextSibling.hidden ^= 1;
        it.textContent = it.nextSibling.hidden ? "More" : "Less"}</script>
        <b class=more onclick=flip(this)>More</b><p hidden>one</p>
        <b class=more onclick=flip(this)>More</b><p hidden>two</p>""",
}


def items(page):
    return 200, JSON, json.dumps({"names": [f"item {page * 10 + n}" for n in range(10)]})


ROUTES = PAGES | {
    "/api/items?*": lambda it: items(int(it.path.split("=")[1][0])),
    "/api/graph": lambda it: items(int(it.body)),
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    require_program("chromium")
    with serving() as site, Database(tmp_path_factory.mktemp("more") / "db") as db:
        site.routes |= ROUTES
        # Neither page gets its script before the other has asked, so both are open at once.
        both = threading.Barrier(2, timeout=25)
        site.routes["/meet.js"] = lambda _: (200, {}, f"// {both.wait()}")
        for path in ("/box", "/toggles"):
            site.routes[path] += "<script src=meet.js></script>"
        options = {"scroll": True, "click": "//*[@class='more']", "capture": "/api/"}
        starts = [site.url + path for path in PAGES]
        report = crawl(db, starts, render=True, max_loads=4, concurrency=5, keep="/html", **options)
        assert report.failed == ()
        yield db, site, report


def texts(loaded, path, step):
    db, site, _ = loaded
    return list(db.query(f"doc('{site.url}{path}'){step} ! pb:text(.)"))


@pytest.mark.parametrize("path", ["/scroll", "/box", "/button"])
def test_a_list_is_loaded_to_its_end(loaded, path):
    assert texts(loaded, path, "//li") == [f"item {n}" for n in range(30)]


def test_each_toggle_is_opened_and_stays_open(loaded):
    assert texts(loaded, "/toggles", "//body") == ["Less one Less two"]


def test_the_report_says_which_pages_ended_and_which_met_the_cap(loaded):
    _, site, report = loaded
    assert report.notes == (
        f"--scroll and --click went on until nothing more came on 4 pages, "
        f"such as {site.url}/scroll",
        f"--scroll and --click stopped on {site.url}/endless at the cap of 4 loads; "
        "--max-loads raises it",
    )


def test_captured_answers_are_pages_whatever_keep_says(loaded):
    db, site, _ = loaded
    paths = [path for path in stored(db, site) if path not in PAGES]
    assert paths[:3] == [f"/api/items?page={n}" for n in range(3)]
    assert [path.partition("=")[0] for path in paths[3:]] == ["/api/graph?pagebase-post"] * 3
    assert list(db.query("count(/json/names)")) == [60]


def test_a_page_that_grows_on_scrolling_is_stored_as_it_is_with_a_note(db, site):
    require_program("chromium")
    site.routes |= ROUTES
    report = crawl(db, f"{site.url}/scroll", render=True, capture="/api/")
    assert report.notes == (f"more appears on scrolling {site.url}/scroll; --scroll loads it",)
    assert list(db.query("count(//li), count(/json/names)")) == [10, 10]


def test_a_job_takes_the_options(tmp_path):
    (file := tmp_path / "job.xml").write_text(
        """<job name="j"><source render="true" scroll="true" click="//button" max-loads="7">
        <start>http://127.0.0.1/</start><capture>/api/</capture><articles/></source></job>"""
    )
    expected = {"scroll": True, "click": "//button", "max_loads": 7, "capture": ["/api/"]}
    assert expected.items() <= read_job(file).sources[0].options.items()


def test_script_shells_get_a_note_without_render(db, site):
    site.routes |= {"/": links("app"), "/app": "<div id=root></div><script src=a.js></script>"}
    [note] = crawl(db, site.url).notes
    assert f"{site.url}/app; --render" in note
    assert db.add(f"{site.url}/app", site.url, collection="added").shells == (f"{site.url}/app",)


@pytest.mark.parametrize(
    ("page", "is_shell"),
    [
        ("<app-root></app-root><script src=a.js></script>", True),
        ("<noscript>Enable JavaScript</noscript><p>Loading…</p><script>go()</script>", True),
        (f"<nav>{links(*'abc')}</nav><h1>Shop</h1><ul id=list> </ul><script>go()</script>", True),
        ("<div id=root></div>", False),
        ("<p>Closed today.</p><script src=count.js></script>", False),
        ("<div id=a></div><script type=application/ld+json>{}</script>", False),
        (f"<div id=ad></div><p>{'word ' * 40}</p><script src=a.js></script>", False),
    ],
)
def test_what_looks_like_a_script_shell(page, is_shell):
    assert is_script_shell(clean(page.encode(), content_type="text/html").xml) == is_shell


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scroll": True}, "--scroll needs --render"),
        ({"click": "//a"}, "--click needs --render"),
        ({"capture": "api"}, "--capture needs --render"),
        ({"render": True, "capture": "*.json"}, "--capture takes a regular expression"),
        ({"render": True, "max_loads": 0}, "--max-loads takes"),
    ],
)
def test_options_that_cannot_work_are_refused(db, site, options, message):
    with pytest.raises(UsageError, match=message):
        crawl(db, site.url, **options)
