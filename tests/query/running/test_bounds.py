"""Values that would be huge if each iteration had its own copy."""

import tracemalloc

import pytest

from pagebase import OutputError, QueryError, QueryTimeoutError
from pagebase.deadline import Deadline
from pagebase.query.engines.columns import declined
from pagebase.query.engines.columns.values import column, subtrees
from pagebase.rows import tabular


def add(db, tmp_path, *pages):
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.html").write_text(page)
    db.add(sorted(tmp_path.glob("*.html")))


@pytest.fixture
def little_room(monkeypatch):
    monkeypatch.setattr(declined, "MAX_BYTES", 30_000)
    monkeypatch.setattr(column, "MAX_BYTES", 30_000)


@pytest.mark.parametrize(
    "test",
    [
        "contains(normalize-space(..), 'v7')",
        "contains(lower-case(ancestor::body), 'v7')",
        "contains(root(.), .)",
        "starts-with(substring(.., 3), 'v0')",
        "contains(pb:text(..), 'v7')",
    ],
)
def test_the_text_of_a_shared_ancestor_is_read_once(db, tmp_path, little_room, test):
    add(db, tmp_path, "<dl>" + "".join(f"<dt>k{n}<dd>v{n}" for n in range(2000)))
    assert db.query(f"count(//dt[{test}])", engine="columns").items == [2000]


def test_a_part_that_needs_too_much_runs_on_fewer_pages(db, tmp_path, little_room):
    add(db, tmp_path, *(f"{'<div>' * 10}{'x' * 1000}{n}" for n in range(9)))
    query = "//div[ends-with(., '7')]/string-length()"
    assert db.query(query, engine="columns").items == [1001] * 10


def test_a_page_that_needs_too_much_goes_to_saxon(db, tmp_path, little_room):
    add(db, tmp_path, "<p>" + "<b>0123456789</b>" * 100)
    result = db.query("count(//b[contains(.. || ., '90')])")
    assert result.items == [100]
    assert "declined an intermediate result" in result.plan


def test_a_long_range_goes_to_saxon_which_streams(db, tmp_path):
    add(db, tmp_path, "<p>")
    tracemalloc.start()
    try:
        assert db.query("head(for $i in 1 to 100000000 return $i * 2)").items == [2]
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


def test_a_kernel_stops_between_blocks_at_the_deadline(db, tmp_path, monkeypatch):
    add(db, tmp_path, "<b><i>1</i></b>" * 50)
    monkeypatch.setattr(subtrees, "_SUBTREE_BLOCK", 2)
    blocks, expand = [], subtrees.expand_ranges

    def expand_and_run_out(*ranges):
        blocks.append(ranges)
        monkeypatch.setattr(Deadline, "_seconds", property(lambda _: 0), raising=False)
        return expand(*ranges)

    monkeypatch.setattr(subtrees, "expand_ranges", expand_and_run_out)
    with pytest.raises(QueryTimeoutError):
        db.query("pb:text(//b)")
    assert len(blocks) == 1


def test_rows_with_ever_new_columns_are_refused(db, tmp_path):
    add(db, tmp_path, "<p>")
    result = db.query(f"(0 to {tabular.MAX_COLUMNS}) ! map {{ string(.): 1 }}")
    with pytest.raises(OutputError, match="different columns"):
        result.dumps("csv")


def test_an_error_that_saxon_does_not_place_still_has_a_caret(db, tmp_path):
    add(db, tmp_path, "<b>dear</b>")
    for query, column_number in (("//b[. > 100]", 5), ("1 + sum(//b)", 5)):
        with pytest.raises(QueryError) as error:
            db.query(query)
        assert error.value.position.column == column_number
