"""Kills, full disks, damage and rivals."""

import os
import random
import shutil
import signal
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from pagebase import Database, OutputError, StoreError
from pagebase.store.catalog import schema
from pagebase.store.catalog.file import CATALOG, is_database
from tests.loading import (
    SMALL_BATCHES,
    children_of,
    file_system_state,
    indexed,
    is_running,
    paragraphs,
    put,
    respecting_permissions,
    run,
    segment_files,
    start,
    wait_until,
    write_site,
)

PAGES = 400
EXPECTED = [f"page {number}" for number in range(PAGES)]
URL = "http://site.test/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"), PAGES, padding=100)


def stored(db):
    return db.info().pages if is_database(db.path) else 0


def alter(db, statement):
    db.close()
    with closing(sqlite3.connect(db.path / CATALOG)) as connection, connection:
        connection.execute(statement)


def file_size_limit(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


def assert_whole(db):
    assert indexed(db) == EXPECTED
    assert db.info().versions == PAGES
    report = db.check()
    assert report.problems == report.rebuilt == ()
    assert len(segment_files(db)) == db.info().segments


@pytest.mark.parametrize("seed", range(3))
def test_a_killed_load_keeps_what_it_committed_and_can_be_finished(db, site, seed):
    rng = random.Random(seed)
    for target in sorted(rng.sample(range(1, PAGES), 2)):
        with start("add", db.path, site, prelude=SMALL_BATCHES) as process:
            wait_until(lambda target=target: stored(db) >= target)
            committed = stored(db)
            time.sleep(rng.uniform(0, 0.01))
            process.kill()
        survivors = indexed(db)
        assert len(survivors) >= committed
        assert survivors == EXPECTED[: len(survivors)]
    db.add(site)
    assert_whole(db)


@pytest.mark.parametrize("syncs", range(1, 5))
def test_a_kill_at_each_sync_of_a_first_load(db, tmp_path, syncs):
    prelude = (
        f"import os, itertools; calls = itertools.count(1); sync = os.fsync\n"
        f"os.fsync = lambda file: os.kill(os.getpid(), 9) if next(calls) == {syncs} else sync(file)"
    )
    site = write_site(tmp_path / "site", 2)
    assert run("add", db.path, site, prelude=prelude).returncode == -signal.SIGKILL
    assert db.add(site).added == 2
    assert len(segment_files(db)) == 1


def test_a_kill_between_erasing_and_packing(db):
    db.add(write_site(db.path.parent / "site", 4), base_url=URL)
    db.remove(URL + "0001.html")
    prelude = "import os; os.fsync = lambda file: os.kill(os.getpid(), 9)"
    assert run("compact", db.path, "--drop-history", prelude=prelude).returncode == -signal.SIGKILL
    assert indexed(db) == ["page 0", "page 2", "page 3"]
    db.compact()
    [file] = segment_files(db)
    assert b"page 1" not in file.read_bytes()


def test_a_half_made_database_is_made_again(db):
    db.path.mkdir()
    (db.path / "pagebase.draft").write_bytes(b"SQLite for")
    assert put(db, URL, "a").added == 1


def test_workers_die_with_a_killed_parent(db, site):
    hang = "import time, pagebase.store.store as s; s.Store.commit = lambda *_: time.sleep(99)"
    with start("add", db.path, site, prelude=SMALL_BATCHES + hang) as process:
        wait_until(lambda: list(db.path.glob("segments/*")))
        workers = children_of(process.pid)
        process.kill()
    assert len(workers) == 2
    wait_until(lambda: not any(map(is_running, workers)))
    db.add(site)
    assert_whole(db)


def test_a_killed_worker_is_a_clear_error(db, site):
    with start("add", db.path, site, prelude=SMALL_BATCHES) as process:
        os.kill(wait_until(lambda: children_of(process.pid))[0], signal.SIGKILL)
        assert b"a loading process ended (Killed" in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize("limit", [1_000, 40_000, 100_000, 300_000])
def test_a_full_disk_loses_nothing(db, site, limit):
    result = run("add", db.path, site, prelude=SMALL_BATCHES + file_size_limit(limit))
    assert result.returncode == 1
    assert "Free some space" in result.stderr
    if survivors := stored(db):
        assert indexed(db) == EXPECTED[:survivors]
    db.add(site)
    assert_whole(db)


def test_a_database_on_a_full_disk_can_be_read(db):
    put(db, URL, "a")
    db.close()
    assert run("list", db.path, prelude=file_size_limit(0)).stdout == f"{URL}\n".encode()


def test_writers_that_create_one_database_at_once(db, site):
    writers = [start("add", db.path, site, prelude=SMALL_BATCHES) for _ in range(3)]
    added = [int(writer.communicate()[1].split()[0]) for writer in writers]
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert sum(added) == PAGES
    assert_whole(db)


def test_readers_see_whole_states_during_writes_and_compaction(db, tmp_path):
    db.add(write_site(tmp_path / "0", 20, mark=0), base_url=URL)
    for mark in range(1, 15):
        write_site(tmp_path / str(mark), 20, mark=mark)
    script = f"""
import sys, pagebase
with pagebase.Database({str(db.path)!r}) as db:
    for mark in range(1, 15):
        db.add(f"{tmp_path}/{{mark}}", base_url={URL!r})
        db.compact(drop_history=mark % 2 == 0)
sys.exit()
"""
    marks = []
    with start(prelude=script) as writer:
        while writer.poll() is None:
            seen = indexed(db)
            marks.append(int(seen[0].split()[0]))
            assert seen == [f"{marks[-1]} {number}" for number in range(20)]
        assert (writer.returncode, writer.stderr.read()) == (0, b"")
    assert marks == sorted(marks)
    assert indexed(db)[0] == "14 0"


DAMAGE = {
    "deleted": Path.unlink,
    "folder deleted": lambda file: shutil.rmtree(file.parent, ignore_errors=True),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-100]),
    "text altered": lambda file: file.write_bytes(file.read_bytes().replace(b"word", b"ward")),
}


