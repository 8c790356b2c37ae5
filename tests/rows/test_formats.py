import csv
import io
import json
import random
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from pagebase import Atomic, Node, Result, UsageError
from pagebase.rows.formats import WRITERS
from pagebase.rows.formats.options import Options


def element(xml):
    return Node("element", "", xml)


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


MIXED = [
    "a < b",
    1e6,
    True,
    Atomic("date", "2024-03-05"),
    element("<p>x &amp; <b>y</b></p>"),
    Node("attribute", "href", 'a"&b'),
    Node("text", "", "1 < 2"),
    Node("comment", "", "note"),
    {"k": (1, 2)},
    [None, "v"],
]


def test_items():
    assert Result(MIXED).dumps("items").splitlines() == [
        *("a < b", "1.0E6", "true", "2024-03-05", "<p>x &amp; <b>y</b></p>"),
        *('href="a&quot;&amp;b"', "1 &lt; 2", "<!--note-->", '{"k": [1, 2]}', '[null, "v"]'),
    ]


def test_text():
    assert Result(MIXED[4:8]).dumps("text") == 'x & y\na"&b\n1 < 2\nnote\n'


def test_an_empty_result_is_still_a_valid_file():
    empty = Result([])
    assert {empty.dumps(format) for format in ("items", "text", "table", "csv", "jsonl")} == {""}
    assert json.loads(empty.dumps("json")) == []
    assert len(ElementTree.fromstring(empty.dumps("xml"))) == 0


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(UsageError, match="items, text, table"):
        Result([]).dumps("yaml")


@pytest.mark.parametrize("format", WRITERS)
def test_writers_read_an_iterator_once(format):
    assert "".join(WRITERS[format](iter(MIXED), Options())) == Result(MIXED).dumps(format)


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " \n=1", "＝1", "-1e3*A1", "+1-555"]
)
def test_csv_guards_formulas_in_cells_and_headers(text):
    result = Result([{text: text}, {text: Atomic("untypedAtomic", text)}])
    assert read_csv(result.dumps("csv")) == [[f"'{text}"]] * 3
    assert read_csv(result.dumps("csv", exact=True)) == [[text]] * 3


def test_csv_leaves_numbers_and_dashes_alone():
    values = ["-3", "+1.5", "-1,299.50", "-5%", "-", "a=b", -3, -1250000.0, Decimal("-0.50")]
    assert [row[0] for row in read_csv(Result(values).dumps("csv"))] == [
        *("value", "-3", "+1.5", "-1,299.50", "-5%", "-", "a=b", "-3", "-1250000", "-0.5")
    ]


def test_json_keeps_every_digit_and_stays_valid():
    exact = [10**30 + 1, 10**5000, Decimal("0.1234567890123456789012345678901234567890")]
    others = [float("nan"), float("-inf"), Atomic("float", "1.5"), Atomic("float", "INF"), False]
    for value, expected in zip(
        exact + others, [*exact, "NaN", "-INF", 1.5, "INF", False], strict=True
    ):
        text = Result([value]).dumps("json")
        read = json.loads(text, parse_int=Decimal, parse_float=Decimal, parse_constant=pytest.fail)
        assert read == [{"value": expected}]


def test_xml_is_well_formed_whatever_the_keys():
    keys = ["ok", "名", "", "a b", "a:b", "1", 'x y="1"', "a><b", "xmlns", "a\n", "𠀀", "!--"]
    [row] = ElementTree.fromstring(Result([dict.fromkeys(keys, "]]>\r")]).dumps("xml"))
    assert [(cell.get("name", cell.tag), cell.text) for cell in row] == [(k, "]]>\r") for k in keys]
    assert len(ElementTree.fromstring(Result(MIXED).dumps("xml"))) == len(MIXED) - 1


def test_a_table_shows_page_text_as_text():
    table = Result([{"[b]\x9b": "[red]a[/red]\x9b2J\u202e\r\nb :smile:"}]).dumps("table")
    assert table.splitlines()[::2] == ["[b]\\u009b", "[red]a[/red]\\u009b2J\\u202e b :smile:"]


def test_a_table_wraps_to_the_terminal_and_aligns_wide_characters():
    rows = [{"name": "緑茶", "note": "one two three four"}, {"name": "x" * 12, "note": "five"}]
    assert "".join(WRITERS["table"](rows, Options(width=20))).splitlines() == [
        "name       note",
        "─────────  ─────────",
        "緑茶       one two",
        "           three",
        "           four",
        "xxxxxxxxx  five",
        "xxx",
    ]


def test_random_rows_come_back_from_every_format():
    chance = random.Random(7)

    def text():
        return "".join(chance.choices("a,\"'\\\n\r\t%{}<&= é😀\u2028", k=chance.randint(0, 5)))

    names = list(dict.fromkeys(text() for _ in range(6)))
    items = [{name: text() for name in chance.sample(names, 3)} for _ in range(9000)]
    result = Result([*items, {"late": "x"}])
    rows = result.rows()
    assert json.loads(result.dumps("json")) == rows
    assert [json.loads(line) for line in result.dumps("jsonl").split("\n")[:-1]] == rows
    header, *lines = read_csv(result.dumps("csv", exact=True))
    assert (header, lines) == (list(rows[0]), [[v or "" for v in row.values()] for row in rows])
    document = ElementTree.fromstring(result.dumps("xml"))
    assert [{c.get("name", c.tag): c.text or "" for c in row} for row in document] == result.items
