"""Runs made of given rows, and databases as another program sees them."""

from atexit import register
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import create_engine, inspect

from pagebase import Result
from pagebase.export import export_run
from pagebase.rows.formats.options import Origin
from pagebase.store.catalog.runs import RunRecord
from pagebase.store.store import Store
from pagebase.views.checks.profiles import Counts, Profile
from pagebase.views.runs.run import Provenance

NOON = datetime(2024, 3, 5, 12, 0, 0, 250, UTC)


@cache
def _store():
    folder = TemporaryDirectory()
    register(folder.cleanup)
    store = Store(Path(folder.name))
    store.catalog.create()
    return store


class GivenRun(Result):
    """It is accepted, so it is not checked against what its target holds."""

    status, warnings, is_unproven, number, previous = "accepted", (), False, 1, None

    def __init__(self, rows, key=(), time=NOON, view="rows"):
        super().__init__(list(rows))
        self._origin = Origin(view, time, key)
        self.time = time

    @property
    def provenance(self):
        record = RunRecord(self._origin.view, "{}", None, 1, 0, 0, self.status, len(self), "[]")
        return Provenance(_store(), record, Profile(Counts(), None, None))

    def origin(self):
        return self._origin


def plain(url):
    """The URL as a user types it, with no driver."""
    return url.set(drivername=url.get_backend_name()).render_as_string(hide_password=False)


class Target:
    def __init__(self, kind, url):
        self.kind = kind
        self.url = url
        unprepared = {"prepare_threshold": None} if kind == "postgresql" else {}
        self.engine = create_engine(url, isolation_level="AUTOCOMMIT", connect_args=unprepared)

    def export(self, rows, key=(), *, time=NOON, view="rows", via=None, **how):
        return export_run(GivenRun(rows, key, time, view), plain(via or self.url), **how)

    def run(self, *statements):
        """Gives the last statement's rows, as dicts. Names are quoted with double quotes."""
        with self.engine.connect().execution_options(no_parameters=True) as connection:
            if self.kind == "mariadb":
                connection.exec_driver_sql("SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'")
            for statement in statements:
                result = connection.exec_driver_sql(statement)
            return [dict(row) for row in result.mappings()] if result.returns_rows else None

    def rows(self, table="rows"):
        return self.run('SELECT * FROM "{}"'.format(table.replace('"', '""')))

    def tuples(self, table="rows"):
        return sorted((tuple(row.values()) for row in self.rows(table)), key=repr)

    def tables(self):
        return sorted(inspect(self.engine).get_table_names())

    def clear(self):
        name = self.url.database
        if self.kind == "postgresql":
            self.run("DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
        elif self.kind == "mariadb":
            self.run(f"DROP DATABASE {name}", f"CREATE DATABASE {name}", f"USE {name}")
        else:
            for table in self.tables():
                self.run(f'DROP TABLE "{table}"')
