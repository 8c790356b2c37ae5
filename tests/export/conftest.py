from contextlib import ExitStack

import pytest
from sqlalchemy import URL

from benchmarks.exports import servers
from tests.export.targets import Target
from tests.requirements import absent


@pytest.fixture(scope="session")
def server():
    """Gives the URL of a database on a server, which starts when it is first asked for."""
    databases = {}
    with ExitStack() as stack:

        def database(kind):
            if kind not in databases:
                try:
                    url = stack.enter_context(getattr(servers, kind)(durable=False))
                except servers.MissingServerError as error:
                    absent(str(error))
                databases[kind] = servers.new_database(url)
            return databases[kind]

        yield database


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def target(request, server, tmp_path):
    """An empty database of each kind."""
    kind = request.param
    file = URL.create("sqlite", database=str(tmp_path / "rows.db"))
    target = Target(kind, file if kind == "sqlite" else server(kind))
    target.clear()
    yield target
    target.engine.dispose()
