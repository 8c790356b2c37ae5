"""No query lists every pair. Array code makes such a list to work on it, so memory shows it."""

import pytest

from benchmarks.growth import QUERIES, fill, peak_bytes
from pagebase import Database
from tests.query.engines.columns.compare import exact


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("growth")
    with Database(folder / "short") as short, Database(folder / "long") as long:
        fill(short, 200)
        fill(long, 1600)
        yield short, long


@pytest.mark.parametrize("query", QUERIES)
def test_memory_grows_no_faster_than_the_table(tables, query):
    short, long = tables
    assert peak_bytes(long, query) < 12 * peak_bytes(short, query)


@pytest.mark.parametrize("query", QUERIES)
def test_the_answer_is_that_of_saxon(tables, query):
    ours, theirs = (tables[0].query(query, engine=each).items for each in ("columns", "saxon"))
    assert ours
    assert exact(ours) == exact(theirs)
