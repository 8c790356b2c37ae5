"""Data that is spread over rows or a table, or that stands in a string or an attribute."""

import json
from base64 import b64encode
from html import escape
from random import Random

import pytest
from lxml import etree

from pagebase.embedded.items import declared_in, declaring_part
from pagebase.embedded.states import attribute_states, script_states
from pagebase.embedded.trees import state_tree
from pagebase.xml_trees import parsed
from tests.embedded.frameworks import astro, element, flight, nuxt, nuxt_script, row, text_row
from tests.embedded.pages import URL, root_of


def values(html):
    return [each.value for each in script_states(root_of(html))]


def test_flight_rows_may_be_split_anywhere():
    text = 'Café 🍵 "hot"\n2:{"not": "a row"}\n$1'
    stream = (
        '1:I[8,["a.js"],"Tea"]\n:HL["/a.css","style"]\n'
        + row(0, element("main", children="$L2"))
        + text_row("a", text)
        + row(2, element("$L1", tea={"about": "$a", "price": "$$5", "gone": "$undefined"}))
    )
    for size in (1, 2, 3, 7, 1000):
        assert values(flight(stream, size)) == [{"tea": {"about": text, "price": "$5"}}]
    assert {each.name for each in script_states(root_of(flight(stream)))} == {"__next_f"}


def test_flight_pieces_may_be_binary_or_halves_of_a_character():
    binary = b64encode(b'"}\n1:o2,\xff\n2:{"b":1}\n').decode()
    pushes = (r'[1,"0:{\"a\":\"\ud83c"]', r'[1,"\udf75"]', "[2,null]", f'[3,"{binary}"]')
    script = ";".join(f"self.__next_f.push({it})" for it in pushes)
    assert values(f"<script>{script}</script>") == [{"a": "🍵"}, {"b": "1"}]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("$0:props:children:0:props:tea", {"id": "7"}),
        ("$0:props:children:0:props:tea:id", "7"),
        ("$@3", [["a", "1"]]),
        ("$Q3", {"a": "1"}),
        ("$D2024-05-01T00:00:00.000Z", "2024-05-01T00:00:00.000Z"),
        ("$n12345678901234567890", "12345678901234567890"),
        ("$ff", None),
        ("$0:props:nothing:here", None),
        ("$F4", None),
        ("$5", None),
    ],
)
def test_flight_references(written, expected):
    children = [element("$L1", tea="$4"), element("$L2", value=written, other=True)]
    stream = row(0, element("div", children=children)) + row(3, [["a", 1]]) + row(4, {"id": 7})
    assert values(flight(stream + row(5, "$5")))[1].get("value") == expected


def test_the_props_in_a_list_of_elements_are_an_array():
    tiles = [element("li", str(n), children=element("$L1", tea=n)) for n in (2, 3)]
    children = [element("$L1", tea=1), element("ul", children=["$L5", tiles[1]])]
    children.append(element("p", className="price", children=["$$", 5]))
    page = element("div", children=children)
    router = element("$L2", parallelRouterKey="children", notFound=element("h1", children="404"))
    assert values(flight(row(5, tiles[0]) + row(0, [page, router]))) == [
        {"tea": "1"},
        [{"tea": "2"}, {"tea": "3"}],
        {"p": {"className": "price", "children": ["$", "5"]}},
    ]


def test_json_ld_in_flight_data_is_declared_once():
    def script(name):
        text = json.dumps({"@type": "Product", "name": name})
        return element(
            "script", type="application/ld+json", dangerouslySetInnerHTML={"__html": text}
        )

    written = '<script type="application/ld+json">{"@type":"Product","name":"A"}</script>'
    root = root_of(written + flight(row(0, [script("A"), script("B")]), 5))
    for page in (root, parsed(declaring_part(etree.tostring(root)))):
        assert [thing["name"] for thing in declared_in(page, URL).things] == ["A", "B"]


def test_a_nuxt_payload_is_the_data_that_it_stands_for():
    data = {"data": {"tea": {"price": "4.50", "tags": ["green", "loose"], "gone": None}}}
    assert values(nuxt(data)) == [data]
    typed = [["Date", "2024-05-01"], ["Set", 8], ["Map", 8, 9], ["null", "k", 9], ["Ref", 0]]
    table = [dict(zip("abcdefghi", [*range(1, 8), -1, 99], strict=True)), *typed]
    table += [["EmptyRef", 10], ["BigInt", "12"], "x", 5, "false"]
    (value,) = values(nuxt_script(table))
    expected = ["2024-05-01", ["x"], {"x": "5"}, {"k": "5"}, None, False, "12", None, None]
    assert list(value.values()) == expected


def test_references_that_multiply_keep_the_upper_levels():
    table = [{"price": 1, "more": 2}, 4.5, *([n + 1] * 3 for n in range(2, 60)), "x"]
    rows = [row(f"{n:x}", [f"${n + 1:x}"] * 3) for n in range(1, 60)]
    for html in (nuxt_script(table), flight(row(0, {"price": 4.5, "more": "$1"}) + "".join(rows))):
        tree = state_tree(root_of(html), URL, None)
        assert "<price>4.5</price>" in tree and len(tree) < 1_000_000


def test_damaged_data_raises_nothing():
    random = Random(1)
    parts = ["$", "$0", "$L1", "$Q2", "$1:props:0", "$2:-1:x", "Map", "null", "Date", "Set"]

    def value(depth=0):
        items = [value(depth + 1) for _ in range(random.randrange(5) if depth < 3 else 0)]
        scalar = random.choice([*parts, *range(6), None])
        members = dict(zip(("props", "children", "type", "a"), items, strict=False))
        return random.choice([scalar, scalar, items, members, ["$", *items, members]])

    for _ in range(150):
        stream = "".join(row(n, value()) for n in range(3)) + "4:Tff,short"
        html = flight(stream[random.randrange(3) :], 500) + nuxt_script([value() for _ in range(6)])
        html += (
            f'<astro-island props="{escape(json.dumps({"a": [random.randrange(6), value()]}))}">'
        )
        assert parsed(state_tree(root_of(html), URL, None)).tag == "state"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (r'{"state": "{\"price\": 5}"}', {"state": {"price": "5"}}),
        (r'x = {a: "[{\u0022b\u0022: \"{\\\"c\\\": 1}\"}]"}', {"a": [{"b": {"c": "1"}}]}),
        ("""window.x = '{"a": 1}'""", {"a": "1"}),
        (r'{"a": "{\"b\" is no JSON}", "c": "[1]"}', {"a": '{"b" is no JSON}', "c": "[1]"}),
        (
            "Promise.all([]).then(([kit]) => {kit.start(app, e, {node_ids: [0], data: [{a: 1}]})})",
            {"node_ids": ["0"], "data": [{"a": "1"}]},
        ),
    ],
)
def test_json_in_a_string_and_sveltekit_data(script, expected):
    assert values(f"<script>{script}</script>") == [expected]


def test_json_in_attributes():
    data = {"tea": {"name": 'Café "X"', "tags": ["a", "b"]}}
    html = f"""<div data-page="{escape(json.dumps(data))}" title='{{"no' alt='a "b"'></div>
        <astro-island props="{escape(json.dumps(astro(data)[1]))}"></astro-island>"""
    states = [(each.name, each.value) for each in attribute_states(root_of(html))]
    assert states == [("data-page", data), ("props", data)]
    assert values(html) == []
