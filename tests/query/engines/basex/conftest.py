"""A real server on loopback. BASEX_JAR names another than Debian's."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.basex import DEBIAN_JAR, serving
from pagebase import Database
from pagebase.query.engines.basex.address import PASSWORD_VARIABLE
from pagebase.query.engines.basex.client import BaseXClient
from tests.manual import ROOT
from tests.requirements import absent

JAR = Path(os.environ.get("BASEX_JAR", DEBIAN_JAR))


@pytest.fixture(scope="session")
def start_server():
    if not (JAR.exists() and shutil.which("java")):
        absent("apt-get install basex")

    @contextmanager
    def start(home, port=0):
        with serving(home, JAR, port) as (address, process), pytest.MonkeyPatch.context() as patch:
            patch.setenv(PASSWORD_VARIABLE, address.password)
            yield address, process

    return start


@pytest.fixture(scope="session")
def address(start_server, tmp_path_factory):
    with start_server(tmp_path_factory.mktemp("basex")) as (address, _):
        yield address


@pytest.fixture
def server(address):
    """A connection for what other users of the server do."""
    with BaseXClient(address) as session:
        yield session


@pytest.fixture(scope="session")
def site(address, tmp_path_factory):
    """The example site, mirrored. No test changes its pages."""
    with Database(tmp_path_factory.mktemp("site") / "site.pb") as database:
        database.add(ROOT / "examples/university", base_url="https://university.example/")
        database.sync(str(address))
        yield database


@pytest.fixture
def put(tmp_path):
    """Stores pages, given by name, in order."""

    def store(database, collection="pages", **pages):
        for name, content in pages.items():
            (file := tmp_path / "page.xml").write_text(content, "utf-8")
            assert not database.add(file, url=f"http://a.test/{name}", collection=collection).failed

    return store
