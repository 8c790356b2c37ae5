"""The scope of each binding in XQuery 3.1. `item`, `position` and `last` are the focus."""

import pytest

from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.parameters import query_parameters
from pagebase.query.language.prepare import prepare
from tests.query.rewrite_fixtures import parsed

WINDOW = "for sliding window $w in {} start $s at $i previous $p next $n when {} "
WINDOW += "end $e at $j previous $q next $m when {} return {}"
ALL_OF_A_WINDOW = "($w, $s, $i, $p, $n, $e, $j, $q, $m)"
ALL_OF_AN_ERROR = "$err:code, $err:description, $err:value, $err:module, $err:line-number, "
ALL_OF_AN_ERROR += "$err:column-number, $err:additional"


@pytest.mark.parametrize(
    ("query", "free"),
    [
        ("for $x at $i in $a return ($x, $i, $b)", "a b"),
        ("for $x at $i in ($x, $i) return 1", "x i"),
        ("let $x := $x return $x", "x"),
        ("let $x := $y let $y := 1 return $y", "y"),
        ("(let $x := 1 return $x), $x", "x"),
        ("for $x in 1 where $n count $n return $n", "n"),
        ("for $x in 1 count $n order by $n return $n", ""),
        ("for $x in 1 group by $k := $x + $a return ($k, $x)", "a"),
        ("for $x in 1 group by $k := $k return $k", "k"),
        ("some $x in $y, $y in $x satisfies $x = $y", "y"),
        (WINDOW.format(1, "($s, $i, $p, $n)", "($s, $e, $j, $q, $m)", ALL_OF_A_WINDOW), ""),
        (WINDOW.format(ALL_OF_A_WINDOW, 1, 1, 1), "w s i p n e j q m"),
        (WINDOW.format(1, ALL_OF_A_WINDOW, 1, 1), "w e j q m"),
        (WINDOW.format(1, 1, ALL_OF_A_WINDOW, 1), "w"),
        ("function($x) { $x + $y }", "y"),
        ("function($x) { $x }($x)", "x"),
        ("declare function local:f($x) { $x + $y }; 1", "y"),
        ("typeswitch (1) case $x as xs:string return $x default $y return $y", ""),
        ("typeswitch ($y) case $x as xs:string return 1 default $y return $x", "x y"),
        (f"try {{ 1 }} catch * {{ {ALL_OF_AN_ERROR} }}", ""),
        ("try { $err:code } catch * { $err:other, $value }", "code other value"),
        ("switch (1) case 1 return $err:code default return $err:value", "code value"),
        ("x[$a][position() = last()]", "item a"),
        ("/", "item"),
        ("?key", "item"),
        ("$a/x, $a ! position(), $a[last()]", "a"),
        ("position() ! 1, last()[1]", "position last"),
        ("position#0", "position"),
        ("name()", "item"),
        ("name($a), true()", "a"),
        ("lang('en')", "item"),
        ("pb:url()", "item"),
        ("function-lookup($a, 0)", "a item position last"),
        ("function() { . }", ""),
    ],
)
def test_free_variables(query, free):
    assert {name.local for name in free_variables(parsed(query))} == set(free.split())


def test_parameters_are_the_external_variables_and_then_the_free_ones_as_written():
    query = "declare variable $z external; declare variable $own := $y; $c, $own, $b, $z, $c"
    assert query_parameters(prepare(query)) == ("z", "y", "c", "b")


@pytest.mark.parametrize(
    "query",
    ["1, <a/>", "text { 1 }", "pb:table($t)", "parse-xml('<a/>')", "local:f()", "$f()"],
)
def test_what_may_make_nodes(query):
    assert constructs(parsed(query))


def test_what_makes_none():
    assert not constructs(parsed("map { 1: pb:text(doc('a')//b) }"))
