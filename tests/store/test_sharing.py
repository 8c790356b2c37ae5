"""A database that is copied, forked, replaced or backed up while it is open."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pagebase import Database, OutputError, StoreError
from pagebase.store import disk
from pagebase.store.catalog import connections
from pagebase.store.catalog.file import CATALOG
from tests.loading import indexed, paragraphs, put, run, segment_files, write_site

URL = "http://site.test/"


def add_by_command(db, name):
    (file := db.path.parent / f"{name}.html").write_text(f"<p>{name}</p>")
    assert run("add", db.path, file).returncode == 0


def read_every_file(folder):
    for file in folder.glob(f"{CATALOG}*"):
        file.read_bytes()


def script(db, text):
    """Runs in a process of its own, so that it may fork."""
    prelude = f"""
import os, sys, threading
from pathlib import Path
from pagebase import Database
db = Database({str(db.path)!r})
def put(db, name):
    (file := db.path.parent / f"{{name}}.html").write_text(f"<p>{{name}}</p>")
    assert db.add(file).added == 1
def wait(child):
    assert os.waitpid(child, 0)[1] == 0
{text}
sys.exit()
"""
    result = run(prelude=prelude)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("visitor", ["pagebase", "sqlite"])
def test_no_write_is_lost_after_the_folder_is_copied(db, tmp_path, visitor):
    put(db, URL + "a", "a")
    shutil.copytree(db.path, tmp_path / "copy")
    visit = f"""import sqlite3, sys
catalog = sqlite3.connect({str(db.path / CATALOG)!r})
catalog.execute("SELECT * FROM state").fetchall(); catalog.close(); sys.exit()"""
    assert run("list", db.path, prelude=visit if visitor == "sqlite" else "").returncode == 0
    put(db, URL + "b", "b")
    add_by_command(db, "c")
    assert indexed(db) == ["a", "b", "c"]
    db.close()
    assert sorted(file.name for file in db.path.iterdir()) == [CATALOG, "segments"]
    assert paragraphs(db) == ["a", "b", "c"]


def test_closing_one_object_leaves_the_others_safe(db):
    put(db, URL + "a", "a")
    with Database(db.path) as other:
        put(other, URL + "b", "b")
        read_every_file(db.path)
    add_by_command(db, "c")
    put(db, URL + "d", "d")
    add_by_command(db, "e")
    db.close()
    assert paragraphs(db) == list("abcde")


@pytest.mark.parametrize("log_is_empty", [True, False])
def test_a_reader_that_lost_its_locks_keeps_its_snapshot(db, tmp_path, log_is_empty):
    db.add(write_site(tmp_path / "old", 50, "old"), base_url=URL)
    if log_is_empty:
        db.close()
    with db._store.snapshot() as snapshot:
        read_every_file(db.path)
        assert run("add", db.path, write_site(tmp_path / "new", 50), "--base-url", URL).stderr
        assert run("compact", db.path, "--drop-history").returncode == 0
        add_by_command(db, "last")
        assert all(b"old" in snapshot.xml(version) for version in range(1, 51))


def test_the_log_stays_short(db, monkeypatch):
    monkeypatch.setattr(connections, "_PAGES_BEFORE_CHECKPOINT", 20)
    for number in range(40):
        put(db, f"{URL}{number}", number)
    assert (db.path / f"{CATALOG}-wal").stat().st_size < 60 * 4096


def test_a_catalog_without_a_log_takes_writes(db):
    put(db, URL + "a", "a")
    db.close()
    with closing(sqlite3.connect(db.path / CATALOG)) as catalog:
        catalog.execute("PRAGMA journal_mode = DELETE")
    put(db, URL + "b", "b")
    assert paragraphs(db) == ["a", "b"]


@pytest.mark.parametrize("database", ["db", "Database(db.path)"])
@pytest.mark.parametrize("end", ["os._exit(0)", "sys.exit()"])
@pytest.mark.parametrize("is_reading", [False, True])
def test_a_forked_child_writes_after_its_parent_closed(db, database, end, is_reading):
    script(
        db,
        f"""
put(db, "a")
begun, forked = threading.Event(), threading.Event()
def read():
    with db._store.snapshot():
        begun.set(), forked.wait()
reader = threading.Thread(target=read)
if {is_reading}:
    reader.start(), begun.wait()
closed, say_closed = os.pipe()
if not (child := os.fork()):
    os.read(closed, 1)
    put({database}, "c")
    {end}
if {is_reading}:
    forked.set(), reader.join()
put(db, "b")
db.close()
os.write(say_closed, b".")
wait(child)
""",
    )
    assert paragraphs(db) == ["a", "b", "c"]


def test_forks_among_busy_threads(db):
    script(
        db,
        """
put(db, "first")
def write():
    for number in range(20):
        put(db, f"thread{number}")
def read():
    while writer.is_alive():
        assert db.query("count(//p)").items
writer, reader = threading.Thread(target=write), threading.Thread(target=read)
put(db, "second"), db.query("count(//p)"), writer.start(), reader.start()
for number in range(8):
    if not (child := os.fork()):
        put(db, f"child{number}")
        os._exit(f"child{number}" not in db.query("//p/string()").items)
    wait(child)
writer.join(), reader.join()
""",
    )
    assert (len(indexed(db)), db.check().problems) == (30, ())


def test_parent_and_child_each_have_their_own_saxon(db):
    script(
        db,
        """
