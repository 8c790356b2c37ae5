"""Session ids in URLs make no copies, and parameters that only look like them merge nothing."""

import re
import uuid
from itertools import count

import pytest

from tests.loading import indexed
from tests.sites import crawl, links, redirect, stored

PATHS = ["/", "/a", "/b"]


def serve(site, answer):
    class Routes(dict):
        def get(self, path, default=None):
            return 404 if path == "/robots.txt" else answer

    site.routes = Routes()


def path_of(request):
    return re.split("[?;]", request.path)[0]


@pytest.mark.parametrize(
    "parameter",
    [
        "?sid={}",
        ";sid={}",
        ";jsessionid={}",
        "?PHPSESSID={}",
        "?osCsid={}",
        "?CFID={0}&CFTOKEN={0}",
    ],
)
@pytest.mark.parametrize("kind", ["counted", "random", "echoed", "cookie"])
def test_a_session_id_makes_no_copies(db, site, parameter, kind):
    numbers = count()

    def answer(request):
        session = str(next(numbers)) if kind in ("counted", "echoed") else uuid.uuid4().hex
        if kind == "echoed" and "=" in request.path:
            session = request.path.rpartition("=")[2]
        if kind == "cookie" and request.headers["Cookie"]:
            session = request.headers["Cookie"].partition("=")[2]
        targets = (path + parameter.format(session) for path in PATHS)
        body = f"<p>{path_of(request)}</p><i>{next(numbers)} ms</i>{links(*targets)}"
        return 200, {"Set-Cookie": f"id={session}"}, body

    serve(site, answer)
    for _ in range(2):
        report = crawl(db, site.url, max_pages=20)
        assert (report.is_complete, report.removed, stored(db, site)) == (True, (), PATHS)


def test_a_site_that_insists_on_its_session_id_gets_it(db, site):
    numbers = count()

    def answer(request):
        if "sid=" not in request.path:
            return redirect(f"/?sid={next(numbers)}")
        return f"<p>{path_of(request)}</p>" + links(*(f"{it}?sid={next(numbers)}" for it in PATHS))

    serve(site, answer)
    for _ in range(2):
        assert crawl(db, site.url, max_pages=20).is_complete
        assert (stored(db, site), indexed(db)) == (PATHS, PATHS)


def test_a_session_in_the_path_makes_no_copies(db, site):
    def answer(request):
        if not request.path.startswith("/(S("):
            return redirect(f"/(S({uuid.uuid4().hex[:24]})){request.path}")
        return links("a", "/b")

    serve(site, answer)
    crawl(db, site.url, max_pages=20)
    assert stored(db, site) == PATHS


@pytest.mark.parametrize("ids", [["1", "2", "3"], [f"{n}f" * 16 for n in "123"]], ids=["n", "hex"])
@pytest.mark.parametrize("linked", ["all", "next", "random"])
def test_pages_that_differ_by_such_a_parameter_stay_apart(db, site, ids, linked):
    """Without the parameter, the site shows its first story."""
    turns = count()

    def story(request):
        index = ids.index(request.path.partition("=")[2] or ids[0])
        return f"<p>story {index + 1}</p>" + links(*(f"?sid={it}" for it in ids[index + 1 :][:1]))

    def home(_):
        shown = {"all": ids, "next": ids[:1], "random": [ids[next(turns) % 3]]}[linked]
        return links(*(f"/story?sid={it}" for it in shown))

    site.routes |= {"/": home, "/story?*": story}
    crawl(db, site.url, keep="//p")
    assert stored(db, site) == [f"/story?sid={it}" for it in ids]
