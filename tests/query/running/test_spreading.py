"""Queries that columns declines, run on a few pages at a time."""

import pytest

from pagebase import Database, QueryError
from pagebase.query.running import fallback

pytestmark = pytest.mark.usefixtures("all_declined")

PROLOG = """
declare function local:depth($node) { if ($node/..) then 1 + local:depth($node/..) else 0 };
"""
LOCAL = [
    "//b/local:depth(.)",
    "//b[local:depth(.) > 4]",
    "(//b)[local:depth(.) > 4] ! <x>{.}</x>",
    "(//b)[exists(.[local:depth(.) > 4])]",
    "for $b in //b let $d := local:depth($b) where $d > 4 return map { 'd': $d, 'b': $b }",
    "for $p in collection() for tumbling window $w in $p//b start when true() return $w",
]
LOCAL_THEN_GLOBAL = [
    "count(//b[local:depth(.) > 4])",
    "sum(//b/local:depth(.)) div 7",
    "<all>{distinct-values(//b/(local:depth(.) + .))}</all>",
    "(//b/local:depth(.))[position() mod 7 = 0]",
    "for $b in //b order by local:depth($b) descending, $b return $b",
    "(for $b in //b order by local:depth($b), $b descending return string($b))[position() < 9]",
    "for $b in //b let $n := number($b) group by $d := local:depth($b) "
    "order by $d return ($d, count($b), avg($n))",
    "for $b in //b count $i where $i mod 5 = 0 return $i + local:depth(<a/>)",
    "for $row at $i in //b/map { 'd': local:depth(.) } return $i * $row?d",
]
WHOLE = [
    "//b/(position() + local:depth(.))",
    "for $b in //b group by $d := local:depth($b) return $b[last()]/..",
    "(for $b in //b order by local:depth($b) return $b)/..",
    "for $b in //b return count(collection()//b[local:depth(.) = $b])",
    "for $b in //b count $i where $b instance of element() group by $b return local:depth(<a/>)",
    "let $node := <n/> return count(//b[local:depth(.) > 0]/$node)",
    "count(distinct-values(//b[local:depth(.) > 0]/node-name()))",
    "head(//b/(local:depth(.) idiv xs:integer(. != 19)))",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Database(folder.with_suffix(".pb")) as database:
        for edition in (0, 1):
            for page in range(0, 20, edition * 2 + 1):
                nested = "<div>" * (page % 3)
                text = f"<p><b>{page}</b></p>{nested}<p><b>{page * 7 % 5 + edition}</b>"
                (folder / f"{page:02}.html").write_text(text)
            database.add(folder, base_url="https://site.test/")
        yield database


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(fallback, "ROWS_PER_RUN", 60)


def same_as_saxon(site, query):
    result = site.query(PROLOG + query)
    assert result.items
    assert repr(result.items) == repr(site.query(PROLOG + query, engine="saxon").items)
    return result.plan


@pytest.mark.parametrize("query", LOCAL)
def test_a_page_local_query_runs_in_parts(site, query):
    plan = same_as_saxon(site, query)
    assert "the page-local part ran in" in plan
    assert "global" not in plan


@pytest.mark.parametrize("query", LOCAL_THEN_GLOBAL)
def test_values_go_on_to_the_global_part(site, query):
    assert "the global part ran on" in same_as_saxon(site, query)


@pytest.mark.parametrize("query", WHOLE)
def test_what_needs_all_pages_at_once_gets_them(site, query):
    assert "parts" not in same_as_saxon(site, query)


def test_a_row_of_a_view_that_every_page_leads_to_comes_once(site):
    # With a context item of its own, a view is computed first, and its rows are given as a value.
    site.view_save("one", "declare context item := 1; <n/>")
    assert len(site.query(PROLOG + "//b[local:depth(.) > 0]/pb:view('one')")) == 1


@pytest.mark.parametrize("form", ["{}", "sum({})"])
def test_an_error_in_one_part_names_its_page(site, form):
    with pytest.raises(QueryError) as error:
        site.query(PROLOG + form.format("//b/(local:depth(.) idiv xs:integer(. != 11))"))
    assert (error.value.code, error.value.page) == ("FOAR0001", "https://site.test/11.html")
