"""Clusters that cannot do the work say why, and one behind TLS can."""

import shutil
import signal
import socket
from contextlib import closing

import pytest

import pagebase.cluster
from benchmarks.cluster.loopback import Loopback
from pagebase import Database
from pagebase.errors import ClusterError, UsageError
from tests.loading import put, run, start, wait_until
from tests.query.running.cluster.rig import WATCHED, WITHOUT_PAGEBASE

QUERY = "collection()//p/string()"


@pytest.fixture
def page(db):
    put(db, "https://a.test/", "one")
    return db.path.parent / "put.html"


@pytest.fixture
def bare(tmp_path):
    """A scheduler of the test's own, with no workers yet."""
    (tmp_path / "dask").mkdir()
    with closing(Loopback(tmp_path / "dask")) as started:
        yield started


def refuses(db, page, address, cause):
    with pytest.raises(ClusterError, match=cause):
        db.query(QUERY, cluster=address)
    with pytest.raises(ClusterError, match=cause):
        db.add(page, cluster=address)
    assert db.query(QUERY).items == ["one"]


def test_no_scheduler(db, page, monkeypatch):
    monkeypatch.setattr(pagebase.cluster, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        port = ours.getsockname()[1]
        for address in (f"127.0.0.1:{port}", f"http://127.0.0.1:{port}", "tcp://127.0.0.1:x"):
            refuses(db, page, address, "no Dask scheduler answers")
        ours.listen()
        refuses(db, page, f"127.0.0.1:{port}", "no Dask scheduler answers")
    with pytest.raises(UsageError, match="scheduler's address"):
        db.query(QUERY, cluster=" ")


def test_no_workers_and_workers_without_pagebase(bare, db, page):
    refuses(db, page, bare.address, "has no workers")
    bare.add_workers(1, WITHOUT_PAGEBASE)
    refuses(db, page, bare.address, "cannot run pagebase.*pip install")


def test_another_version(cluster, db, page, monkeypatch):
    monkeypatch.setattr(pagebase.cluster, "_VERSION", "0.0.1")
    refuses(db, page, cluster.address, "has pagebase .* this is 0.0.1")


def test_workers_that_see_no_folder_or_another(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (page := tmp_path / "page.html").write_text("<p>one</p>")
    # This path leads elsewhere in each process.
    with Database("/proc/self/cwd/mine.pb") as db:
        db.add(page, url="https://a.test/")
        refuses(db, page, cluster.address, "No such file.*same path")
        with Database(cluster.folder / "mine.pb") as other:
            other.add(page)
        refuses(db, page, cluster.address, "another folder at that path")
        shutil.copytree(db.path, cluster.folder / "mine.pb", dirs_exist_ok=True)
        with pytest.raises(ClusterError, match="another folder"):
            db.add(page, cluster=cluster.address)


def test_the_death_of_the_last_worker_and_of_the_scheduler(bare, db, page, monkeypatch):
    monkeypatch.setattr(pagebase.cluster, "_SECONDS_BETWEEN_COUNTS", 0.05)
    monkeypatch.setattr(pagebase.cluster, "_SECONDS_WITHOUT_WORKERS", 0.1)
    held = bare.folder / "held"
    bare.add_workers(1, WATCHED)
    (bare.folder / "die").touch()
    with pytest.raises(ClusterError, match="has no workers"):
        db.query(QUERY, cluster=bare.address)

    bare.add_workers(1, WATCHED)
    (bare.folder / "hold").touch()
    with start("add", db.path, page, "--cluster", bare.address) as add:
        wait_until(held.exists)
        bare.scheduler.kill()
        message = add.communicate(timeout=60)[1].decode()
    assert add.returncode == 1
    assert "stopped answering" in message and len(message.splitlines()) == 1, message


def test_a_scheduler_that_hangs(cluster, db, page, monkeypatch):
    monkeypatch.setattr(pagebase.cluster, "_SECONDS_BETWEEN_COUNTS", 0.05)
    with closing(pagebase.cluster.Cluster(cluster.address)) as connected:
        monkeypatch.setattr(pagebase.cluster, "_SECONDS_OF_SILENCE", 0.3)
        cluster.scheduler.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(ClusterError, match="stopped answering"):
                list(connected.in_order(lambda n: pagebase.cluster.Task(abs, n), [1]))
        finally:
            cluster.scheduler.send_signal(signal.SIGCONT)


def test_tls_is_configured_as_dask_does_it(db, page, tmp_path, monkeypatch):
    from distributed import Security

    made = Security.temporary()
    (tmp_path / "cert.pem").write_text(made.tls_ca_file)
    (tmp_path / "key.pem").write_text(made.tls_client_key)
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": str(tmp_path / "cert.pem")}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        for file in ("cert", "key"):
            settings[f"TLS__{role}__{file.upper()}"] = str(tmp_path / f"{file}.pem")
    environment = {f"DASK_DISTRIBUTED__COMM__{name}": value for name, value in settings.items()}
    with closing(Loopback(tmp_path, protocol="tls", environment=environment)) as secure:
        secure.add_workers(1)
        with pytest.raises(ClusterError, match="TLS"):
            db.query(QUERY, cluster=secure.address)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        assert run("query", db.path, QUERY, "--cluster", secure.address).stdout == b"one\n"
