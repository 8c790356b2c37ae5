import contextlib
import random

import pytest

from pagebase.errors import QueryError
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.parser.sequence_types import MAX_DEPTH
from pagebase.query.language.syntax.printer import print_module
from pagebase.query.language.syntax.source import Source


def body(text):
    return parse(Source(text)).body


def error_of(text):
    with pytest.raises(QueryError) as caught:
        parse(Source(text))
    return caught.value


@pytest.mark.parametrize(
    ("short", "spelled_out"),
    [
        ("a//b", "child::a/descendant-or-self::node()/child::b"),
        ("../@a", "parent::node()/attribute::a"),
        ("a || b || c", "concat(a, b, c)"),
        ("a => upper-case() => contains('A')", "contains(upper-case(a), 'A')"),
        ("1 + 2 * -3 - 4", "(1 + (2 * (-3))) - 4"),
        ("a or b and c = d to e", "a or (b and (c = (d to e)))"),
        ("a | b intersect c", "a union (b intersect c)"),
        ("div div div", "(child::div) div (child::div)"),
        ("for/let/return", "child::for/child::let/child::return"),
        ("1 (: a (: nested :) comment :) + 2", "1 + 2"),
        ("'it''s &lt;&#x41;'", '"it\'s <A"'),
        ("?a", ".?('a')"),
        ("map { $m?a:b }", "map { ($m?a) : b }"),
        ("``[a`{1}`b]``", "concat('a', string-join(1, ' '), 'b')"),
        ("<a> <b/> </a>", "<a><b></b></a>"),
        ("declare boundary-space preserve; <a> </a>", "<a>&#32;</a>"),
        ("declare default function namespace 'u'; f()", "Q{u}f()"),
        (
            "<a b='{p:c}' xmlns:p='u' xmlns='v'>{d}</a>",
            "<a xmlns:p='u' xmlns='v' b='{Q{u}c}'>{Q{v}d}</a>",
        ),
        (
            "declare default order empty greatest; for $a in 1 order by $a return 1",
            "for $a in 1 order by $a empty greatest return 1",
        ),
        (
            "for $a in 1, $b in 2 group by $k := $a return 1",
            "for $a in 1 for $b in 2 let $k := data($a) group by $k return 1",
        ),
    ],
)
def test_spellings_give_one_tree(short, spelled_out):
    assert body(short) == body(spelled_out)


def test_parentheses_turn_a_step_into_a_filter():
    assert isinstance(body("b[1]"), tree.Step)
    assert isinstance(body("(b)[1]"), tree.Filter)


def test_settings_that_the_parser_applies_leave_no_node():
    prolog = "xquery version '3.0'; declare boundary-space strip; declare ordering ordered;"
    assert parse(Source(prolog + "1")).prolog == ()


def test_spans_cover_steps_and_paths():
    path = body(" (a)//b[@c = 1] (: end :)")
    assert (path.span.text, path.right.span.text) == ("(a)//b[@c = 1]", "b[@c = 1]")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("//o:p", "XPST0081"),
        ("<a b='1' b='2'/>", "XQST0040"),
        ("<a xmlns:p='u' xmlns:q='u' p:b='1' q:b='2'/>", "XQST0040"),
        ("<a></b>", "XQST0118"),
        ("for $x at $x in 1 return 1", "XQST0089"),
        ("'&#0;'", "XQST0090"),
        (f"'&#{'9' * 5000};'", "XQST0090"),
        ("let $a := 1 return for $b in 1 group by $a return 1", "XQST0094"),
        ("declare function local:f($a, $a) {1}; 1", "XQST0039"),
        ("declare function local:f() {1}; declare function local:f() {2}; 1", "XQST0034"),
        ("declare variable $a := 1; declare variable $a := 2; 1", "XQST0049"),
        ("declare function f() {1}; 1", "XQST0045"),
        ("declare function pb:text($a) {1}; 1", "XQST0045"),
        ("xquery version '4.0'; 1", "XQST0031"),
        ("import schema 'u' at 'a.xsd'; 1", "XQST0009"),
        ("1 = 2 = 3", "XPST0003"),
        ("'\x01'", "XPST0003"),
        ("", "XPST0003"),
    ],
    ids=lambda value: value[:40],
)
def test_static_errors_have_their_codes(text, code):
    assert error_of(text).code == code


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("//a[@b = “c”]", "straight quotes"),
        ("//a[@b == 1]", "single '='"),
        ("for $a in //a $a/@href", "ends with 'return'"),
        ("doc('page?a=1&b=2')", "&amp;"),
        ("'&nbsp;'", "&#160;"),
        ("let $a = 1 return $a", "bound with ':='"),
        ("if (1) then 2", "else ()"),
        ("//a[@b = 'c]", "never closed"),
        ("a && b", "write 'and'"),
        ("for a in //a return 1", "starts with '$'"),
        ("map { 'a': 1, }", "last comma"),
        ("<a><br></a>", "</br>"),
        ("1 +\xa02", "plain space"),
    ],
)
def test_common_slips_get_advice(text, advice):
    assert advice in error_of(text).message


