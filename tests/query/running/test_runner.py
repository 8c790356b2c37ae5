"""What users see of the runner: plans, hints, and errors that name a page."""

import re

import pytest

from pagebase import Database
from pagebase.errors import QueryError
from pagebase.query.engines.columns.operators import parts
from pagebase.query.running import fallback

SITE = "https://site.test/"
ENGINES = pytest.mark.parametrize("engine", ["auto", "columns", "saxon"])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Eight pages and a feed. Only page 2 has a table, and only page 5 a bad price."""
    folder = tmp_path_factory.mktemp("pages")
    items = "".join(f'<li class="c{n % 20}"><a href="{n}.html">item {n}</a>' for n in range(100))
    for n in range(8):
        price, table = "n/a" if n == 5 else n, "<table><tr><td>7</table>" * (n == 2)
        page = f'<h1 id="h{n}">Page {n}</h1><p>{price}</p><ul>{items}</ul>{table}'
        (folder / f"{n}.html").write_text(page)
    feed = '<feed xmlns="http://www.w3.org/2005/Atom"><entry id="h5">x</entry></feed>'
    (folder / "feed.xml").write_text(feed)
    with Database(tmp_path_factory.mktemp("runner") / "db") as db:
        db.add(folder, base_url=SITE)
        yield db


def add(db, name, html):
    (file := db.path.with_name(name)).write_text(html)
    db.add(file)


@ENGINES
def test_a_position_counts_among_siblings_unless_the_path_is_in_brackets(db, engine):
    for name in ("a.html", "b.html"):
        add(db, name, "<p><b>1</b></p><p><b>2</b></p>")
    assert len(db.query("//b[1]", engine=engine)) == 4
    assert len(db.query("(//b)[1]", engine=engine)) == 1


@ENGINES
def test_a_path_from_one_page_stays_in_it(db, engine):
    query = "count(head(collection())//p[@class='k'])"
    for name in ("a.html", "b.html"):
        add(db, name, '<p class="k">X</p>')
    assert db.query(query, engine=engine).items == [1]
    add(db, "a.html", '<p class="k">Y</p>')
    assert db.query(query, engine=engine).items == [1]
    assert db.query("//p/string()", engine=engine).items == ["X", "Y"]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("//li[@class = 'c1']", r"40 rows .* by attribute index: li\[@class = 'c1'\]"),
        (
            "for $h in //h1, $e in collection()//*:entry where $e/@id = $h/@id return $h",
            r" 1 rows? .* hash join: \$e/@id = \$h/@id",
        ),
        ("//h1/format-integer(string-length(), 'w')", r"1 rows .* batch to Saxon: format-integer"),
    ],
)
def test_the_plan_says_how_columns_ran(site, query, line):
    plan = site.query(query).plan
    assert plan.startswith("engine: columns\n")
    assert re.search(line, plan), plan


def test_page_local_work_runs_in_parts_on_both_engines(site, monkeypatch, request):
    monkeypatch.setattr(parts, "ROWS_PER_PART", 1000)
    monkeypatch.setattr(fallback, "ROWS_PER_RUN", 1000)
    on_columns = site.query("//h1/string()")
    request.getfixturevalue("all_declined")
    for result in (on_columns, site.query("//h1/string()")):
        assert re.search(r"in [2-9] (page-local )?parts", result.plan), result.plan
        assert result.items == [f"Page {n}" for n in range(8)]


def test_the_plan_names_what_was_declined(site):
    lines = site.query("1,\ntry { trace(2) } catch * { 3 }").plan.splitlines()
    assert lines[0] == "engine: saxon"
    assert lines[1] == "columns declined the function trace#1 in line 2: trace(2)"


def test_columns_alone_refuses_what_it_declines_but_reports_a_real_error_first(site):
    with pytest.raises(QueryError, match=r"does not run the function json-to-xml#1; --engine auto"):
        site.query("//h1/json-to-xml(string(count(.)))", engine="columns")
    with pytest.raises(QueryError, match="XPST0017"):
        site.query("//h1/pth()", engine="columns")


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("//table/path()", 1),
        ("for $cell in //td where $cell = 7 return path($cell)", 1),
        ("(//table | //*:entry)/path()", 2),
        ("//h1[. = ('Page 1', 'Page 3')][path()]", 2),
        ("declare variable $n := 1; for $n in 7 return collection()//td[. = $n]/path()", 1),
        ("declare variable $n := 1; for $n in 3 return collection()//p[. = '' || $n]/path()", 8),
        ("(//body)[exists(table)]/path()", 1),
        ("//table/path(), count(collection())", None),
        ("collection()[3]//table/path()", None),
        ("for $page at $n in collection() where $page//table return $n || path($page)", None),
    ],
)
@pytest.mark.usefixtures("all_declined")
def test_saxon_gets_only_the_pages_that_can_matter(site, query, pages):
    result = site.query(query)
    left = re.search(r"the index left (\d+) of 9 pages", result.plan)
    assert (left and int(left[1])) == pages
    assert result.items == site.query(query, engine="saxon").items != []


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("//table/tr", "`tr` (line 1, column 9) matched nothing, starting from 1 item; as in a"),
        ("for $p in collection() let $t := $p//table/tr return $t/td", "write `tbody/tr`"),
        ("declare variable $rows := //table/tr; $rows", "write `tbody/tr`"),
        ("//TABLE", "write `table`"),
        ("//a/@HREF", "write `@href`"),
        ("//entry", "write `*:entry`"),
        ("//li/class", "write `@class`"),
        ("//h1/text", "write `text()`"),
        ("//body/a", "write `//a`"),
        ("//li[@class = 'c1'][a = 'z']/a", "`[a = 'z']` (line 1, column 21) kept none of 40 items"),
        ("for $h in //h1 where $h = 'z' return 1", "`where $h = 'z'` (line 1, column 22) kept"),
        ("distinct-values(//h1/@x)", "the step `@x`"),
        ("//h1/b/path()", "the step `b`"),
    ],
)
def test_an_empty_result_names_the_step_that_lost_everything(site, query, hint):
    assert hint in site.query(query).hint()


@pytest.mark.parametrize("query", ["//h1", "()", "//h1[format-number(1, '0', ()) = .]"])
def test_there_is_no_hint_without_a_known_cause(site, query):
    assert site.query(query).hint() is None


def test_a_view_with_no_pages_says_so(site):
    assert "no pages" in site.query("//h1", as_of="2000-01-01").hint()


JOIN = "for $e in //*:entry, $p in collection()//p where $p/../h1/@id = $e/@id return"


@ENGINES
@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("sum(//p/xs:integer(.))", "5.html"),
        ("//p[. > 3]", "5.html"),
        (f"doc('{SITE}5.html')//p + 1", "5.html"),
        ("collection() ! string(.//td/(., ..))", "2.html"),
        (f"{JOIN} xs:integer($p)", "5.html"),
        (f"{JOIN} xs:integer($e)", "feed.xml"),
        ("count(//p), 1 div 0", None),
    ],
)
def test_an_error_names_the_page_with_the_bad_value(site, engine, query, page):
    with pytest.raises(QueryError) as caught:
        site.query(query, engine=engine)
    assert caught.value.code
    assert caught.value.page == (page and SITE + page)
    assert not page or SITE + page in str(caught.value)
