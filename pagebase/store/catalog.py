"""The SQLite file that is the truth: creating it, and transactions on it.

Writers queue on a lock of the database's folder rather than in SQLite, whose waiting gives up
after a while and cannot be interrupted. Readers take no part in that queue.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from pagebase.errors import StoreError
from pagebase.store import disk, schema

CATALOG = "pagebase.sqlite"
SEGMENTS = "segments"
_DRAFT = "pagebase.draft"
_NO_ROOM_FOR_LOG = ("SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_SHMOPEN", "SQLITE_CANTOPEN")
_BUSY_SECONDS = 60
_STEPS_BETWEEN_SIGNAL_CHECKS = 100_000


def is_database(folder: Path) -> bool:
    return os.path.isfile(folder / CATALOG)  # noqa: PTH113 (Path.is_file raises on odd names)


def is_reserved(path: Path) -> bool:
    """Whether a path names a part of some database, which nothing else may write."""
    path = Path(os.path.realpath(path))
    return any(
        (each.name.startswith(CATALOG) or each.name == SEGMENTS) and is_database(each.parent)
        for each in (path, *path.parents)
    )


class Catalog:
    """Hands out connections, one per transaction, so threads can share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._idle: list[sqlite3.Connection] = []

    def create(self) -> None:
        """Makes the database unless it exists. It appears whole or not at all."""
        if is_database(self.folder):
            return
        with disk.store_errors(self.folder):
            if self.folder.exists() and not self.folder.is_dir():
                raise StoreError(f"{self.folder} is a file, and a database is a folder")
            self.folder.mkdir(parents=True, exist_ok=True)
            with disk.locked(self.folder):
                if not is_database(self.folder):
                    self._write_empty_catalog()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A transaction that sees the catalog as it is at the first statement."""
        with ExitStack() as stack:
            with disk.store_errors(self.folder):
                self.require()
                connection = self._reading_connection(stack)
                connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is durable once the block ends without an error."""
        with self._exclusive() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("UPDATE state SET generation = generation + 1")
            connection.execute("COMMIT")

    def vacuum(self) -> None:
        """Returns free space to the system, and leaves no trace of erased rows."""
        with self._exclusive() as connection:
            connection.execute("VACUUM")
            # A reader keeps the log in use; it is then emptied when the last one leaves.
            connection.execute("PRAGMA busy_timeout = 0")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def require(self) -> None:
        if not is_database(self.folder):
            raise StoreError(
                f"there is no database at {self.folder}: check the path, "
                "or make one with `pagebase add DB SOURCE...`"
            )

    def require_writable(self) -> None:
        self.require()
        if not self._is_writable():
            raise StoreError(f"{self.folder} is read-only: change its permissions, or use a copy")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _reading_connection(self, stack: ExitStack) -> sqlite3.Connection:
        if self._is_writable():
            try:
                return stack.enter_context(self._connection())
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname not in _NO_ROOM_FOR_LOG:
                    raise
        return stack.enter_context(self._read_only_connection())

    def _is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(self.folder / CATALOG, os.W_OK)

    def _write_empty_catalog(self) -> None:
        entries = list(self.folder.iterdir())
        if not all(entry.name.startswith(_DRAFT) for entry in entries):
            raise StoreError(
                f"{self.folder} is not a database and is not empty: name a new or an empty folder"
            )
        for abandoned in entries:
            abandoned.unlink()
        with closing(sqlite3.connect(self.folder / _DRAFT, isolation_level=None)) as connection:
            connection.execute("PRAGMA page_size = 4096")
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            schema.migrate(connection)
            connection.execute("PRAGMA journal_mode = WAL")
        (self.folder / _DRAFT).rename(self.folder / CATALOG)
        disk.sync(self.folder)
        disk.sync(self.folder.parent)

    @contextmanager
    def _exclusive(self) -> Iterator[sqlite3.Connection]:
        self.require_writable()
        with (
            disk.store_errors(self.folder),
            self._connection() as connection,
            disk.locked(self.folder),
        ):
            try:
                # A newer release may have upgraded the catalog since this connection was made.
                schema.is_outdated(connection, self.folder)
                yield connection
            finally:
                connection.rollback()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect_and_upgrade()
        try:
            yield connection
        finally:
            connection.rollback()
            self._idle.append(connection)

    def _connect_and_upgrade(self) -> sqlite3.Connection:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(self._connect("mode=rw")))
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA foreign_keys = ON")
            if schema.is_outdated(connection, self.folder):
                with disk.locked(self.folder):
                    schema.migrate(connection)
            on_failure.pop_all()
        return connection

    @contextmanager
    def _read_only_connection(self) -> Iterator[sqlite3.Connection]:
        """SQLite reads without its log files, which we cannot make, only if nothing changes.

        So this reader, unlike the others, keeps writers waiting.
        """
        with disk.locked(self.folder, shared=True):
            has_log = False
            with suppress(FileNotFoundError):
                has_log = (self.folder / f"{CATALOG}-wal").stat().st_size > 0
            with closing(self._connect("mode=ro" if has_log else "immutable=1")) as connection:
                if schema.is_outdated(connection, self.folder):
                    raise StoreError(
                        f"{self.folder} has an older format and is read-only: "
                        "open it once with permission to write, which upgrades it"
                    )
                yield connection

    def _connect(self, options: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{(self.folder / CATALOG).as_uri()}?{options}",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        # Calling any Python code lets Ctrl-C stop a long statement.
        connection.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNAL_CHECKS)
        return connection
