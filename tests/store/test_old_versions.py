"""Old versions cost what changed, and are read, damaged and erased one by one."""

import random
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from benchmarks.history.crawls import Site
from pagebase import Database, QueryTimeoutError, StoreError
from pagebase.store.catalog import content, frames, segment_list
from pagebase.store.catalog.file import CATALOG
from pagebase.store.catalog.history import Sighting
from pagebase.store.index import deferred
from tests.loading import file_system_state, indexed, put, respecting_permissions, run
from tests.store.test_erased_times import as_format_3

URL = "http://site.test/"
EVERY_VERSION = "pb:history()//p/string()"


def day(number):
    return datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number)


def filler(seed, words=300):
    chance = random.Random(seed)
    return "".join(f"<i>{chance.getrandbits(64):x}</i>" for _ in range(words))


def capture(db, name, number, text=None, body=None):
    text = f"{name} {number}" if text is None else text
    return put(db, URL + name, f"{text}</p>{filler(body or name)}<p hidden>", at=day(number))


def sql(db, statement):
    db.close()
    with closing(sqlite3.connect(db.path / CATALOG)) as connection, connection:
        return connection.execute(statement).fetchall()


def stored_whole(db):
    return [version for (version,) in sql(db, "SELECT version FROM frames")]


def texts(db, query=EVERY_VERSION, **view):
    return [text for text in db.query(query, **{"engine": "columns"} | view) if text]


def readable(db):
    found = []
    for row in db.list(history=True):
        try:
            db.get(row["url"], version=row["version"])
        except StoreError:
            continue
        found.append(row["version"])
    return found


@pytest.fixture
def small_groups(monkeypatch):
    monkeypatch.setattr(frames, "MOST_DELTAS", 3)


@pytest.fixture
def builds(monkeypatch):
    """A tiny cache, and the number of pages of each deferred segment that is built."""
    monkeypatch.setattr(deferred, "SEGMENT_BYTES", 10_000)
    monkeypatch.setattr(deferred, "CACHE_BYTES", 50_000)
    monkeypatch.setattr(deferred, "SPILL_BYTES", 20_000)
    monkeypatch.setattr("pagebase.query.engines.columns.values.forest.PART_BYTES", 10_000)
    counts, build = [], deferred._indexed
    monkeypatch.setattr(deferred, "_indexed", lambda it: counts.append(len(it)) or build(it))
    return counts


@pytest.mark.parametrize("changing", [1, 0.3])
def test_many_crawls_take_little_more_than_the_first(db, tmp_path, changing):
    chance = random.Random(1)
    originals = [f"<body><p>9.99</p>{filler(n, 3000)}</body>".encode() for n in range(6)]
    site = Site(tmp_path / "site", originals, chance)
    sizes = []
    for number in range(40):
        site.change(number, changing)
        db.add(site.folder, base_url=URL, at=day(number))
        db.close()
        sizes.append(db.info().disk_bytes)
    assert max(sizes) < 2 * sizes[0]
    assert db.check().problems == ()


@pytest.mark.parametrize("seed", range(4))
def test_any_history_reads_back(db, small_groups, builds, seed):
    chance = random.Random(seed)
    days = list(range(45))
    if seed % 2:
        chance.shuffle(days)
    seen = {}
    for number in days:
        name, state = chance.choice("abcd"), chance.randrange(4)
        seen[number] = name, f"{name} {state}"
        capture(db, name, number, seen[number][1], body=f"{name} {state % 2}")
        if chance.random() < 0.05:
            db.compact()

    def assert_whole(first_day):
        for number in range(first_day, 45, 4):
            expected = dict(seen[each] for each in range(number + 1))
            assert sorted(filter(None, indexed(db, as_of=day(number)))) == sorted(expected.values())
        versions = db.list(history=True).rows()
        originals = [db.get(row["url"], version=row["version"], raw=True) for row in versions]
        assert texts(db) == [re.match(rb"<p>(.*?)<", each)[1].decode() for each in originals]
        assert db.check().problems == ()

    assert_whole(0)
    assert sql(db, "SELECT count(*) FROM deltas")[0][0] > 5
    for first_day in (11, 30):
        db.compact(drop_before=day(first_day))
        assert_whole(first_day)


