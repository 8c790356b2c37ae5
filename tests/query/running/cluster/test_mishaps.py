"""Deaths, damage and cancellation in the middle of the work."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from pagebase import Database
from pagebase.errors import QueryTimeoutError
from pagebase.ingest import loader
from tests.loading import (
    SMALL_BATCHES,
    indexed,
    paragraphs,
    put,
    run,
    segment_files,
    start,
    wait_until,
    write_site,
)
from tests.query.running.cluster.rig import living_workers, same_on

FOR_EVER = "collection() ! fold-left(1 to 2000000000, name(*), function($a, $b) { string($b) })"
SLOW_ON_COLUMNS = (
    "declare function local:f($p) { sum((1 to 9000000) ! (. mod (count($p/*) + 6))) };"
    f"collection() ! ({', '.join(['local:f(.)'] * 400)})"
)
INTERRUPTIBLE = "import signal; signal.signal(2, signal.default_int_handler)"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(loader, "_share_out", lambda *sizes: (2, 20_000))


@contextmanager
def holding(cluster):
    """Gives a wait for the first task that is held."""
    (cluster.folder / "held").unlink(missing_ok=True)
    (cluster.folder / "hold").touch()
    try:
        yield lambda: wait_until((cluster.folder / "held").exists)
    finally:
        (cluster.folder / "hold").unlink()


def busy_threads(cluster):
    from distributed import Client

    with Client(cluster.address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def has_only_listed_files(db):
    listed = sorted(entry.name for entry in db._store.segment_entries())
    return [file.name for file in segment_files(db)] == listed


def test_a_load_is_the_local_one(cluster, db, tmp_path, small_batches):
    pages = write_site(tmp_path / "pages", 100)
    (pages / "bad.xml").write_text("<?xml version='1.0'?><a><b></a>")
    with Database(tmp_path / "local.pb") as local:
        for _ in range(2):
            assert db.add(pages, cluster=cluster.address) == local.add(pages)
            assert indexed(db) == indexed(local) == paragraphs(db)
            write_site(pages, 30, "changed")


def test_workers_need_not_see_the_files_that_are_added(cluster, db, tmp_path, monkeypatch):
    monkeypatch.chdir(write_site(tmp_path / "pages", 3))
    monkeypatch.setattr("pathlib.Path.resolve", lambda path: path)
    assert db.add("/proc/self/cwd", cluster=cluster.address).added == 3


def test_a_worker_killed_during_a_load(cluster, db, tmp_path, small_batches):
    def kill_one(done, total):
        if done and not killed:
            killed.append(done)
            (cluster.folder / "die").touch()

    killed = []
    pages = write_site(tmp_path / "pages", 300)
    assert db.add(pages, cluster=cluster.address, progress=kill_one).added == 300
    wait_until(lambda: living_workers(cluster) == 1)
    assert has_only_listed_files(db)
    assert indexed(db) == paragraphs(db) == [f"page {number}" for number in range(300)]


def test_a_worker_killed_during_a_query(cluster, site):
    (cluster.folder / "die").touch()
    same_on(cluster, site, "collection()//* ! (pb:url(.), .)")
    wait_until(lambda: living_workers(cluster) == 1)


@pytest.mark.parametrize("harm", ["delete", "truncate", "flip"])
def test_a_damaged_segment_is_rebuilt(cluster, db, harm):
    put(db, "https://a.test/", "needle")
    assert db.query("count(collection())").items == [1]  # The client now has the file mapped.
    [file] = segment_files(db)
    sound = file.read_bytes()
    file.unlink()
    if harm != "delete":
        file.write_bytes(sound[:100] if harm == "truncate" else sound.replace(b"needle", b"noodle"))
    assert db.query("collection()//p/string()", cluster=cluster.address).items == ["needle"]
    assert file not in segment_files(db)


def test_no_segment_is_deleted_while_a_worker_needs_it(cluster, db):
    for number in range(3):
        put(db, f"https://a.test/{number}", number)
    before = segment_files(db)
    with ThreadPoolExecutor() as threads:
        with holding(cluster) as until_held:
            answer = threads.submit(db.query, "collection()//p/string()", cluster=cluster.address)
            until_held()
            assert run("compact", db.path).returncode == 0
            assert set(segment_files(db)) > set(before)
        assert answer.result().items == ["0", "1", "2"]
    db.check()
    assert len(segment_files(db)) == 1


def test_a_timeout_frees_the_workers(cluster, site):
    with pytest.raises(QueryTimeoutError, match="time limit"):
        site.query(FOR_EVER, cluster=cluster.address, timeout=1)
    wait_until(lambda: not busy_threads(cluster))


def test_cancelling_stops_the_column_engine_on_the_workers(cluster, site):
    with ThreadPoolExecutor() as threads:
        options = {"cluster": cluster.address, "engine": "columns", "cancel": Event()}
        answer = threads.submit(site.query, SLOW_ON_COLUMNS, **options)
        wait_until(lambda: busy_threads(cluster))
        options["cancel"].set()
        assert "cancelled" in str(answer.exception())
    wait_until(lambda: not busy_threads(cluster))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_end_of_the_client_frees_the_workers(cluster, site, ending):
    with start(
        "query", site.path, FOR_EVER, "--cluster", cluster.address, prelude=INTERRUPTIBLE
    ) as command:
        wait_until(lambda: busy_threads(cluster))
        command.send_signal(ending)
        assert command.communicate(timeout=60)[1] == b""
    wait_until(lambda: not busy_threads(cluster))


def test_an_interrupted_load_leaves_no_file_and_resumes(cluster, db, tmp_path):
    pages = write_site(tmp_path / "pages", 100)
    arguments = ("add", db.path, pages, "--cluster", cluster.address)
    with (
        holding(cluster) as until_held,
        start(*arguments, prelude=SMALL_BATCHES + INTERRUPTIBLE) as command,
    ):
        until_held()
        command.send_signal(signal.SIGINT)
        assert command.communicate(timeout=60)[1] == b""
    wait_until(lambda: not busy_threads(cluster))
    assert segment_files(db) == []
    assert run(*arguments).stderr == "100 pages added\n"
