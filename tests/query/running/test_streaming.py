import pytest

from pagebase import Database, threads
from pagebase.query.engines.columns.operators import parts
from pagebase.query.engines.columns.values import output
from pagebase.rows import spool

QUERIES = [
    "//b",
    "for $b in //b return if ($b = 29) then map { 'late': 1 } else map { 'b': data($b), 2: 2 }",
    "for $b in //b return <row n='{$b}'>{pb:url($b)}</row>",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for page in range(30):
        (folder / f"{page:02}.html").write_text(f"<b>{page}</b><b>1</b>")
    with Database(folder.with_suffix(".pb")) as database:
        database.add(folder)
        yield database


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.parametrize("format", ["items", "text", "table", "csv", "json", "jsonl", "xml"])
def test_a_result_that_went_through_a_file_is_the_same(site, monkeypatch, query, format):
    expected = site.query(query)
    text = expected.dumps(format)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 2000)
    monkeypatch.setattr(spool, "BATCH_SIZE", 7)
    monkeypatch.setattr(output, "_ITEMS_PER_BATCH", 4)
    monkeypatch.setattr(parts, "ROWS_PER_PART", 40)
    streamed = site.query(query, stream=True)
    assert streamed.dumps(format) == text
    assert (len(streamed), streamed.items) == (60, expected.items)


def test_a_part_may_need_a_value_that_itself_runs_in_parts(site, monkeypatch):
    monkeypatch.setattr(threads, "CORES", 2)
    monkeypatch.setattr(parts, "ROWS_PER_PART", 40)
    query = "let $all := //b for $page in collection() return count($all[. = $page//b[1]])"
    assert site.query(query, engine="columns").items == [1, 31] + [1] * 28