def test_both_engines_order_old_and_current_nodes_alike(db, builds):
    for name in "abcdef":
        capture(db, name, 0)
    db.compact()
    for number, name in enumerate("bdbdcb", 1):
        capture(db, name, number)
    db.view_save("all", "pb:history() ! map { 'text': string((.//p)[1]) }")
    for query in [
        "(collection()//p | pb:history()//p)/string()",
        "for $v in pb:history() order by pb:fetched($v) descending return string(($v//p)[1])",
        "pb:history() ! string(exists(. intersect collection()))",
        "pb:view('all')?text",
    ]:
        for view in ({}, {"as_of": day(3)}):
            assert texts(db, query, **view) == texts(db, query, engine="saxon", **view) != []


def test_a_page_that_switches_between_two_states_keeps_each_once(db):
    for number in range(12):
        put(db, URL, f"{number}</p>{filler(number % 2, 300 + 50 * (number % 2))}", at=day(number))
    assert stored_whole(db) == [1, 2, 12]


def test_older_captures_added_later_are_deltas_too(db):
    for number in reversed(range(8)):
        capture(db, "a", number)
    assert stored_whole(db) == [1, 2]
    assert [entry.versions for entry in db._store.segment_entries()] == [[1]]


def test_a_revisit_of_a_delta_is_stored_whole(db):
    for number in range(4):
        capture(db, "a", number)
    with db._store.loading():
        db._store.commit("pages", [Sighting(URL + "b", 2)], None)
    assert db.get(URL + "b") == db.get(URL + "a", version=2)
    assert stored_whole(db) == [1, 4, 5]


@pytest.mark.parametrize("is_removed", [False, True])
def test_no_damaged_record_takes_a_whole_history(db, small_groups, tmp_path, is_removed):
    for number in range(7):
        capture(db, "a", number)
    if is_removed:
        db.remove(URL + "a")
    lost_with = {1: [1, 2, 3, 4], 2: [2], 5: [5, 6], 7: [7]}
    db.close()
    for version, lost in lost_with.items():
        with Database(shutil.copytree(db.path, tmp_path / f"{version}.pb")) as copy:
            for table in ("frame", "delta"):
                cut = f"{table} = substr({table}, 1, length({table}) - 1)"
                sql(copy, f"UPDATE {table}s SET {cut} WHERE version = {version}")
            problems = copy.check().problems
            assert [int(problem.split()[1]) for problem in problems] == lost
            assert all(f"is lost with version {version}" in each for each in problems[1:])
            if not is_removed:
                assert readable(copy) == [each for each in range(1, 8) if each not in lost]
            put(copy, URL + "a", f"goes on</p>{filler('a')}")
            assert "goes on" in copy.get(URL + "a").decode()


def test_check_names_a_time_that_erases_the_damage(db):
    for number in range(5):
        capture(db, "a", number)
    sql(db, "UPDATE frames SET frame = x'00' WHERE version = 1")
    with pytest.raises(StoreError, match="is damaged"):
        texts(db)
    db.compact(drop_before=day(1))
    problems = db.check().problems
    assert [problem.split()[1] for problem in problems] == ["2", "3", "4"]
    db.compact(drop_before=problems[-1].split()[-1])
    assert (db.check().problems, texts(db)) == ((), ["a 4"])


def test_erasing_a_base_leaves_none_of_its_bytes(db):
    capture(db, "a", 0, "confidential")
    for number in range(1, 6):
        capture(db, "a", number)
    [(frame,)] = sql(db, "SELECT frame FROM frames WHERE version = 1")
    assert texts(db)[0] == "confidential"
    db.compact(drop_before=day(1))
    assert texts(db) == [f"a {number}" for number in range(1, 6)]
    assert stored_whole(db) == [2, 6]
    everything = b"".join(file.read_bytes() for file in db.path.rglob("*") if file.is_file())
    assert b"confidential" not in everything
    assert frame[:64] not in everything
    for row in sql(db, "SELECT frame, xml_size FROM frames JOIN versions ON number = version"):
        assert b"confidential" not in b"".join(content.unpack(*row))


