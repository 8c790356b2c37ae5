"""The ways in which a form's results lead on to their later pages."""

from itertools import count
from urllib.parse import parse_qsl

import pytest

from tests.loading import indexed
from tests.sites import crawl, stored

FORM = "<form method=post action=/r><input name=q></form>"
PAGES = ["a 1", "a 2", "a 3", "b 1", "b 2", "b 3"]


@pytest.mark.parametrize(
    "control",
    [
        "<input type=hidden name=page value={next}><button>Next ›</button>",
        "<button name=page value=1>First</button><button name=page value={next}>{next}</button>",
        "<input type=hidden name=page value={next}><input type=image alt=Weiter name=go>",
        "<button>Search</button><a href=\"javascript:__doPostBack('grid','Page${next}')\">…</a>",
    ],
)
@pytest.mark.parametrize("method", ["post", "get"])
def test_results_that_a_button_pages(db, site, control, method):
    """The last page has the button too, and every page a new token."""
    tokens = count()

    def results(request):
        asked = dict(parse_qsl(request.body.decode() or request.path.partition("?")[2]))
        page = min(int(asked.get("__EVENTARGUMENT", asked.get("page", "1"))[-1]), 3)
        return (
            f"<p>{asked['q']} {page}</p><form method={method} action=/r>"
            f"<input type=hidden name=q value={asked['q']}>"
            f"<input type=hidden name=t value={next(tokens)}>{control.format(next=page + 1)}</form>"
        )

    site.routes |= {"/": FORM, "/r?*": results}
    report = crawl(db, site.url, form={"q": ["a", "b"]})
    assert (indexed(db), report.failed, report.is_complete) == (PAGES, (), True)
    assert stored(db, site)[2].endswith("&pagebase-page=3")
    crawl(db, site.url, form={"q": ["a", "b"]})
    assert indexed(db) == PAGES


@pytest.mark.parametrize(
    "dead_end",
    [
        "<form method=post action=/order><button>Next</button></form>",
        "<form method=post><button disabled>Next</button><button>Delete</button></form>",
        "<a href='#'>Next</a>",
    ],
)
def test_what_only_looks_like_paging_is_left_alone(db, site, dead_end):
    site.routes |= {"/": FORM, "/r": dead_end}
    crawl(db, site.url, form={"q": "a"})
    assert site.asked() == ["/", "/r"]


def test_pagination_is_followed_along_with_the_rules(db, site):
    site.routes |= {
        "/": FORM,
        "/r": "<a class=item href=/1>cup</a><a href=?page=2>Next</a>",
        "/r?page=2": "<a class=item href=/2>jar</a>",
        "/1": "<p>cup",
        "/2": "<p>jar",
    }
    crawl(db, site.url, form={"q": "a"}, follow="//a[@class = 'item']", keep="//p")
    assert indexed(db) == ["cup", "jar"]


def test_a_page_link_that_a_rule_picks_belongs_to_its_submission(db, site):
    session = {}

    def results(request):
        session.update(parse_qsl(request.body.decode()))
        page = int(request.path.partition("=")[2] or 1)
        return f"<p>{session['q']} {page}</p><a href=?page={min(page + 1, 3)}>Tovább</a>"

    site.routes |= {"/": FORM, "/r?*": results}
    crawl(db, site.url, form={"q": ["a", "b"]}, follow="//a")
    assert indexed(db) == PAGES


@pytest.mark.parametrize("query", ["q=a&pageToken=x", "pageToken=x"])
def test_a_token_in_a_page_link_is_sent_but_is_no_part_of_the_identity(db, site, query):
    tokens = count()
    site.routes |= {
        "/": FORM,
        "/r": lambda _: f"<p>1</p><a href='?{query}&csrf={next(tokens)}'>Next</a>",
        "/r?*": lambda it: "<p>2" if "csrf=" in it.path else 403,
    }
    for _ in range(2):
        crawl(db, site.url, form={"q": "a"})
    assert sorted(indexed(db)) == ["1", "2"]
    assert sum(url.endswith("pageToken=x") for url in stored(db, site)) == 1