def test_an_error_shows_the_line_with_a_caret():
    assert str(error_of("1 +\n  2 ] 3")).endswith("line 2, column 5:\n    2 ] 3\n      ^")


NESTINGS = [
    lambda n: "(" * n + "1" + ")" * n,
    lambda n: "<a>" * n + "</a>" * n,
    lambda n: "a" + "/a" * n,
    lambda n: "1" + "+1" * n,
    lambda n: "-" * n + "1",
    lambda n: "a[" * n + "1" + "]" * n,
    lambda n: "if (1) then 1 else " * n + "1",
    lambda n: "1" + " => abs()" * n,
    lambda n: "1 instance of " + "(" * n + "item()" + ")" * n,
]


@pytest.mark.parametrize("nested", NESTINGS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(nested):
    main = prepare(nested(MAX_DEPTH - 10)).main
    assert print_module(tree.transform(main, lambda node: node)).text
    assert error_of(nested(5000)).code == "XPDY0130"


@pytest.mark.parametrize("operator", ["or", "and", "|", "||", ","])
def test_long_flat_chains_have_no_limit(operator):
    main = prepare(f" {operator} ".join(f"$v{n}" for n in range(2000))).main
    variables = [str(node.name) for node in tree.walk(main) if isinstance(node, tree.Variable)]
    assert variables == [f"v{n}" for n in range(2000)]


def test_namespaces_in_nested_attributes_do_not_multiply_the_work():
    assert body("<a b='{" * 60 + "p:c" + "}' xmlns:p='u'/>" * 60).namespaces == (("p", "u"),)


SEEDS = [
    "declare namespace p = 'u'; declare %private function local:f($a as map(*)?) as item()* {$a?b};"
    " declare variable $v as xs:integer external := 1; local:f(?)(map { 'b': [1, 2.5e0] })",
    "for $a allowing empty at $i in //p[@k = 'x']/.. let $b := $a ! string() where $i gt 1"
    " group by $k := $b order by $k descending count $n return <r n='{$n}'>it's {$k}<!--c--></r>",
    "for sliding window $w in 1 to 9 start $s when true() only end at $e when $e = 3 return"
    " typeswitch ($w) case $x as element(a) | text() return 1 default return ``[a`{$w}`]``",
    "try { switch (1) case 2 return element a { attribute b {} } default return abs#1 }"
    " catch err:* { some $a in () satisfies $a cast as xs:date? => (function($a) {})() }",
]


def test_mutated_queries_parse_or_fail_clearly():
    generator = random.Random(1)
    noise = [*"(){}[]<>/@$:;,'\"&#?*%`!=.-é“\n", "(:", "<![CDATA[", "Q{", "(#", "<?"]
    accepted = 0
    for _ in range(6000):
        text = generator.choice(SEEDS)
        for _ in range(generator.randint(1, 2)):
            start = generator.randrange(len(text))
            copied = generator.choice(SEEDS)[start : start + 12]
            insert = generator.choice(["", copied, generator.choice(noise)])
            text = text[:start] + insert + text[start + generator.randrange(6) :]
        module = None
        with contextlib.suppress(QueryError):
            module = parse(Source(text))
        if module:
            accepted += 1
            assert all(node.span for node in tree.walk(module)), text
            assert body(print_module(module).text) == module.body, text
    assert accepted > 200
