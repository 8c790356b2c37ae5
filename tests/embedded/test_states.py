import json
from random import Random

import pytest

from pagebase.embedded.states import script_states
from pagebase.embedded.trees import state_tree
from pagebase.json_trees.values import read_json
from tests.embedded.pages import URL, root_of


def states(script, attributes=""):
    root = root_of(f"<script {attributes}>{script}</script>")
    return [(each.name, each.value) for each in script_states(root)]


A = {"a": "1"}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('window.__S__ = {"a": 1};', [("__S__", A)]),
        ("window['__S__']={a:1,}\nshop.cart = [{a: 1}]", [("__S__", A), ("shop.cart", [A])]),
        ("var x = {a: 1}, y = 'b'; let z = 1.10", [("x", A), ("y", "b"), ("z", "1.10")]),
        ("x = /* set */ {a: 1 // one\n}", [("x", A)]),
        ("x = x || {a: 1}; y = y || []", [("x", A)]),
        ("x = y = Object.freeze({a: 1})", [("y", A)]),
        (r"""x = JSON.parse("{\"a\":\"\\u00e9\\\\\"}")""", [("x", {"a": "é\\"})]),
        (r"x = JSON.parse('\x7b\u0022a\u0022:1}');", [("x", A)]),
        ('x = JSON.parse(`{"a":1}`)', [("x", A)]),
        ('x = JSON.parse(decodeURIComponent("%7B%22a%22%3A1%7D"))', [("x", A)]),
        ("""x = {b: JSON.parse('{"a":1}')}""", [("x", {"b": A})]),
        ("""f(function() { return JSON.parse('{"a":1}') })""", [("", A)]),
        ("dataLayer.push({a: 1}); Object.assign(window.c, {a: 1})", [("dataLayer", A), ("c", A)]),
        ('start({"a": 1}); style({a: 1})', [("start", A)]),
        ("(function() { var n = 0, x = {a: 1}, y = {a: n}; })()", [("x", A)]),
        ("$(() => { window.x = {a: 1, f() { g({}, 1) }, ...b, c} })", [("x", A)]),
        ("x = {a: 1, b: n * 2, c: 'd' + e, f: new Date(1, 2), g: /[,}]/}", [("x", A)]),
        (
            "x = [f(), undefined, !0, 0x1F, .5, -1e3]",
            [("x", [None, None, True, "31", "0.5", "-1e3"])],
        ),
        ("x = {a: 'undefined', 2: `b`, c: `${d}`}", [("x", {"a": "undefined", "2": "b"})]),
        (
            "__NUXT__=(function(a,b,d){d.e=1;return {a,a:a,b:[b],d:d}}(1,'c',{}));",
            [("__NUXT__", {**A, "b": ["c"]})],
        ),
        ("// x = {a: 2}\n/* x = {a: 3} */ f('x = {a: 4}', `x = ${ {b} } = [5]`)", []),
        ("""s.replace(/["'{]/g, f); g(b / 2); x = {a: 1}; g(c / 2)""", [("x", A)]),
        ("x = [1, 2].map(f); y = {a: 1}[k]; z = 1 + n; w == {a: 1}; v += 'a'", []),
        ("x = JSON.parse('{broken'); y = JSON.parse(z); w = {a: 1}", [("w", A)]),
        ("for (var i = 0; i < 3; i++) {}", []),
        ("x = {a: [1}; y = {a: 1}", [("y", A)]),
        ("x = {a: 'cut", []),
    ],
)
def test_scripts(script, expected):
    assert states(script) == expected


@pytest.mark.parametrize(
    "type", ["application/json", "Application/JSON; charset=utf-8", "text/x-magento-init", ""]
)
def test_json_is_named_by_its_script(type):
    assert states('{"a": 1}', f'id="__NEXT_DATA__" type="{type}"') == [("__NEXT_DATA__", A)]


@pytest.mark.parametrize("text", ["{&q;a&q;:1}", "%7B%22a%22%3A1%7D", '<!--{"a":1}-->'])
def test_json_as_frameworks_escape_it(text):
    assert states(text, 'type="application/json"') == [("", A)]


def test_templates_are_no_data():
    assert states("<p>x = {a: 1}</p>", 'type="text/template"') == []
    assert states("{{ name }}", 'type="text/x-handlebars"') == []


def random_value(random, depth=0):
    if depth < 3 and random.random() < 0.6:
        values = [random_value(random, depth + 1) for _ in range(random.randrange(4))]
        return values if random.random() < 0.5 else {random_text(random): it for it in values}
    return random.choice([None, True, -1.5, 10**30, random_text(random)])


def random_text(random):
    return "".join(random.choices("ab\"'\\/*{}[],:=`$\n é😀", k=random.randrange(6)))


def test_any_json_is_read_in_each_way_that_a_script_can_hold_it():
    random = Random(1)
    for _ in range(200):
        text = json.dumps({"v": random_value(random)}, ensure_ascii=random.random() < 0.5)
        forms = [text, f"JSON.parse({json.dumps(text)})", "{/**/" + text[1:]]
        script = "".join(f"x = {form};" for form in forms)
        assert states(script) == [("x", read_json(text))] * 3


def test_any_text_gives_a_tree():
    random = Random(2)
    pieces = [
        *"{}[](),:=\"'`/\\;\n.x1",
        "${",
        "/*",
        "//",
        "JSON.parse(",
        "function(a){return ",
        ".push(",
    ]
    for _ in range(1500):
        text = "".join(random.choices(pieces, k=random.randrange(25)))
        html = f"<script>x={text}</script><script type=text/json>{text}</script>"
        assert state_tree(root_of(html), URL, None).startswith("<state")
