"""Function items, recursion and folds. Each query runs on both engines."""

from functools import reduce

import pytest

from pagebase import Database, QueryError
from tests.query.engines.columns.compare import exact

FACTORIAL = "declare function local:f($n) { if ($n le 1) then 1 else $n * local:f($n - 1) };"
CASES = [
    ("for-each(//b, function($b) { $b/@n * 2 })", [2.0, 10.0, 14.0, 0.0]),
    ("filter(1 to 6, function($n) { $n mod 2 = 0 })", [2, 4, 6]),
    ("for-each-pair(('a', 'b', 'c'), (1, 2), concat#2)", ["a1", "b2"]),
    ("for-each(('a', 'b'), concat('<', ?, '>'))", ["<a>", "<b>"]),
    ("(for $n in 1 to 3 return function($x) { $x * $n }) ! .(10)", [10, 20, 30]),
    ("for $f in (abs#1, map { 'a': 1 }?*[0], string#1, [7, 8]) return $f(2)", [2, "2", 8]),
    ("let $m := map { 'a': upper-case#1, 'b': lower-case#1 } return ('b', 'a') ! $m(.)('Xy')",
     ["xy", "XY"]),
    ("(//b)[2]/@n ! name#0 ! .()", ["n"]),
    ("let $f := (//i)[1]/name#0 return //r/$f()", ["i"]),
    ("apply(concat#3, array { 1 to 3 }), apply(abs#1, [-1]), function-arity(concat(?, 1, ?))",
     ["123", 1, 2]),
    ("(abs#1, [1], 1, //r) ! (. instance of function(*))", [True, True, False, False]),
    ("declare function local:twice($f as function(xs:double) as item()*) { function($x) {"
     " $f($f($x)) } }; local:twice(function($n) { $n * 3 })(1)", [9.0]),
    ("for $n in (1, 2, 3) let $f := function() { $n } group by $odd := $n mod 2 return $f ! .()",
     [1, 3, 2]),
    ("let $f := function($f, $n) { if ($n) then $n + $f($f, $n - 1) else 0 } return $f($f, 20)",
     [210]),
    # Each call makes its own nodes.
    ("let $f := (function() { <a/> })[1] return count((for $i in (1, 2) return $f())/.)", [2]),
    # Sorting
    ("sort(('bb', 'a', 'cc', 'ab'), (), string-length#1)", ["a", "bb", "cc", "ab"]),
    ("sort(1 to 4, (), function($n) { (3, 1)[$n = 1], 3[$n = 2], (3, 0)[$n = 3] })", [4, 2, 3, 1]),
    ("sort(('2', 'x', '1'), (), number#1)", ["x", "1", "2"]),
    ("for $n in (3, 2) return sort(1 to $n, (), function($i) { -$i })", [3, 2, 1, 2, 1]),
    # Recursion
    (f"{FACTORIAL} (0, 5, 3) ! local:f(.)", [1, 120, 6]),
    ("declare function local:f($n) { if ($n < 2) then $n else local:f($n - 1) + local:f($n - 2) };"
     "local:f(22)", [17711]),
    ("declare function local:even($n) { $n = 0 or local:odd($n - 1) };"
     "declare function local:odd($n) { $n != 0 and local:even($n - 1) };"
     "(0 to 3) ! local:even(.)", [True, False, True, False]),
    ("declare function local:a($m, $n) { if ($m = 0) then $n + 1 else if ($n = 0) then"
     " local:a($m - 1, 1) else local:a($m - 1, local:a($m, $n - 1)) }; local:a(2, 2)", [7]),
    ("declare function local:f($n) { let $less := local:f($n - 1) return if ($n) then $less + 2"
     " else 0 }; local:f(3)", [6]),
    ("declare function local:f($n, $a, $b) { if ($n) then local:f($n - 1, $b, $a) else $a };"
     "(1, 2) ! local:f(., 'a', 'b')", ["b", "a"]),
    ("declare function local:f($n, $all) { $all[$n] ! (., local:f($n + 1, $all)) };"
     "for $k in (2, 3), $n in (1, 2) return string-join(local:f($n, 1 to $k))",
     ["12", "2", "123", "23"]),
    ("declare function local:depth($e) { 1 + max((0, for-each($e/*, local:depth#1))) };"
     "local:depth(/r)", [3]),
    ("declare function local:last($e) { if ($e/*) then $e/reverse(*)/local:last(.) else $e };"
     "local:last(/r) ! name()", ["b", "b", "b", "b", "u"]),
    (f"{FACTORIAL} declare variable $six := local:f(3);"
     "declare function local:g($n) { if ($n) then $six + local:g($n - 1) else 0 }; local:g(2)",
     [12]),
    ("declare function local:f($e) { for $c in $e/* return typeswitch ($c) case element(b) |"
     " element(i) return let $name := name($e) return (local:f($c), $name) default return 0 };"
     "local:f(<x><p><b/><b/></p><q><i/><i/></q></x>/*[1]), string-join("
     "<x><p><b/><b/></p><q><i/><i/></q></x>/* ! local:f(.))", ["p", "p", "ppqq"]),
    ("declare function local:f($n) { if ($n > 9) then 0 else 12 idiv $n + local:f($n + 4) };"
     "(-4, 6, 0, 3) ! (try { local:f(.) } catch err:FOAR0001 { 'zero' })", ["zero", 2, "zero", 5]),
    ("for $f in (abs#1, function($n) { 1 idiv $n }, concat#2), $n in (0, 1)"
     " return try { $f($n) } catch * { 9 }", [0, 1, 9, 1, 9, 9]),
    # Folds
    ("for $n in 0 to 3 return fold-left(1 to $n, 'z', function($a, $x) { $x || $a || $x })",
     ["z", "1z1", "21z12", "321z123"]),
    ("fold-right(1 to 3, (), function($x, $a) { $a, $x })", [3, 2, 1]),
]  # fmt: skip
LONG_FOLDS = [
    ("0", "$a + $x", [12502500]),
    ("0", "if ($x mod 1000) then $a else $a - 1", [-5]),
    ("0", "max(($a, $x mod 77))", [76]),
    ("()", "if ($x > 4997) then ($x, $a) else $a", [5000, 4999, 4998]),
    ("''", "$a || 'x'[$x < 3] || 'y'[$x = 5000]", ["xxy"]),
    ("true()", "$a and $x < 5000", [False]),
    ("1", "if ($x mod 50 > $a mod 50 + 9) then $x else $a", [41]),
    ("(0, 1)", "$a[1] + 1, $a[2] + 2", [5000, 10001]),
    ("map { 'n': 0 }", "map { 'n': $a?n + 1, 'm': min(($a?m, $x)) }", [{"n": 5000, "m": 1}]),
    ("map {}", "let $k := 'k' || $x mod 2 return map:put($a, $k, ($a($k), 0)[1] + 1)",
     [{"k1": 2500, "k0": 2500}]),
    ("''", "if ($a = '') then 'x' else $a || 'y'[$x = 9]", ["xy"]),
    ("()", "let $k := string($x mod 2) return if ($k = $a) then $a else ($a, $k)", ["1", "0"]),
    ("0", "$a, $a[last()] + $x", [n * (n + 1) // 2 for n in range(5001)]),
]  # fmt: skip
WINDOWS = [
    ("tumbling", "start at $s when true() end at $e when $e - $s = 2", ["123", "456", "7"]),
    ("tumbling", "start at $s when true() only end at $e when $e - $s = 2", ["123", "456"]),
    ("tumbling", "start $s when $s mod 2 = 0 end $e when $e mod 5 = 0", ["2345", "67"]),
    ("tumbling", "start previous $p when $p = (2, 5)", ["345", "67"]),
    ("tumbling", "start $s when true() end next $n when $n idiv 3 != $s idiv 3",
     ["12", "345", "67"]),
    ("sliding", "start $s when $s > 3 end $e when $e = $s + 1", ["45", "56", "67", "7"]),
    ("sliding", "start next $n when $n < 4 only end previous $p when $p = 3", ["1234", "234"]),
    ("sliding", "start $s when $s < 4 end $e when $e * 3 mod 7 < $s * 3 mod 7",
     ["123", "23", "345"]),
    ("sliding", "start when false() end when true()", []),
]  # fmt: skip


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = tmp_path_factory.mktemp("functions") / "a.xml"
    page.write_text('<r><b n="1"/><b n="5"/><b n="7"/><b n="0"/><i><u/></i></r>')
    with Database(page.with_name("db")) as db:
        db.add(page)
        yield db


def check(site, query, expected):
    ours = site.query(query, engine="columns")
    assert exact(ours.items) == exact(expected)
    assert "Saxon" not in ours.plan
    assert exact(site.query(query, engine="saxon").items) == exact(expected)


@pytest.mark.parametrize(("query", "expected"), CASES)
def test_the_answer_is_the_specified_one(site, query, expected):
    check(site, query, expected)


@pytest.mark.parametrize(("zero", "step", "expected"), LONG_FOLDS)
def test_a_long_fold_of_a_usual_shape_stays_on_columns(site, zero, step, expected):
    check(site, f"fold-left(1 to 5000, {zero}, function($a, $x) {{ {step} }})", expected)


@pytest.mark.parametrize(("kind", "conditions", "expected"), WINDOWS)
def test_each_tuple_has_its_own_windows(site, kind, conditions, expected):
    loop = f"for {kind} window $w in 1 to $last {conditions} return string-join($w)"
    check(site, f"for $last in (7, 0, 7) {loop}", expected * 2)


def test_a_window_may_stand_in_an_attribute(site):
    sums = "for tumbling window $w in 1 to 4 start $s when $s mod 2 = 1 return sum($w)"
    query = f'<a n="&amp;{{{sums}}}{{1}}" xml:lang="" m="b">c</a> ! (@*, text()) ! (name() || .)'
    check(site, query, ["n&3 71", "xml:lang", "mb", "c"])


def test_long_tumbling_windows_do_not_test_every_pair_of_items(site):
    query = """for tumbling window $w in 1 to 300000 start $s when true()
        end next $n when $n idiv 100000 != $s idiv 100000 return count($w)"""
    check(site, query, [99999, 100000, 100000, 1])


def test_calls_too_many_to_inline_stay_on_columns(site):
    functions = "".join(
        f"declare function local:f{n}($x) {{ local:f{n + 1}($x) + local:f{n + 1}($x + 1) }};"
        for n in range(12)
    )
    check(site, f"{functions} declare function local:f12($x) {{ $x }}; local:f0(0)", [24576])


def test_a_long_chain_of_calls_goes_to_saxon(site):
    result = site.query(
        "declare function local:f($n, $sum) { if ($n) then local:f($n - 1, $sum + $n) else $sum };"
        "local:f(20000, 0)"
    )
    assert result.items == [200010000]
    assert "a long chain of calls" in result.plan


def test_a_fold_that_goes_to_saxon_takes_no_page_along(site):
    result = site.query(
        "fold-left(for $n in 1 to 500, $b in collection()//b return $b, 0,"
        " function($hash, $b) { ($hash * 31 + xs:integer($b/@n)) mod 1009 })"
    )
    assert result.items == [reduce(lambda a, n: (a * 31 + n) % 1009, [1, 5, 7, 0] * 500, 0)]
    assert result.plan.startswith("engine: columns")
    assert "handed to Saxon: fold-left" in result.plan


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("(abs#1, 1)[1](1, 2)", "XPTY0004"),
        ("filter(//b, function($b) { $b/@n + 1 })", "XPTY0004"),
        ("(abs#1, 1) ! data()", "FOTY0013"),
        ("(abs#1, 1) ! string()", "FOTY0014"),
        ("<a>{(abs#1, 1)}</a>", "XQTY0105"),
        ("apply(abs#1, array { //b })", "FOAP0001"),
    ],
)
def test_a_misused_function_is_an_error(site, query, code):
    with pytest.raises(QueryError) as raised:
        site.query(query)
    assert raised.value.code == code
