import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pagebase.store.catalog.history import Sighting
from pagebase.store.catalog.segment_list import SEGMENT_BYTES, Entry, due_for_merging
from pagebase.store.store import Store
from tests.loading import indexed, paragraphs, put, segment_files, write_site

A, B = "http://site.test/a", "http://site.test/b"


@pytest.fixture
def store(db):
    with closing(Store(db.path)) as store:
        yield store


def test_a_snapshot_outlasts_writes_and_compaction(db, store):
    put(db, A, "old")
    put(db, B, "b")
    with store.snapshot() as snapshot:
        put(db, A, "new")
        db.compact(drop_history=True)
        assert snapshot.current().tolist() == [1, 2]
        assert b"<p>old</p>" in snapshot.xml(snapshot.find("HTTP://site.test/a#x"))
        for segment, _ in snapshot.segments():
            segment.verify()
        assert [slots.tolist() for _, slots in snapshot.segments()] == [[1], [2]]
    with store.snapshot() as snapshot:
        assert snapshot.current().tolist() == [2, 3]
    put(db, B, "b")
    assert len(segment_files(db)) == 1


def test_narrowing(db, store):
    put(db, A, "a", collection="x")
    put(db, B, "b", collection="y")
    put(db, A, "a again", collection="x")
    with store.snapshot(collection="x") as snapshot:
        assert (snapshot.current().tolist(), snapshot.history().tolist()) == ([3], [1, 3])
        assert (snapshot.current("y").tolist(), snapshot.find(B)) == ([2], None)
        only = snapshot.only([1, 2])
        assert (only.current().tolist(), only.history().tolist(), only.find(A)) == ([], [1], 3)
        assert snapshot.urls([3, 2, 3]) == [A, B, A]


def test_snapshots_share_their_segments(db, store):
    put(db, A, "a")
    with store.snapshot() as snapshot:
        [(first, _)] = snapshot.segments()
    put(db, B, "b")
    with store.snapshot() as snapshot:
        assert snapshot.segments()[0][0] is first


def test_threads_share_a_snapshot(db, store, tmp_path):
    db.add(write_site(tmp_path / "site", 200), base_url="http://site.test")
    with store.snapshot() as snapshot, ThreadPoolExecutor(8) as threads:
        read = threads.map(lambda n: (snapshot.urls([n + 1]), snapshot.xml(n + 1)), range(200))
        for number, (urls, xml) in enumerate(read):
            assert urls == [f"http://site.test/{number:04}.html"]
            assert b"page %d<" % number in xml


def test_a_page_that_changed_after_it_was_found_unchanged(db, store):
    put(db, A, "one")
    [stored] = store.versions_at("pages", [(A, None)])
    put(db, A, "two")
    with store.loading():
        assert store.commit("pages", [Sighting(A, stored.number)], None) == ["changed"]
    assert paragraphs(db, history=True) == ["one", "two", "one"]
    assert indexed(db) == ["one"]


def test_single_adds_merge_by_themselves(db):
    for number in range(100):
        put(db, f"{A}{number}", number)
    assert len(segment_files(db)) == db.info().segments <= 8
    assert indexed(db) == [str(number) for number in range(100)]


@pytest.mark.parametrize("seed", range(3))
def test_merging_keeps_segments_few_at_a_logarithmic_cost(seed):
    rng = random.Random(seed)
    listed, added, merged = [], 0, 0
    for number in range(10_000):
        size = int(rng.lognormvariate(9.5, 1.2))
        added += size
        listed.append(Entry(str(number), size, b""))
        for run in due_for_merging(listed):
            start, total = listed.index(run[0]), sum(entry.xml_size for entry in run)
            assert total <= SEGMENT_BYTES
            merged += total
            listed[start : start + len(run)] = [run[0]._replace(xml_size=total)]
        assert len(listed) <= 2 * added / SEGMENT_BYTES + 16
    assert merged < 10 * added
