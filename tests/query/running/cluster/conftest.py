from contextlib import closing
from random import Random

import pytest

from benchmarks.cluster.loopback import Loopback
from pagebase import Database
from pagebase.query.engines.columns.operators import parts
from pagebase.query.running import fallback
from tests.query.engines.columns import sites
from tests.query.running.cluster.rig import WATCHED, WITHOUT_PAGEBASE


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with closing(Loopback(tmp_path_factory.mktemp("cluster"), prelude=WITHOUT_PAGEBASE)) as started:
        yield started


@pytest.fixture
def cluster(shared_cluster):
    """Two workers of one thread each, which must never touch a catalog."""
    alive = sum(process.poll() is None for process in shared_cluster.processes[1:])
    shared_cluster.add_workers(2 - alive, WATCHED)
    yield shared_cluster
    assert not (shared_cluster.folder / "touched-catalog").exists()


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "ROWS_PER_PART", 150)
    monkeypatch.setattr(fallback, "ROWS_PER_RUN", 400)


@pytest.fixture
def site(tmp_path, small_parts):
    """Random pages in several segments."""
    with Database(tmp_path / "site.pb") as database:
        sites.fill(database, Random(1), 25)
        yield database
