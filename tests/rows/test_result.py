import io
import os
import stat
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pytest

from pagebase import Atomic, Node, OutputError, Result, UsageError
from pagebase.rows.items import atomic_text, from_python


@pytest.mark.parametrize(
    ("xml", "row"),
    [
        ('<r id="1"> <a>x<i>y</i></a> <b/> </r>', {"id": "1", "a": "xy", "b": ""}),
        ("<r><a>1</a><b>2</b><a>3</a></r>", {"a": ["1", "3"], "b": "2"}),
        ("<h1>Title</h1>", {"value": "Title"}),
        ('<a href="u">See <b>this</b></a>', {"href": "u", "b": "this", "value": "See this"}),
        ('<row><cell name="Unit price">4</cell></row>', {"Unit price": "4"}),
        ('<r xmlns="u" xmlns:p="v"><p:a>1</p:a><a>2</a></r>', {"p:a": "1", "a": "2"}),
        ("<r><a>" + "<b>" * 3000 + "end" + "</b>" * 3000 + "</a></r>", {"a": "end"}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_element_as_a_row(xml, row):
    assert Result([Node("element", "r", xml)]).rows() == [row]


def test_columns_are_the_union_in_order_of_appearance():
    rows = Result([{"b": 1}, {Atomic("untypedAtomic", "b"): 2, 1: "x", "1": "y"}, "z"]).rows()
    assert [list(row.values()) for row in rows] == [
        [1, None, None, None],
        [2, "x", "y", None],
        [None, None, None, "z"],
    ]
    assert list(rows[0]) == ["b", "1", "1 2", "value"]


def test_python_gets_natural_values():
    node = Node("element", "b", "<b>a &amp; b</b>")
    typed = {
        Atomic("untypedAtomic", "007"): "007",
        Atomic("anyURI", "http://x.test/"): "http://x.test/",
        Atomic("date", "2024-03-05Z"): date(2024, 3, 5),
        Atomic("date", "12024-03-05"): "12024-03-05",
        Atomic("dateTime", "2024-03-05T10:00:00Z"): datetime(2024, 3, 5, 10, tzinfo=UTC),
        Atomic("dayTimeDuration", "-P1DT2M"): -timedelta(days=1, minutes=2),
    }
    assert list(Result(list(typed))) == list(typed.values())
    assert list(Result([node, {"n": node, "many": (node, 1)}])) == [
        node,
        {"n": "a & b", "many": ["a & b", 1]},
    ]
    assert (node.text, node.xml) == ("a & b", "<b>a &amp; b</b>")


@pytest.mark.parametrize(
    ("values", "arrow_type", "expected"),
    [
        ([1, None], "int64", [1, None]),
        ([1, 0.5], "double", [1.0, 0.5]),
        ([1, Decimal("0.25")], "decimal128(3, 2)", [1, Decimal("0.25")]),
        ([10**20], "decimal128(21, 0)", [10**20]),
        ([2**60 + 1, 0.5], "string", [str(2**60 + 1), "0.5"]),
        ([10**100], "string", [str(10**100)]),
        ([1, "a", True], "string", ["1", "a", "true"]),
        (["a", ("b", "c"), None], "list<item: string>", [["a"], ["b", "c"], None]),
        ([Atomic("date", "2024-03-05")], "date32[day]", [date(2024, 3, 5)]),
        ([{"a": 1}], "string", ['{"a": 1}']),
    ],
)
def test_arrow_columns_lose_nothing(values, arrow_type, expected):
    column = Result([{"c": value} for value in values]).to_arrow()["c"]
    assert (str(column.type), column.to_pylist()) == (arrow_type, expected)


def test_pandas_keeps_large_integers_beside_a_gap():
    assert int(Result([{"n": 2**60 + 1}, {"n": None}]).to_pandas()["n"][0]) == 2**60 + 1


@pytest.mark.parametrize(
    ("item", "text"),
    [
        *((1e6, "1.0E6"), (999999.5, "999999.5"), (1e-6, "0.000001"), (-1.25e-7, "-1.25E-7")),
        *((100.0, "100"), (-0.0, "-0"), (float("nan"), "NaN"), (float("-inf"), "-INF")),
        *((Decimal("1.50"), "1.5"), (Decimal("1E+3"), "1000"), (Decimal("-0.0"), "0")),
        *((True, "true"), (10**30, "1" + "0" * 30)),
    ],
)
def test_atomic_text(item, text):
    assert atomic_text(item) == text


def test_variables_from_python():
    assert [from_python(value) for value in ([], ["a"], [1, None, [2]])] == [None, "a", (1, [2])]
    assert from_python({"at": time(9), "days": [date(2024, 3, 5)]}) == {
        "at": Atomic("time", "09:00:00"),
        "days": [Atomic("date", "2024-03-05")],
    }
    span = -timedelta(hours=1, microseconds=5)
    assert list(Result([from_python(span)])) == [span]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (b"x", "type bytes"),
        ({1}, "type set"),
        (["a\0"], r"U\+0000"),
        (Atomic("s", "\udc80"), "DC80"),
    ],
)
def test_a_variable_that_xquery_cannot_hold(value, message):
    with pytest.raises(UsageError, match=message):
        from_python(value)


def test_a_file_gets_its_format_from_its_extension(tmp_path):
    Result(["é"]).write(tmp_path / "OUT.CSV", bom=True)
    assert (tmp_path / "OUT.CSV").read_bytes() == b"\xef\xbb\xbfvalue\r\n\xc3\xa9\r\n"
    with pytest.raises(UsageError, match=r"no format goes with \.doc"):
        Result([]).write(tmp_path / "out.doc")
    with pytest.raises(UsageError, match="--bom is for CSV"):
        Result([]).write(tmp_path / "out.json", bom=True)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (file := tmp_path / "out.txt").write_text("old")
    with pytest.raises(UnicodeEncodeError):
        Result(["a"] * 10_000 + ["\udc80"]).write(file)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


def test_a_link_and_the_mode_survive(tmp_path):
    (file := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    Result(["new"]).write(link)
    assert link.is_symlink()
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new\n", 0o600)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        Result(["a"]).write(pipe)
        assert reader.read() == b"a\n"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(OutputError, match=r"cannot write .*absent.*No such file"):
        Result(["a"]).write(tmp_path / "absent" / "out.csv")


def test_streams_get_utf8():
    text, binary, latin = io.StringIO(), io.BytesIO(), io.TextIOWrapper(io.BytesIO(), "latin-1")
    for stream in (text, binary, latin):
        Result(["中"]).write(stream)
    assert (
        text.getvalue().encode() == binary.getvalue() == latin.buffer.getvalue() == "中\n".encode()
    )