put(db, "a")
ask = lambda: db.query("//p/string()", engine="saxon").items
assert ask() == ["a"]
if not (child := os.fork()):
    put(db, "b")
    assert ask() == ["a", "b"]
    db.close(), sys.exit()
wait(child)
assert ask() == ["a", "b"]
""",
    )


@pytest.mark.parametrize("how", ["deleted", "renamed"])
@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_an_open_object_follows_a_replaced_folder(db, tmp_path, how, engine):
    put(db, URL, "old")
    assert db.query("//p/string()", engine=engine).items == ["old"]
    shutil.rmtree(db.path) if how == "deleted" else db.path.rename(tmp_path / "moved")
    with pytest.raises(StoreError, match="there is no database"):
        db.list()
    add_by_command(db, "new")
    assert db.query("//p/string()", engine=engine).items == ["new"]
    put(db, URL, "more")
    db.close()
    assert paragraphs(db) == ["new", "more"]
    if how == "renamed":
        with Database(tmp_path / "moved") as moved:
            assert paragraphs(moved) == ["old"]


def test_a_reader_follows_a_backup_that_is_copied_over_its_files(db, tmp_path):
    put(db, URL, "a")
    db.backup(tmp_path / "copy")
    put(db, URL, "b")
    db.close()
    assert indexed(db) == ["b"]
    shutil.copytree(tmp_path / "copy", db.path, dirs_exist_ok=True)
    assert indexed(db) == ["a"]


def test_an_open_object_follows_a_changed_link(db, tmp_path):
    put(db, URL, "a")
    db.backup(tmp_path / "copy")
    put(db, URL, "b")
    (link := tmp_path / "link").symlink_to(db.path)
    with Database(link) as linked:
        assert indexed(linked) == ["b"]
        link.unlink()
        link.symlink_to(tmp_path / "copy")
        assert indexed(linked) == ["a"]


def test_closing_a_renamed_database_leaves_its_successor_alone(db, tmp_path):
    put(db, URL, "old")
    with Database(db.path.rename(tmp_path / "moved")) as moved:
        put(moved, URL + "2", "older")
        put(db, URL, "a")
    add_by_command(db, "b")
    put(db, URL + "c", "c")
    db.close()
    assert paragraphs(db) == ["a", "b", "c"]


def test_a_load_stops_when_its_folder_is_replaced(db, tmp_path):
    put(db, URL, "a")
    db.backup(tmp_path / "copy")

    def replace(*_):
        if (tmp_path / "copy").exists():
            shutil.rmtree(db.path)
            (tmp_path / "copy").rename(db.path)

    with pytest.raises(StoreError, match="deleted, renamed or replaced"):
        db.add(write_site(tmp_path / "site", 2), progress=replace)
    assert db.add(tmp_path / "site").added == 2


def test_a_write_into_a_deleted_folder_is_not_acknowledged(db):
    put(db, URL, "a")
    with pytest.raises(StoreError, match="deleted"), db._store.catalog.writing():
        shutil.rmtree(db.path)


def test_backups_are_whole_states_during_writes_and_compaction(db, tmp_path):
    db.add(write_site(tmp_path / "0", 20, mark=0), base_url=URL)
    stop = threading.Event()

    def write():
        mark = 0
        while not stop.is_set():
            db.add(write_site(tmp_path / "site", 20, mark=(mark := mark + 1)), base_url=URL)
            db.compact(drop_history=True)

    with ThreadPoolExecutor() as threads:
        writer = threads.submit(write)
        try:
            copies = [db.backup(tmp_path / "copies" / str(number)) for number in range(10)]
        finally:
            stop.set()
    writer.result()
    for info in copies:
        with Database(info.path) as copy:
            report = copy.check()
            assert (info.pages, report.problems, report.rebuilt) == (20, (), ())
            assert len({text.split()[0] for text in indexed(copy)}) == 1


def test_the_backup_command(db, tmp_path):
    put(db, URL, "a")
    (db.path / CATALOG).chmod(0o600)
    segment_files(db)[0].unlink()
    copy = tmp_path / "copy"
    kill = "import os; os.fsync = lambda file: os.kill(os.getpid(), 9)"
    assert run("backup", db.path, copy, prelude=kill).returncode < 0
    assert "there is no database" in run("list", copy).stderr
    assert "1 page and 1 version copied" in run("backup", db.path, copy).stderr
    assert (copy / CATALOG).stat().st_mode & 0o777 == 0o600
    with Database(copy) as opened:
        assert indexed(opened) == ["a"]


def test_a_backup_overwrites_nothing(db, tmp_path):
    put(db, URL, "a")
    for target in (tmp_path, tmp_path / "put.html", db.path, db.path / "inner"):
        with pytest.raises(OutputError, match=r"not an empty folder|part of a database"):
            db.backup(target)
    assert paragraphs(db) == ["a"]


def test_an_old_sqlite_is_named(db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35"):
        put(db, URL, "a")


def test_a_full_sync_is_used_where_the_system_has_one(db, monkeypatch):
    put(db, URL, "a")
    with db._store.snapshot() as snapshot:
        assert snapshot.select("PRAGMA fullfsync") == [(1,)]
    commands = []
    monkeypatch.setattr(disk.fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(disk.fcntl, "fcntl", lambda _, command: commands.append(command))
    disk.sync(db.path)
    monkeypatch.undo()
    assert commands == [51]
