import io
import math
import random
from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest
import rdflib
from openpyxl.utils.escape import unescape
from rdflib.collection import Collection

from pagebase import Atomic, Node, OutputError, Result, UsageError
from pagebase.rows.formats import xlsx
from pagebase.rows.formats.arrow import arrow_array
from pagebase.rows.formats.cells import cell_text, cell_texts
from pagebase.rows.formats.json import json_text, json_texts
from tests.export.targets import GivenRun

TEXTS = [
    *("=1+1", "{=A1}", "+1", "@x", "00420", "7,5", "1e5", "123456789012345678901", "TRUE", "#N/A"),
    *("https://site.example/", "mailto:a@site.example", "2024-03-05", " pad ", "a\r\nb\tc", "😀"),
    *("<r><t>x</t></r>", "<r></r>", "]]>&amp;", '"""\\u0041', "_x0041_", "a> . <b", "%s"),
]


def written(result, format):
    result.write(stream := io.BytesIO(), format)
    return io.BytesIO(stream.getvalue())


def sheets(result):
    return openpyxl.load_workbook(written(result, "xlsx")).worksheets


def test_xlsx_text_stays_text_in_cells_and_headers():
    [sheet] = sheets(Result([{text: text for text in TEXTS}]))
    for row in sheet.rows:
        cells = [(cell.data_type, unescape(cell.value), cell.hyperlink) for cell in row]
        assert cells == [("s", text, None) for text in TEXTS]
    assert sheet.max_row == 2


def test_xlsx_keeps_types_where_it_keeps_the_value():
    typed = [
        *((5, 5), (2.5, 2.5), (Decimal("4.55"), 4.55), (True, True), (None, None)),
        (Atomic("date", "2024-03-05"), datetime(2024, 3, 5)),
        (Atomic("dateTime", "2024-03-05T10:20:30.5"), datetime(2024, 3, 5, 10, 20, 30, 500_000)),
        (Atomic("time", "10:20:30"), time(10, 20, 30)),
    ]
    as_text = [10**15 + 1, Decimal("0.1234567890123456"), math.nan, -math.inf, (1, "a")]
    as_text += [Atomic("date", "1815-06-18"), Atomic("dateTime", "2024-03-05T10:00:00+02:00")]
    cases = typed + [(value, cell_text(value)) for value in as_text]
    [sheet] = sheets(Result([{"v": value} for value, _ in cases]))
    read = [value for (value,) in sheet.values][1:]
    assert [(type(v), v) for v in read] == [(type(v), v) for _, v in cases]


def test_xlsx_goes_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    found = sheets(GivenRun([{"n": n} for n in range(4)], view="a.b"))
    assert [(sheet.title, [n for (n,) in sheet.values]) for sheet in found] == [
        ("a_b", ["n", 0, 1]),
        ("a_b 2", ["n", 2, 3]),
    ]


def test_xlsx_refuses_text_that_it_would_cut(tmp_path):
    assert sheets(Result(["x" * 32_767]))[0]["A2"].value == "x" * 32_767
    (file := tmp_path / "out.xlsx").write_text("old")
    for text in ("x" * 32_768, "😀" * 16_384):
        with pytest.raises(OutputError, match=r"'body' .* row 2: .*32,767"):
            Result([{"body": "a"}, {"body": text}]).write(file)
    assert file.read_text() == "old"


def test_parquet_keeps_types():
    row = {
        **{"": "=1", "a.b": 2**62, "big": 10**30, "price": Decimal("4.55"), "ok": True},
        "day": Atomic("date", "2024-03-05"),
        "at": Atomic("dateTime", "2024-03-05T10:00:00+02:00"),
        "tags": ("a", "b"),
        "none": None,
    }
    result = Result([row, {}])
    read = pyarrow.parquet.read_table(written(result, "parquet")).to_pylist()
    assert read == result.rows()
    assert (read[0]["day"], read[0]["at"]) == (
        date(2024, 3, 5),
        datetime(2024, 3, 5, 8, tzinfo=UTC),
    )


def test_empty_results_are_valid_files():
    assert pyarrow.parquet.read_table(written(Result([]), "parquet")).num_rows == 0
    assert list(sheets(Result([]))[0].values) == []
    assert len(graph(Result([]))) == 0
    assert Result([]).to_pandas().shape == (0, 0)


@pytest.mark.parametrize("format", ["xlsx", "parquet"])
def test_binary_formats_are_not_text(format):
    with pytest.raises(UsageError, match="BytesIO"):
        Result([1]).dumps(format)
    with pytest.raises(UsageError, match="BytesIO"):
        Result([1]).write(io.StringIO(), format)


def graph(result):
    return rdflib.Graph().parse(data=result.dumps("turtle"), format="turtle")


