"""Rows in typed columns give the same as the same rows as Python objects."""

import random
import subprocess
import sys

import pytest

from pagebase import Database, Result
from pagebase.query.engines.columns.values import result_batches
from pagebase.rows import spool, text_kernels
from pagebase.rows.batch import Batch
from pagebase.rows.spool import Spool, batches_of
from pagebase.rows.typed import Typed
from pagebase.views import row_format
from pagebase.views.checks.profiles import Profiler
from pagebase.views.diff import Changes
from tests.rows import generated_rows
from tests.rows.generated_rows import outputs


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "a.html").write_text(generated_rows.PAGE)
    with Database(folder.with_suffix(".pb")) as database:
        database.add(folder, base_url="https://a.example/")
        yield database


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(result_batches, "_FEWEST_IN_COLUMNS", 1)
    monkeypatch.setattr(result_batches, "_ROWS_PER_BATCH", 6)
    monkeypatch.setattr(text_kernels, "_PIECES_AT_ONCE", 9)
    monkeypatch.setattr(text_kernels, "_SCAN_BLOCK", 7)
    monkeypatch.setattr(row_format, "_ROWS_PER_LINE", 4)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 300)


def as_objects(rows):
    return [Batch.of(batch.items()) for batch in batches_of(rows)]


def recorded(batches):
    return list(row_format.decode(map(row_format.encode, batches)))


def profile(site, batches):
    with site._store.snapshot() as snapshot:
        profiler = Profiler(snapshot.select, ())
        for batch in batches:
            profiler.add(batch)
        return profiler.finish()


def test_formats_checks_and_records_agree(site):
    chance, in_arrow = random.Random(1), 0
    for _ in range(120):
        query = generated_rows.query(chance)
        result = site.query(query, stream=chance.random() < 0.5)
        batches, plain = list(batches_of(result.stream)), as_objects(result.stream)
        expected = outputs(Result(Spool(plain)))
        assert outputs(result) == expected, query
        assert outputs(Result(Spool(recorded(batches))))["python"] == expected["python"], query
        assert Result(Spool(recorded(batches))).dumps("csv") == expected["csv"], query
        assert profile(site, batches) == profile(site, plain), query
        in_arrow += any(each.typed for batch in batches for each in batch.columns.values())
    assert in_arrow > 40


def test_differences_agree(site):
    chance = random.Random(2)
    for _ in range(80):
        row = chance.choice([generated_rows.map_row, generated_rows.element_row])(chance)
        row = row.replace("map { ", "map { 'id': $n, ", row.startswith("map"))
        row = row.replace("<row", "<row id='{$n}'")
        old, new = (
            site.query(
                f"let $pages := collection() for $n in {numbers} let $i := {i} return {row}"
            ).stream
            for numbers, i in (("1 to 9", "$n"), ("reverse(3 to 12)", "$n + $n idiv 7"))
        )
        mixed = [chance.choice(pair) for pair in zip(old.batches(), as_objects(old), strict=True)]
        for key in ([], ["id"], old.names[-1:], old.names[:2]):
            expected = repr(Changes(as_objects(old), as_objects(new), key).items)
            assert repr(Changes(old.batches(), new.batches(), key).items) == expected, row
            assert repr(Changes(mixed, new.batches(), key).items) == expected, row


@pytest.mark.parametrize("format", ["items", "csv", "json", "jsonl", "xml", "html", "parquet"])
@pytest.mark.parametrize(
    "row", ["map { 'n': $i, 'text': 'a,' || $i }", "<r n='{$i}'><text>a,{$i}</text></r>"]
)
def test_writing_makes_no_python_values(site, monkeypatch, tmp_path, row, format):
    monkeypatch.delattr(Typed, "entry_values")
    site.query(f"for $i in 1 to 20 return {row}").write(tmp_path / "rows", format)
    assert (tmp_path / "rows").stat().st_size > 100


def test_python_items_are_written_without_arrow():
    code = (
        "import sys, pagebase\n"
        f"for format in {generated_rows.TEXT_FORMATS}: pagebase.Result([dict(a=1)]).dumps(format)\n"
        "print(*sys.modules)"
    )
    assert "pyarrow" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
