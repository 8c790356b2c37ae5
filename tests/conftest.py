import tarfile
from pathlib import Path

import pytest

from tests.requirements import absent
from tests.sites import serving

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data_set(tmp_path_factory):
    """Unpacks a public data set by name, and returns its folder."""
    root = tmp_path_factory.mktemp("data")

    def unpack(name):
        archive = SHARED_DATA / f"{name}.tar.xz"
        if not archive.exists():
            absent(f"the data set {name} is not in ../shared/data")
        if not (root / name).exists():
            with tarfile.open(archive) as tar:
                tar.extractall(root, filter="data")
        return root / name

    return unpack


@pytest.fixture
def db(tmp_path):
    """A database that is not yet on disk."""
    from pagebase import Database

    with Database(tmp_path / "test.pb") as database:
        yield database


@pytest.fixture
def site():
    with serving() as server:
        yield server


@pytest.fixture
def other():
    with serving("127.0.0.2") as server:
        yield server


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and the workers must agree on each test's name."""
    return argname if isinstance(val, bytes) and val.startswith((b"\x1f\x8b", b"PK")) else None