def test_a_snapshot_reads_what_is_shrunk_and_erased_meanwhile(db):
    for number in range(4):
        capture(db, "a", number)
    with db._store.snapshot(as_of=day(1)) as snapshot:
        capture(db, "a", 4)
        db.compact(drop_history=True)
        [(segment, versions), _] = snapshot.segments()
        assert (versions.tolist(), segment.built().page_count) == ([2], 1)
        assert b"a 3" in snapshot.xml(4)


def test_old_versions_are_indexed_only_if_read_and_then_once(db, builds):
    for number in range(3):
        for name in "abcdefghijkl":
            capture(db, name, number)
    db.compact()
    assert (len(texts(db, "//p/string()")), sum(builds)) == (12, 0)
    assert texts(db, f"doc('{URL}c')//p/string()", as_of=day(1)) == ["c 1"]
    assert sum(builds) <= 2
    db.compact()
    builds.clear()
    several_passes = "for $p in reverse(collection()) return ($p//i)[1]/../p[1]/string()"
    assert len(texts(db, several_passes, as_of=day(0))) == sum(builds) == 12
    db.compact()
    builds.clear()
    assert (len(texts(db)), sum(builds)) == (36, 24)


def test_indexing_old_versions_heeds_the_time_limit(db):
    for number in range(3):
        capture(db, "a", number)

    def stop():
        raise QueryTimeoutError("too long")

    with db._store.snapshot() as snapshot, pytest.raises(QueryTimeoutError):
        snapshot.for_query(reads_history=True, check=stop).segments()[0][0].built()


def test_a_miscount_is_an_error_and_no_count_is_none(db):
    for number in range(4):
        capture(db, "a", number)
    sql(db, "UPDATE versions SET row_count = row_count + 1 WHERE number = 2")
    with pytest.raises(StoreError, match="miscounts"):
        texts(db)
    sql(db, "UPDATE versions SET row_count = NULL")
    assert texts(db) == ["a 0", "a 1", "a 2", "a 3"]


def test_a_read_only_database_has_its_history():
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "test.pb")) as db:
        for number in range(4):
            capture(db, "a", number)
        db.close()
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o555)
        before = file_system_state(folder)
        query = "pb:history()//p[1]/string()"
        answer = run("query", db.path, query, prelude=respecting_permissions())
        assert answer.stdout == b"a 0\na 1\na 2\na 3\n", answer.stderr
        assert file_system_state(folder) == before


def test_format_3_gains_the_space_on_compact(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(frames, "shrink", lambda *_: None)
        patch.setattr(segment_list, "due_for_rebuilding", lambda _: [])
        for number in range(12):
            put(db, URL, f"{number}</p>{filler(0, 9000)}", at=day(number))
    as_format_3(db)
    assert texts(db) == [str(number) for number in range(12)]
    report = db.compact()
    assert report.bytes_after < report.bytes_before / 4
    assert texts(db) == [str(number) for number in range(12)]
    assert (stored_whole(db), db.check().problems) == ([1, 12], ())


def test_a_version_without_xml_is_live_but_not_indexed(db):
    put(db, URL, "a page")
    originals = [random.Random(0).randbytes(5000) + bytes([number]) for number in range(3)]
    for original in originals:
        file = content.pack(b"", original, "binary", original[-1:])
        with db._store.loading():
            db._store.commit("pages", [Sighting(URL + "file", file)], None)
    assert [row["kind"] for row in db.list()] == ["html", "binary"]
    assert [db.get(URL + "file", version=n, raw=True) for n in (2, 3, 4)] == originals
    assert list(db.query("count(collection()), count(pb:history())")) == [1, 1]
    assert (db.compact().erased_versions, db.check().problems) == (0, ())
    assert db.remove(URL + "file") == 1
