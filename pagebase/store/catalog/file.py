"""The SQLite file that is the truth: creating it, and transactions on it.

Writers queue on a lock of the database's folder rather than in SQLite, whose waiting gives up
after a while and cannot be interrupted. Readers take no part in that queue.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from pagebase import forks
from pagebase.errors import StoreError
from pagebase.store import disk
from pagebase.store.catalog import schema
from pagebase.store.catalog.connections import Connection, Pool, connect, moved
from pagebase.store.catalog.log_guard import FileId

CATALOG = "pagebase.sqlite"
SEGMENTS = "segments"
SEARCH = "search"
DRAFT = "pagebase.draft"
_NO_ROOM_FOR_LOG = ("SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_SHMOPEN", "SQLITE_CANTOPEN")


def is_database(folder: Path) -> bool:
    return os.path.isfile(folder / CATALOG)  # noqa: PTH113 (Path.is_file raises on odd names)


def is_reserved(path: Path) -> bool:
    """Whether a path names a part of some database, which nothing else may write."""
    path = Path(os.path.realpath(path))
    return any(
        (each.name.startswith(CATALOG) or each.name in (SEGMENTS, SEARCH))
        and is_database(each.parent)
        for each in (path, *path.parents)
    )


class Catalog:
    """Hands out connections, one per transaction, so threads can share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pool = Pool(folder / CATALOG)
        self._pinned: list[FileId | None] = []

    def create(self) -> None:
        """Makes the database unless it exists. It appears whole or not at all."""
        if is_database(self.folder):
            return
        with disk.store_errors(self.folder):
            if self.folder.exists() and not self.folder.is_dir():
                raise StoreError(f"{self.folder} is a file, and a database is a folder")
            self.folder.mkdir(parents=True, exist_ok=True)
            with disk.locked(self.folder), forks.delayed:
                if not is_database(self.folder):
                    self._write_empty_catalog()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A transaction that sees the catalog as it is at the first statement."""
        with ExitStack() as stack:
            with disk.store_errors(self.folder):
                self.require()
                connection = self._reading_connection(stack)
            yield connection

    @contextmanager
    def querying(self) -> Iterator[sqlite3.Connection]:
        """Like `reading`, for a block that only runs statements: their errors are explained."""
        with self.reading() as connection, disk.store_errors(self.folder), forks.delayed:
            yield connection

    def select(self, statement: str, **parameters: object) -> list[Any]:
        with self.querying() as connection:
            return connection.execute(statement, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is durable once the block ends without an error."""
        with self._exclusive() as connection:
            sqlite = connection.sqlite
            sqlite.execute("BEGIN IMMEDIATE")
            yield sqlite
            # Not a count, which another database at this path could reach too.
            sqlite.execute("UPDATE state SET generation = random()")
            self._require_in_place(connection)
            sqlite.execute("COMMIT")
            self._require_in_place(connection)
            with suppress(sqlite3.OperationalError):  # Without room, the log keeps the commit.
                connection.checkpoint()

    def is_being_written(self) -> bool:
        """Whether `writing` would have to wait just now."""
        self.require_writable()
        with disk.store_errors(self.folder):
            with suppress(BlockingIOError), disk.locked(self.folder, wait=False):
                return False
            return True

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """For work of several transactions: writes fail if another database takes this path."""
        with ExitStack() as stack:
            with disk.store_errors(self.folder):
                # While it is open, no other file can take its id.
                connection = stack.enter_context(self._pool.connection(self._prepare))
            self._pinned.append(connection.guard.catalog_id)
            stack.callback(self._pinned.remove, connection.guard.catalog_id)
            yield

    def vacuum(self) -> None:
        """Returns free space to the system, and leaves no trace of erased rows."""
        with self._exclusive() as connection:
            connection.sqlite.execute("VACUUM")
            # A reader keeps the log in use; it is then emptied when the last one leaves.
            connection.checkpoint(empty_log=True)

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
        self._pool.close()

    def _reading_connection(self, stack: ExitStack) -> sqlite3.Connection:
        if self._is_writable():
            try:
                connection = stack.enter_context(self._pool.connection(self._prepare))
                return stack.enter_context(connection.reading())
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname not in _NO_ROOM_FOR_LOG:
                    raise
        return stack.enter_context(self._read_only_connection())

    def _is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(self.folder / CATALOG, os.W_OK)

    def _write_empty_catalog(self) -> None:
        entries = list(self.folder.iterdir())
        if not all(entry.name.startswith(DRAFT) for entry in entries):
            raise StoreError(
                f"{self.folder} is not a database and is not empty: name a new or an empty folder"
            )
        for abandoned in entries:
            abandoned.unlink()
        with closing(connect(self.folder / DRAFT, "mode=rwc")) as connection:
            # A frame wastes part of its last page, and most frames are a few kilobytes.
            connection.execute("PRAGMA page_size = 2048")
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            schema.migrate(connection)
            connection.execute("PRAGMA journal_mode = WAL")
        (self.folder / DRAFT).rename(self.folder / CATALOG)
        disk.sync(self.folder)
        disk.sync(self.folder.parent)

    @contextmanager
    def _exclusive(self) -> Iterator[Connection]:
        self.require_writable()
        with (
            disk.store_errors(self.folder),
            self._pool.connection(self._prepare) as connection,
            disk.locked(self.folder),
            forks.delayed,
        ):
            self._require_in_place(connection)
            try:
                # A newer release may have upgraded the catalog since this connection was made.
                schema.is_outdated(connection.sqlite, self.folder)
                yield connection
            finally:
                if not connection.is_inherited:
                    connection.sqlite.rollback()

    def _require_in_place(self, connection: Connection) -> None:
        if not connection.is_current() or set(self._pinned) - {connection.guard.catalog_id}:
            raise moved(self.folder)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 0")  # See Connection.checkpoint.
        if schema.is_outdated(connection, self.folder):
            with disk.locked(self.folder):
                schema.migrate(connection)

    @contextmanager
    def _read_only_connection(self) -> Iterator[sqlite3.Connection]:
        """SQLite reads without its log files, which we cannot make, only if nothing changes.

        So this reader, unlike the others, keeps writers waiting.
        """
        with disk.locked(self.folder, shared=True):
            has_log = False
            with suppress(FileNotFoundError):
                has_log = (self.folder / f"{CATALOG}-wal").stat().st_size > 0
            options = "mode=ro" if has_log else "immutable=1"
            with closing(connect(self.folder / CATALOG, options)) as connection:
                if schema.is_outdated(connection, self.folder):
                    raise StoreError(
                        f"{self.folder} has an older format and is read-only: "
                        "open it once with permission to write, which upgrades it"
                    )
                connection.execute("BEGIN")
                yield connection
