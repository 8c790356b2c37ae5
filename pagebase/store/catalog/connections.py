"""This process's connections to catalogs, kept open between transactions.

A connection is used again only by the process that made it, and only while its path leads to the
same files. SQLite shares state among a process's connections to one file, so the list is global.
"""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from pagebase import forks
from pagebase.errors import StoreError
from pagebase.store.catalog import schema
from pagebase.store.catalog.log_guard import LogGuard, file_id

Select: TypeAlias = Callable[..., list[Any]]
"""Rows for a statement and its named parameters: `Snapshot.select`, or `selecting(connection)`."""

_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_BUSY_SECONDS = 60
_STEPS_BETWEEN_SIGNAL_CHECKS = 100_000
_PAGES_BEFORE_CHECKPOINT = 1000  # As SQLite's own.


def selecting(connection: sqlite3.Connection) -> Select:
    return lambda statement, **parameters: connection.execute(statement, parameters).fetchall()


def connect(file: Path, options: str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"pagebase needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}: use a newer one, from python.org, uv or conda-forge"
        )
    connection = sqlite3.connect(
        f"{file.absolute().as_uri()}?{options}",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    # Calling any Python code lets Ctrl-C stop a long statement.
    connection.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNAL_CHECKS)
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the disk's cache.
    return connection


@dataclass(eq=False)
class Connection:
    sqlite: sqlite3.Connection
    file: Path
    guard: LogGuard
    owner: object
    catalog_changed: int
    is_idle: bool = False
    is_inherited: bool = False

    def is_current(self) -> bool:
        # The guard may have been reached by another path, and a link may have been changed.
        is_same_file = file_id(self.file) == self.guard.catalog_id
        return is_same_file and not self.is_inherited and self.guard.is_current()

    def is_reusable(self) -> bool:
        """SQLite would trust the pages that it cached, even if a copy had overwritten the file."""
        return self.is_current() and self.catalog_changed == self.guard.catalog_changed()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with forks.lock:
            self.guard.begin_reading()
        try:
            with forks.lock:
                self.sqlite.execute("BEGIN")
            yield self.sqlite
        finally:
            if not self.is_inherited:
                with forks.lock:
                    self.guard.end_reading()
                    self.sqlite.rollback()

    def checkpoint(self, *, empty_log: bool = False) -> None:
        """Copies a long log into the catalog. The caller holds the writers' lock.

        SQLite would do so by itself, under the feet of a reader that has lost its locks. A reader
        that starts after the test below sees all that is copied.
        """
        if not empty_log and self.guard.pages_in_log() < _PAGES_BEFORE_CHECKPOINT:
            return
        with forks.lock:
            if self.guard.has_readers():
                return
        self.sqlite.execute("PRAGMA busy_timeout = 0")
        try:
            self.sqlite.execute(f"PRAGMA wal_checkpoint({'TRUNCATE' if empty_log else 'PASSIVE'})")
        finally:
            self.sqlite.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
        self.catalog_changed = self.guard.catalog_changed()


_open: list[Connection] = []


class Pool:
    """The connections of one `Catalog`."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._owner = owner = object()
        weakref.finalize(self, _close_idle, lambda each: each.owner is owner)

    @contextmanager
    def connection(self, prepare: Callable[[sqlite3.Connection], None]) -> Iterator[Connection]:
        """`prepare` is called once for each new connection."""
        with forks.lock:
            idle = self._take_idle()
            connection = idle or self._connect()
        is_prepared = idle is not None
        try:
            if not is_prepared:
                with forks.delayed:
                    prepare(connection.sqlite)
                is_prepared = True
            yield connection
        finally:
            with forks.lock:
                if is_prepared:
                    connection.is_idle = True
                else:
                    _close(connection)

    def close(self) -> None:
        _close_idle(lambda each: each.owner is self._owner)

    def _take_idle(self) -> Connection | None:
        for each in _open.copy():
            if each.owner is self._owner and each.is_idle and each.is_reusable():
                each.is_idle = False
                return each
        return None

    def _connect(self) -> Connection:
        # SQLite would give the new connection the log, and the paths, of an outdated one.
        _close_idle(lambda each: not each.is_reusable())
        wanted = file_id(self._file)
        sibling = next((each for each in _open.copy() if each.guard.catalog_id == wanted), None)
        if sibling is None or sibling not in _open:
            return self._connect_first()
        was_idle, sibling.is_idle = sibling.is_idle, False  # Or a finalizer could close its guard.
        try:
            connection = self._register(connect(self._file, "mode=rw"), sibling.guard)
        finally:
            sibling.is_idle = was_idle
        if not connection.is_current():
            _close(connection)
            raise moved(self._file.parent)
        return connection

    def _connect_first(self) -> Connection:
        guard = LogGuard(os.path.realpath(self._file))
        with ExitStack() as on_failure:
            try:
                with guard.opening():
                    sqlite = connect(self._file, "mode=rw")
                    on_failure.callback(sqlite.close)
                    schema.is_outdated(sqlite, self._file.parent)
                    # A copy that VACUUM INTO made comes without a log.
                    sqlite.execute("PRAGMA journal_mode = WAL")
                    schema.format_version(sqlite)
            except BaseException:
                with guard.closing():
                    on_failure.close()
                raise
            on_failure.pop_all()
        return self._register(sqlite, guard)

    def _register(self, sqlite: sqlite3.Connection, guard: LogGuard) -> Connection:
        connection = Connection(sqlite, self._file, guard, self._owner, guard.catalog_changed())
        _open.append(connection)
        return connection


def moved(folder: Path) -> StoreError:
    return StoreError(
        f"{folder} was deleted, renamed or replaced while it was in use: run the command again"
    )


def _close(connection: Connection) -> None:
    _open.remove(connection)
    if any(each.guard is connection.guard for each in _open.copy()):
        connection.sqlite.close()
    else:
        with connection.guard.closing():
            connection.sqlite.close()


def _close_idle(is_chosen: Callable[[Connection], bool]) -> None:
    with forks.lock:
        for each in _open.copy():
            if each.is_idle and each in _open and is_chosen(each):
                _close(each)


def _before_fork() -> None:
    """What stays open is in use by another thread."""
    _close_idle(lambda _: True)
    for each in _open:
        each.guard.is_shared_by_fork = True


def _in_child() -> None:
    """The parent's connections must be neither used nor closed here, even at exit."""
    while _open:
        import ctypes

        inherited = _open.pop()
        inherited.is_inherited = True
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited.sqlite))


forks.before_fork.append(_before_fork)
os.register_at_fork(after_in_child=_in_child)
