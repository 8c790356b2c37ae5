import re
import sqlite3
from contextlib import closing

import pytest

from pagebase import Database
from tests.query.running.test_handing_over import declining
from tests.sites import crawl, require_program
from tests.visual.styled_site import ANSWERS, STORY

READS_TEXT = r"pb:(text|table|number)\("


def ask(rendered, query, **options):
    db, url = rendered
    return list(db.query(f"let $site := '{url}' return ({query})", **options))


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize("query", ANSWERS)
def test_queries_on_rendered_pages(rendered, query, engine):
    assert ask(rendered, query, engine=engine) == ANSWERS[query]


@pytest.mark.parametrize("query", [it for it in ANSWERS if re.search(READS_TEXT, it)])
def test_a_call_that_is_handed_to_saxon_alone_knows_what_is_hidden(rendered, query):
    db, url = rendered
    with declining(lambda exprs: [it for it in exprs if re.match(READS_TEXT, it.span.text)][-1:]):
        result = db.query(f"let $site := '{url}' return ({query})")
    assert list(result) == ANSWERS[query]
    assert result.plan.startswith("engine: columns\ncolumns declined")


def test_an_expression_that_goes_to_saxon_still_knows_what_is_hidden(rendered):
    query = """for $p in //*[@id = 'kinds']
        return sort($p, 'http://www.w3.org/2013/collation/UCA', function($it) { pb:text($it) })
          ! (function($it) as xs:token { xs:token(pb:text($it)) })(.) ! string()"""
    assert ask(rendered, query) == ["a b"]


def test_the_tree_has_no_trace_of_the_layout(rendered):
    assert ask(rendered, "count(//@*[starts-with(name(), 'data-')] | //comment())") == [0]


def test_a_frame_keeps_its_own_links(rendered):
    assert ask(rendered, "pb:link(//frame-content//a)") == [f"{rendered[1]}/in/next"]


def test_records_pass_over_a_carousel_and_tooltips(rendered):
    db, url = rendered
    rows = list(db.query(db.records(f"{url}/shop").query))
    assert len(rows) == 6
    assert {"Cup 0", "$5.50"} <= set(rows[0].values())
    assert "with tax" not in str(rows)


def test_an_article_leaves_out_what_is_hidden_or_beside_it(rendered):
    db, url = rendered
    [row] = [row for row in db.articles() if row["url"] == f"{url}/story"]
    assert row["body"].split() == " ".join(STORY).split()


def test_only_a_change_that_matters_makes_a_version(db, site, tmp_path):
    require_program("chromium")
    styles = {
        "nudged": "p {margin: 3px; font-size: 17px}",
        "hiding": "i {display: none}",
        "redesigned": "body {margin-left: 300px}",
    }
    for name in styles:
        site.routes[f"/{name}"] = f"<link rel=stylesheet href={name}.css><p>a <i>b</i></p>"
    starts = [f"{site.url}/{name}" for name in styles]
    crawl(db, starts, render=True)
    site.routes |= {
        f"/{n}.css": (200, {"Content-Type": "text/css"}, it) for n, it in styles.items()
    }
    report = crawl(db, starts, render=True)
    assert (report.unchanged, report.changed) == (1, 2)

    db.compact()
    query = "pb:history()[ends-with(pb:url(.), 'hiding')] ! pb:text(.)"
    for engine in ("columns", "saxon"):
        assert list(db.query(query, engine=engine)) == ["a b", "a"]
    db.compact(drop_history=True)
    db.backup(tmp_path / "copy")
    with closing(sqlite3.connect(next((tmp_path / "copy").glob("*.sqlite*")))) as catalog, catalog:
        assert catalog.execute("UPDATE layouts SET frame = x'00'").rowcount == 3
    with Database(tmp_path / "copy") as copy:
        assert len(copy.check().problems) == 3


def test_markdown_leaves_out_what_the_style_sheets_hid(rendered):
    db, url = rendered
    assert db.query("//*[@id = 'kinds']").dumps("markdown") == "a b\n"
    whole = db.get(f"{url}/hidden", markdown=True).decode()
    assert db.query(f"doc('{url}/hidden')").dumps("markdown") == whole + "\n"
    assert "x" not in whole
