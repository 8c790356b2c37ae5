"""Queries on which the engines once differed, or easily could. Each runs on both."""

from decimal import Decimal

import pytest

from pagebase import Database
from pagebase.query.engines.columns.navigation import narrowing
from pagebase.rows.items import Atomic, Node
from tests.query.engines.columns.compare import exact

CASES = [
    # Saxon's own faults.
    ("count(for $b in //b where number($b/@n) return 1)", [3]),
    ("count(for $b in //b where number($b/@n) and $b/@n return 1)", [3]),
    ("count(for $b in //b let $is := number($b/@n) and $b/@n where $is return 1)", [3]),
    ("for $b in //b group by $x := 1 group by $y := 2 group by $z := 3 return count($b)", [4]),
    ("for $n in (1, 2) for $n in (3, 4) group by $k := 1 return $n", [3, 4, 3, 4]),
    ("count(subsequence(//b, 2, 2147483647)), count(subsequence(//b, 2, 9999999999))", [3, 3]),
    ("remove((1, 2), 4294967297), remove((3, 4), -4294967295)", [1, 2, 3, 4]),
    ("insert-before(1, 4294967297, 2), remove((3, 4), <n>4294967297</n>)", [1, 2, 3, 4]),
    (
        "(-1, 1, 2, 3) ! string-join(insert-before(remove(7 to 8, .), ., 0))",
        ["078", "08", "70", "780"],
    ),
    ("//i", [Node("element", "i", "<i>&#13;<u/></i>")]),
    # What comes before the first start is in no window, and a window stays within its tuple.
    (
        "for $n in (5, 0, 1, 4) for tumbling window $w in 1 to $n start $s when $s mod 2 = 0"
        " return $s || ':' || string-join($w)",
        ["2:23", "4:45", "2:23", "4:4"],
    ),
    ("for tumbling window $w in //b start $s when false() return 1", []),
    # Types.
    ("4 div 2, avg((1, 3)), xs:decimal('2'), '2' cast as xs:decimal", [Decimal(2)] * 4),
    ("2.50, 0 * -1.5, 1000 div 10", [Decimal("2.5"), Decimal(0), Decimal(100)]),
    ("(2.0, 'a') ! round-half-to-even(.[. instance of xs:decimal])", [Decimal(2)]),
    (
        "for $b in (//b)[2] group by $n := $b/@n return ($n, $n + 1)",
        [Atomic("untypedAtomic", "5"), 6.0],
    ),
    ("(//r, //i) ! (self::i or self::b)", [False, True]),
    ("1 div 3000, 1 div 3000.0", [Decimal("0.000" + "3" * 15), Decimal("0.000" + "3" * 18)]),
    ("declare function local:f($n as xs:decimal) { $n }; local:f((//@n)[2])", [5]),
    ("substring('abc', 2, number(9007199254740993)), substring('abc', -1e10, 2e9)", ["bc", ""]),
    ("-7 mod 2, -7 idiv 2", [-1, -3]),
    ("lower-case('ΑΣ')", ["ασ"]),
    ("sort(('𠀀', '～', 'a'))", ["a", "～", "𠀀"]),
    # To compare with a URI, text becomes one, and loses its spaces.
    ("count(//*[. = namespace-uri()]), count(//i[. = xs:anyURI('')])", [7, 1]),
    # Each turn of a loop makes its own nodes.
    ("count((for $i in (1, 2) return <a><b/></a>)/b)", [2]),
    ("let $a := <a><b/></a> return count((for $i in (1, 2) return $a)/b)", [1]),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = tmp_path_factory.mktemp("known") / "a.xml"
    page.write_text('<r><b n="1"/><b n="5"/><b n="7"/><b n="0"/><i>&#13;<u/></i></r>')
    with Database(page.with_name("db")) as db:
        db.add(page)
        yield db


@pytest.mark.parametrize("engine", ["columns", "saxon"])
@pytest.mark.parametrize(("query", "expected"), CASES)
def test_the_answer_is_the_specified_one(site, engine, query, expected):
    assert exact(site.query(query, engine=engine).items) == exact(expected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (r"replace('&#13;ABb', '\D(?:-|(\S?\D\D)*?\S*A{1,2}){1,2}', '-')", ["-Bb"]),
        ("count(//b[@n = (-0e0, 1)]), <a>-0.0</a> = 0, <a>-0</a> >= 0", [2, True, True]),
    ],
)
def test_columns_gives_the_specified_answer_where_saxon_does_not(site, query, expected):
    assert exact(site.query(query, engine="columns").items) == exact(expected)


def test_the_index_does_not_pass_an_attribute_for_being_its_own_descendant(site, monkeypatch):
    monkeypatch.setattr(narrowing, "_FEWEST_CANDIDATES", 0)
    query = "//b/@n/descendant-or-self::node()[@missing = 'a']"
    assert site.query(query, engine="columns").items == []
