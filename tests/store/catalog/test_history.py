import random
from datetime import UTC, datetime

import pytest

from pagebase import NotFoundError
from tests.loading import indexed, paragraphs, put, write_site

A, B = "http://site.test/a", "http://site.test/b"


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


def test_there_and_back_is_three_versions(db):
    reports = [put(db, A, text) for text in ("one", "two", "one")]
    assert [(report.added, report.changed) for report in reports] == [(1, 0), (0, 1), (0, 1)]
    assert paragraphs(db, history=True) == ["one", "two", "one"]
    assert indexed(db) == ["one"]


def test_equal_bytes_only_move_the_time_of_the_last_check(db):
    put(db, A, "one", at=day(1))
    assert put(db, A, "one", at=day(5)).unchanged == 1
    put(db, A, "one", at=day(3))
    [row] = db.list(history=True).rows()
    assert (row["version"], row["fetched"], row["checked"]) == (1, day(1), day(5))


def test_an_older_capture_goes_into_history(db):
    put(db, A, "new", at=day(9))
    assert put(db, A, "old", at="2024-01-02T18:00").older == 1
    assert indexed(db) == ["new"]
    assert indexed(db, as_of="2024-01-02") == ["old"]
    assert indexed(db, as_of="2024-01-02T17:59") == []


def test_a_capture_between_two_equal_ones_does_not_become_current(db):
    put(db, A, "one", at=day(1))
    put(db, A, "one", at=day(3))
    put(db, A, "two", at=day(2))
    assert [indexed(db, as_of=day(n)) for n in (1, 2, 3)] == [["one"], ["two"], ["one"]]
    assert db.check().problems == ()


def test_a_replaced_page_moves_last(db):
    for url, text in ((A, "a"), (B, "b"), (A, "a again")):
        put(db, url, text)
    assert paragraphs(db) == indexed(db) == ["b", "a again"]


def test_remove_keeps_history(db):
    put(db, A, "a", at=day(1))
    put(db, B, "b", at=day(1))
    assert db.remove(A, A) == 1
    assert indexed(db) == ["b"]
    assert indexed(db, as_of=day(2)) == ["a", "b"]
    assert [row["kind"] for row in db.list(history=True)] == ["html", "html", "removed"]
    with pytest.raises(NotFoundError, match=r"was removed.*versions: 1"):
        db.get(A)
    assert db.get(A, version=1, raw=True) == b"<p>a</p>"
    assert put(db, A, "a").added == 1


def test_remove_takes_all_or_nothing(db):
    put(db, A, "a")
    with pytest.raises(NotFoundError, match=B):
        db.remove(A, B)
    assert paragraphs(db) == ["a"]


def test_a_page_from_before_the_clock_was_set_back_can_be_replaced_and_removed(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pagebase.times.now", lambda: 4 * 10**15)
        put(db, A, "a")
    put(db, A, "b")
    assert paragraphs(db) == ["b"]
    assert db.remove(match="/a$") == 1
    assert paragraphs(db) == []


def test_collections_keep_their_own_pages_and_the_latest_wins(db):
    put(db, A, "late", collection="x", at=day(2))
    put(db, A, "early", collection="y", at=day(1))
    assert db.get(A, raw=True) == b"<p>late</p>"
    assert db.get(A, raw=True, collection="y") == b"<p>early</p>"
    with pytest.raises(NotFoundError, match="'z'; the database has: 'x', 'y'"):
        db.list(collection="z")
    assert db.remove(A, collection="x") == 1
    assert paragraphs(db) == ["early"]


def test_compact_erases_only_when_told_to(db):
    for number, text in enumerate(("first-secret", "second-secret", "third"), 1):
        put(db, A, text, at=day(number))
    put(db, B, "removed-secret", collection="other")
    db.remove(B)
    assert db.compact().erased_versions == 0
    assert db.compact(drop_before=day(2)).erased_versions == 1
    assert indexed(db, as_of=day(2)) == ["second-secret"]
    assert db.compact(drop_history=True, collection="pages").erased_versions == 1
    assert db.compact(drop_history=True).erased_versions == 1
    assert paragraphs(db, history=True) == indexed(db) == ["third"]
    assert [collection.name for collection in db.info().collections] == ["pages"]
    assert not any(b"secret" in path.read_bytes() for path in db.path.rglob("*.*"))
    put(db, B, "b")
    assert [row["version"] for row in db.list()] == [3, 6]


def test_compact_gives_space_back(db, tmp_path):
    db.add(write_site(tmp_path / "site", 100, padding=300))
    loaded = db.info().disk_bytes
    db.remove(match="[1-9][.]html")
    report = db.compact(drop_history=True)
    assert report.bytes_after < min(report.bytes_before, loaded / 3)
    assert indexed(db) == [f"page {number}" for number in range(0, 100, 10)]


@pytest.mark.parametrize("seed", range(6))
def test_captures_in_any_order_give_the_latest_at_each_time(db, seed):
    rng = random.Random(seed)
    captures = [(url, n, rng.choice("xxy")) for url in (A, B) for n in rng.sample(range(1, 9), 7)]
    rng.shuffle(captures)
    for url, number, text in captures:
        put(db, url, text, at=day(number))
    before = db.list(history=True).rows()
    for url, number, text in captures:
        assert put(db, url, text, at=day(number)).unchanged == 1
    assert db.list(history=True).rows() == before
    for moment in range(1, 10):
        in_time = sorted(captures, key=lambda capture: capture[1])
        expected = {url: text for url, number, text in in_time if number <= moment}
        urls = [row["url"] for row in db.list(as_of=day(moment))]
        assert dict(zip(urls, indexed(db, as_of=day(moment)), strict=True)) == expected
    assert db.check().problems == ()