def damaged(db, how):
    for number in range(3):
        put(db, f"{URL}{number}", f"word {number}")
    db.close()
    for file in segment_files(db):
        DAMAGE[how](file)


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_does_not_reach_a_reader_that_has_the_file_open(db, how):
    put(db, URL, "word")
    assert indexed(db) == ["word"]
    time.sleep(0.02)  # File times move in steps.
    for file in segment_files(db):
        DAMAGE[how](file)
    assert indexed(db) == ["word"]


@pytest.mark.parametrize("how", DAMAGE)
def test_a_query_rebuilds_damaged_segments(db, how):
    damaged(db, how)
    assert indexed(db) == ["word 0", "word 1", "word 2"]
    assert db.check().rebuilt == ()


@pytest.mark.parametrize("how", DAMAGE)
def test_check_rebuilds_damaged_segments(db, how):
    damaged(db, how)
    report = db.check()
    assert (len(report.rebuilt), report.problems) == (3, ())
    assert len(segment_files(db)) == 3


@pytest.mark.parametrize("how", ["folder deleted", "text altered"])
def test_a_read_only_database_answers_despite_damage(how):
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "test.pb")) as db:
        damaged(db, how)
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o555)
        before = file_system_state(folder)
        as_reader = {"prelude": respecting_permissions()}
        answer = run("query", db.path, "//p/string()", "--engine", "columns", **as_reader)
        assert answer.stdout == b"word 0\nword 1\nword 2\n", answer.stderr
        assert "is read-only" in run("remove", db.path, URL + "0", **as_reader).stderr
        assert file_system_state(folder) == before


def test_a_damaged_version_is_named_and_can_be_erased(db):
    put(db, URL, "a")
    put(db, URL + "b", "b")
    alter(db, "UPDATE frames SET frame = substr(frame, 1, length(frame) - 1) WHERE version = 1")
    [problem] = db.check().problems
    assert f"version 1 of {URL} is damaged" in problem
    with pytest.raises(StoreError, match="version 1 is damaged"):
        db.get(URL)
    db.remove(URL)
    db.compact(drop_history=True)
    assert (db.check().problems, paragraphs(db)) == ((), ["b"])


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_damaged_catalog_is_left_alone(db, content):
    put(db, URL, "a")
    db.close()
    (db.path / CATALOG).write_bytes(content)
    for attempt in (db.list, lambda: put(db, URL, "b")):
        with pytest.raises(StoreError, match="is damaged"):
            attempt()
    assert (db.path / CATALOG).read_bytes() == content
    assert len(segment_files(db)) == 1


def test_a_newer_format_is_refused_untouched(db):
    put(db, URL, "a")
    alter(db, "PRAGMA user_version = 99")
    before = file_system_state(db.path)
    for attempt in (db.list, db.check, db.compact, lambda: put(db, URL, "b")):
        with pytest.raises(StoreError, match=r"format 99.*upgrade pagebase"):
            attempt()
    assert file_system_state(db.path) == before


def test_an_older_format_is_upgraded(db, monkeypatch):
    put(db, URL, "a")
    db.close()
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE later (x)"))
    assert db.info().format == len(schema.MIGRATIONS)
    assert paragraphs(db) == ["a"]


def test_a_foreign_folder_is_never_written_to(db, tmp_path):
    foreign = write_site(tmp_path / "foreign", 1)
    before = file_system_state(foreign)
    with pytest.raises(StoreError, match="is not a database and is not empty"):
        Database(foreign).add(foreign)
    with pytest.raises(StoreError, match="is a file"):
        Database(foreign / "0000.html").add(foreign)
    with pytest.raises(StoreError, match="no database"):
        Database(foreign).compact()
    db.add(foreign)
    with pytest.raises(OutputError, match="not an empty folder"):
        db.dump(foreign)
    assert file_system_state(foreign) == before


def test_only_add_makes_a_database(db, tmp_path):
    attempts = [db.list, db.info, db.check, db.compact, lambda: db.query("1")]
    attempts += [lambda: db.get(URL), lambda: db.remove(URL), lambda: db.dump(tmp_path / "out")]
    for attempt in attempts:
        with pytest.raises(StoreError, match="there is no database"):
            attempt()
    assert list(tmp_path.iterdir()) == []
