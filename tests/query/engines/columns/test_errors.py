"""`try` on columns, with an error for each iteration, and the settings of the prolog."""

import pytest

from pagebase import Database
from pagebase.errors import QueryError
from tests.query.engines.columns.compare import exact

CELLS = "for $c in //td return "
CAUGHT = [
    (CELLS + "try { xs:integer($c) } catch * { () }", [4, 0, 7]),
    (CELLS + "try { 8 idiv xs:integer($c) } catch * { -1 }", [2, -1, -1, 1, -1]),
    (
        CELLS
        + "try { 8 idiv xs:integer($c) } catch err:FOAR0001 { 'zero' } catch err:* { 'text' }",
        [2, "text", "zero", 1, "text"],
    ),
    (
        CELLS + "try { try { 8 idiv xs:integer($c) } catch *:FOAR0001 { 'zero' } }"
        " catch * { string($err:code) }",
        [2, "err:FORG0001", "zero", 1, "err:FORG0001"],
    ),
    ("//tr ! (try { string(exactly-one(td)) } catch * { count(td) })", [3, 2, 0]),
    ("//tr ! (try { sum(td ! xs:integer(.)[. < 5]) } catch * { 'bad' })", ["bad", "bad", 0]),
    (
        "//tr ! (try { for $c in td[@ok] let $n := xs:integer($c) return $n } catch * { 'bad' })",
        [4, 0, "bad"],
    ),
    (
        CELLS + "try { if ($c/@ok) then 1 else error(xs:QName('local:odd'), $c || '!', $c) }"
        " catch local:odd { $err:description || name($err:value) }",
        [1, "n/a!td", 1, "7!td", 1],
    ),
    (
        "('a.xml', 'b.xml') ! (try { name(doc('https://site.test/' || .)/*) }"
        " catch err:FODC0002 { 'none' })",
        ["table", "none"],
    ),
    ("('a', 1) ! (try { upper-case(.) } catch err:XPTY0004 { 0 })", ["A", 0]),
    (
        "//td ! (try { sum(for $n in 1 to 2 return $n * xs:integer(.)) } catch * { -1 })",
        [12, -1, 0, 21, -1],
    ),
    ("//tr ! (try { count(td[. > 3]) } catch * { 'bad' })", ["bad", "bad", 0]),
    ("//tr ! (try { count(td[@ok][xs:integer(.) > 3]) } catch * { 'bad' })", [1, "bad", 0]),
    ("//tr ! (try { for $c in td[@ok] where $c > 3 return 1 } catch * { 'bad' })", [1, "bad"]),
    ("//tr ! (try { sum(td[@ok] ! xs:integer(.)) > 3 } catch * { 'bad' })", [True, "bad", False]),
    (CELLS + "try { (xs:integer($c), 1)[1] } catch * { -1 }", [4, -1, 0, 7, -1]),
    ("try { error() } catch err:FOER0000 { 1 }", [1]),
    (
        "('1,5 kg', '1 or 2') ! (try { pb:number(.) > 1 } catch pb:* { 'unclear' })",
        [True, "unclear"],
    ),
    ("('2024-02-30', '2024-02-03') ! (try { day-from-date(pb:date(.)) } catch * { 0 })", [0, 3]),
    ("('NFC', 'X') ! (try { normalize-unicode('a', .) } catch err:FOCH0003 { 0 })", ["a", 0]),
    (
        "(//td)[2] ! (try { xs:integer(.) } catch * { $err:description })",
        ['Cannot convert string "n/a" to an integer'],
    ),
]
SETTINGS = [
    ("declare construction strip; declare option output:indent 'no'; count(//td)", [5]),
    ("declare copy-namespaces preserve, inherit; <a>{(//td)[1]}</a>/td/string()", ["4"]),
    ("declare base-uri 'https://site.test/'; count(doc('a.xml')//td)", [5]),
    (
        "declare default collation 'http://www.w3.org/2005/xpath-functions/collation/codepoint';"
        "declare ordering unordered; unordered { (# local:x #) { 'a' < 'B' } }",
        [False],
    ),
    (
        "declare context item := (collection()//tr)[2];"
        "declare variable $n := count(td); $n, td/string()",
        [2, "7", ""],
    ),
    (
        "for $w in ('b', 'Z', 'é', 'A', '', 'a', 'ab') order by $w"
        " collation 'http://www.w3.org/2013/collation/UCA?lang=en' return $w",
        ["", "a", "A", "ab", "b", "é", "Z"],
    ),
    (
        "for $w in ('b', 'Z', 'é', 'a', 'A') order by $w descending collation"
        " 'http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive' return $w",
        ["é", "Z", "b", "a", "A"],
    ),
    (
        "for $w in ('é', 'b', 'E', 'e') group by $k := $w collation"
        " 'http://www.w3.org/2013/collation/UCA?strength=primary' return $k || count($w)",
        ["é3", "b1"],
    ),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = tmp_path_factory.mktemp("errors") / "a.xml"
    page.write_text(
        '<table><tr><td ok="">4</td><td>n/a</td><td ok="">0</td></tr>'
        '<tr><td>7</td><td ok=""/></tr><tr/></table>'
    )
    with Database(page.with_name("db")) as db:
        db.add(page, base_url="https://site.test/")
        yield db


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize(("query", "expected"), CAUGHT + SETTINGS)
def test_the_answer_is_the_specified_one(site, engine, query, expected):
    assert exact(site.query(query, engine=engine).items) == exact(expected)


@pytest.mark.parametrize(
    "query",
    [
        CELLS + "try { xs:integer($c) } catch err:FOAR0001 { 0 }",
        CELLS + "try { xs:integer($c) } catch * { xs:double($c) }",
        "declare variable $n := //td ! xs:integer(.); try { sum($n) } catch * { 0 }",
    ],
)
def test_an_error_that_no_catch_is_for_ends_the_query(site, query):
    with pytest.raises(QueryError) as raised:
        site.query(query)
    assert raised.value.code == "FORG0001"


@pytest.mark.parametrize(
    "body",
    [
        "try { let $n := xs:integer($c) return if ($c = '7') then $n else 1 } catch * { 0 }",
        "let $n := xs:integer($c) let $m := $n - 1 return if ($c = '7') then $m + 1 else 1",
        "let $n := xs:integer($c) return if ($c = '7') then try { $n } catch * { 0 } else 1",
    ],
)
def test_a_variable_cannot_fail_in_an_iteration_that_never_reads_it(site, body):
    assert site.query(CELLS + body, engine="columns").items == [1, 1, 1, 7, 1]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("(td ! xs:integer(.))[1]", [4, 7]),
        ("head(td/xs:integer(.))", [4, 7]),
        ("let $all := td ! xs:integer(.) return $all[1]", [4, 7]),
        ("subsequence(td ! xs:integer(.), 1, 1)", [4, 7]),
        ("exists(for $c in td return xs:integer($c))", [True, True, False]),
        ("for $n at $i in td ! xs:integer(.) where $i = 1 return $n", [4, 7]),
        ("td/xs:integer(.) > 3", [True, True, False]),
        ("td[. > 3][1]/string()", ["4", "7"]),
        ("if (td[. > 3]) then 1 else 0", [1, 1, 0]),
        ("some $c in td satisfies $c > 3", [True, True, False]),
        ("(td[1]/string(), xs:integer(td[2]))[1]", ["4", "7"]),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "saxon"])
def test_an_error_in_an_item_that_is_never_needed_is_not_caught(site, engine, body, expected):
    query = f"//tr ! (try {{ {body} }} catch * {{ 'caught' }})"
    assert exact(site.query(query, engine=engine).items) == exact(expected)


@pytest.mark.parametrize("engine", ["auto", "saxon"])
def test_an_unknown_function_is_not_caught(site, engine):
    with pytest.raises(QueryError, match="XPST0017"):
        site.query("//td ! (try { no-such-function(.) } catch * { 0 })", engine=engine)


def test_saxon_sees_each_value_once_though_some_fail(site):
    query = "('NFC', 'X', 'Y', 'X') ! (try { normalize-unicode('a', .) } catch * { 0 })"
    (line,) = (each for each in site.query(query).plan.splitlines() if "batch to Saxon" in each)
    assert line.split()[0] == "3"
