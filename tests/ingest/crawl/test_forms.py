from itertools import count
from urllib.parse import parse_qsl

import pytest

from tests.loading import indexed, run
from tests.sites import crawl, links, redirect, stored


def test_a_get_form_is_submitted_for_each_combination_and_paged(db, site):
    def results(request):
        asked = dict(parse_qsl(request.path.partition("?")[2]))
        more = f'<a href="?q={asked["q"]}&y={asked["y"]}&page=2">Next ›</a>'
        return f"<p>{asked['q']} {asked['y']} {asked.get('page', 1)}</p>{more}{links('/about')}"

    tokens = count()
    site.routes["/find?*"] = results
    site.routes["/"] = lambda _: (
        "<form><input name=other></form><form action=find?old><input name=q>"
        f"<input type=hidden name=in value=all><input type=hidden name=csrf value={next(tokens)}>"
        "<select name=y><option value=1>One<option value=2>Two</select></form>"
    )
    arguments = (
        "crawl",
        db.path,
        site.url,
        "--delay",
        0,
        "--form",
        r"q=a,b\,c",
        "--form",
        "y=1,Two",
    )
    assert "8 pages stored" in run(*arguments).stderr
    assert indexed(db) == [f"{q} {y} {p}" for q in ("a", "b,c") for y in "12" for p in "12"]
    assert stored(db, site)[0] == "/find?q=a&in=all&y=1"
    assert "/find?q=a&in=all&csrf=0&y=1" in site.asked()
    assert "0 pages stored, 8 unchanged" in run(*arguments).stderr


@pytest.fixture
def session_search(site):
    """Each token is good once, and only the session knows what `?page=2` is a page of."""
    tokens, valid, session = count(), set(), {}

    def form(_):
        valid.add(token := str(next(tokens)))
        page = (
            f"<form method=POST action=/go><input type=hidden name=t value={token}><input name=q>"
        )
        return 200, {"Set-Cookie": "s=1"}, page

    def search(request):
        session.update(parse_qsl(request.body.decode()))
        valid.remove(session["t"])
        return redirect("/results", 303) if request.headers["Cookie"] == "s=1" else 403

    def results(request):
        page = request.path.partition("=")[2] or "1"
        return f"<p>{session['q']} {page}</p>" + "".join(
            f'<a href="?page={n}">{n}</a>' for n in (1, 2, 3)
        )

    site.routes |= {"/": form, "/go": search, "/results?*": results}
    return site


def test_posted_results_have_their_own_stable_identities(db, session_search):
    crawl(db, session_search.url, form={"q": ["a", "b"]})
    assert indexed(db) == ["a 1", "a 2", "a 3", "b 1", "b 2", "b 3"]
    report = crawl(db, session_search.url, form={"q": ["a", "b"]})
    assert (report.stored, report.unchanged, report.failed) == (0, 6, ())


def test_a_resumed_crawl_repeats_only_the_submission_that_it_was_in(db, session_search):
    crawl(db, session_search.url, form={"q": ["a", "b"]}, max_pages=4)
    session_search.asked()
    assert crawl(db, session_search.url, form={"q": ["a", "b"]}).resumed
    assert session_search.asked().count("/go") == 1
    assert indexed(db) == ["a 1", "a 2", "a 3", "b 1", "b 2", "b 3"]


def test_the_fields_are_those_a_browser_sends_in_the_pages_encoding(db, site):
    site.routes["/go"] = "<p>found"
    site.routes["/"] = """<meta charset=gb2312><table><form method=post action=go id=f><tr><td>
        <input name=q><input name=off disabled><input type=checkbox name=no>
        <input type=checkbox name=yes checked><input type=radio name=r value=1>
        <input type=radio name=r value=2 checked><select name=s><option>x<option selected>y</select>
        <textarea name=t>a\nb</textarea><input type=reset name=reset>
        <button name=do value=find></button><button name=do value=delete></button></table>"""
    crawl(db, site.url, form={"q": "中 &"})
    assert site.requests[-1].body == b"q=%D6%D0+%26&yes=on&r=2&s=y&t=a%0D%0Ab&do=find"


def test_a_multipart_form_and_the_data_pages_behind_its_results(db, site):
    site.routes |= {
        "/": "<form method=post enctype=multipart/form-data action=go><input name=q></form>",
        "/go": lambda it: links("item") if b'name="q"\r\n\r\ncups\r\n' in it.body else 400,
        "/item": "<p>cup",
    }
    crawl(db, site.url, form={"q": "cups"}, follow="//a", keep="//p")
    assert stored(db, site) == ["/item"]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<form><input name=query><input name=year>", "its forms have: query, year"),
        ("<p>none", "it has no form"),
        ("<form><input type=password name=q>", "log in with --cookies"),
        ("<form action='javascript:go()'><input name=q>", "a script submits"),
        ("<form action='http://127.0.0.2:{}/'><input name=q>", "--allow-host"),
    ],
)
def test_a_form_that_cannot_be_submitted_says_why(db, site, other, page, cause):
    site.routes["/"] = page.format(other.server_port)
    [failure] = crawl(db, site.url, form={"q": "a"}).failed
    assert (cause in failure.cause, other.requests) == (True, [])