def test_turtle_keeps_any_text_in_names_keys_and_values():
    names = [*TEXTS, "", "-a", "a.", "~"]
    found = graph(GivenRun([{"k": text, text: text} for text in names], ["k"], view="my view"))
    subjects = set(found.subjects(rdflib.RDF.type, rdflib.URIRef("urn:pagebase:view:my%20view")))
    assert len(subjects) == len(names)
    assert rdflib.URIRef("urn:pagebase:view:my%20view:row:00420") in subjects
    assert len(set(found.predicates())) == len(names) + 2
    literals = [str(each) for each in found.objects() if isinstance(each, rdflib.Literal)]
    assert sorted(literals) == sorted(names * 2)


def test_turtle_keeps_types_and_structure():
    plain = {"i": 10**30, "d": Decimal(2), "f": 1e21, "inf": math.inf, "b": False}
    row = {**plain, "day": Atomic("date", "2024-03-05"), "none": None}
    found = graph(Result([{**row, "many": (1, 2), "array": ["a", "a"], "map": {"x": 1}}]))
    field = rdflib.Namespace("urn:pagebase:query#")

    def read(name):
        return list(found.objects(None, field[name]))

    for name, value in {**plain, "day": date(2024, 3, 5)}.items():
        assert [(type(each.value), each.value) for each in read(name)] == [(type(value), value)]
    assert (read("none"), sorted(each.value for each in read("many"))) == ([], [1, 2])
    assert list(map(str, Collection(found, *read("array")))) == ["a", "a"]
    assert found.value(*read("map"), field.x).value == 1


def test_turtle_does_not_merge_rows_with_one_key():
    assert len(set(graph(GivenRun([{"k": 1}, {"k": "1"}], ["k"])).subjects())) == 2


POOLS = [
    ["a", "", "é"],
    [True, False],
    [1, -(2**63), 0],
    [2**70, 10**5000],
    [0.5, 1e22, 100.0, -0.0],
    [math.inf, 1.7e308],
    [Decimal("1.50"), Decimal("-0.0"), Decimal(100), Decimal("-12345.678")],
    [Decimal("1E+3"), Decimal("1E-9"), Decimal("0." + "3" * 50)],
    [Atomic("date", "2024-03-05"), Atomic("date", "0001-01-01")],
    [Atomic("date", "2024-03-05Z"), Atomic("date", "0000-01-01")],
    [Atomic("dateTime", "2024-03-05T10:00:00+02:00"), Atomic("dateTime", "2024-03-05T10:00:00Z")],
    [Atomic("dateTime", "2024-03-05T10:00:00.25")],
    [Atomic("int", "7"), Atomic("untypedAtomic", "07")],
    [Node("attribute", "a", "x"), ("a", "b")],
    [None],
]


def random_column(chance, size):
    pool = [value for each in chance.sample(POOLS, chance.randint(1, 2)) for value in each]
    return chance.choices(
        [*chance.sample(pool, min(len(pool), 3)), *[None] * chance.randint(0, 1)], k=size
    )


def test_a_column_at_once_is_the_same_as_each_value_alone():
    chance = random.Random(2)
    for _ in range(600):
        values = random_column(chance, 4)
        assert list(cell_texts(values)) == list(map(cell_text, values))
        assert list(json_texts(values)) == list(map(json_text, values))
        result = Result([{"c": value} for value in values])
        stored = result.to_arrow()["c"].to_pylist()
        if not any(type(value) is tuple for value in values):
            as_text = [None if value is None else cell_text(value) for value in values]
            plain = [row["c"] for row in result.rows()]
            if result.to_arrow()["c"].type == "double":
                plain = [
                    float(v) if type(v) is Decimal and v == Decimal(str(float(v))) else v
                    for v in plain
                ]
            assert stored in (plain, as_text)
            series = result.to_pandas()["c"]
            if series.dtype == "float64":
                stored = [v if v is None else float(v) for v in stored]
            assert [
                None if gap else v for v, gap in zip(series, series.isna(), strict=True)
            ] == stored


def test_batches_of_different_types_make_one_column(monkeypatch):
    monkeypatch.setattr("pagebase.rows.spool.BATCH_SIZE", 20)
    chance = random.Random(4)
    for _ in range(200):
        values = random_column(chance, chance.choice([17, 20])) + random_column(chance, 5)
        values = [None] * chance.choice([0, 25]) + values
        result = Result([{} if value is None else {"c": value} for value in values] + [{"c": None}])
        expected = arrow_array([*values, None]).to_pylist()
        assert result.to_arrow()["c"].to_pylist() == expected
        assert result.to_pandas()["c"].isna().tolist() == [value is None for value in expected]


def test_a_data_frame_can_be_changed():
    row = {"i": 1, "f": 0.5, "b": True, "s": "a", "at": Atomic("dateTime", "2024-03-05T10:00:00")}
    frame = Result([row, {**row, "i": 2, "f": 1.5}]).to_pandas()
    for name in row:
        frame.loc[0, name] = frame.loc[1, name]
    assert frame.iloc[0].tolist() == [2, 1.5, True, "a", datetime(2024, 3, 5, 10)]
