"""What the catalog knows of the mirror on a BaseX server."""

import fcntl
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from pagebase.errors import StoreError
from pagebase.store import disk
from pagebase.store.catalog.file import CATALOG
from pagebase.store.catalog.schema import CURRENT
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store


class Mirror(NamedTuple):
    """A row of the table `mirror`."""

    address: str
    name: str
    collection: str | None
    folder: str
    inode: str
    stamp: str | None = None


class MirroredPage(NamedTuple):
    version: int
    collection: str
    url: str


def place_of(store: Store) -> tuple[str, str]:
    """The folder and its inode. A move keeps one and a restore the other; a copy has neither."""
    with disk.store_errors(store.folder):
        folder = os.fsencode(store.folder.resolve()).hex()
        return f"{socket.gethostname()}:{folder}", str(store.folder.stat().st_ino)


def recorded(snapshot: Snapshot) -> Mirror | None:
    rows = snapshot.select(f"SELECT {', '.join(Mirror._fields)} FROM mirror")
    return Mirror(*rows[0]) if rows else None


def mirrored_versions(snapshot: Snapshot) -> list[int]:
    return [version for (version,) in snapshot.select("SELECT version FROM mirrored ORDER BY 1")]


def digests(snapshot: Snapshot) -> dict[int, str]:
    return dict(snapshot.select("SELECT version, digest FROM mirrored"))


def has_signed(snapshot: Snapshot, signature: str) -> bool:
    statement = "SELECT 1 FROM mirror_signatures WHERE signature = :signature"
    return bool(snapshot.select(statement, signature=signature))


def current_pages(snapshot: Snapshot, collection: str | None) -> list[MirroredPage]:
    """In document order, and whatever the snapshot is narrowed to."""
    rows = snapshot.select(
        "SELECT number, collection, url FROM versions JOIN pages ON page = id"
        f" WHERE {CURRENT} ORDER BY number",
        collection=collection,
    )
    return [MirroredPage(*row) for row in rows]


def begin(store: Store, mirror: Mirror, signature: str) -> None:
    """From here until `finish` the mirror is known to be stale."""
    with store.catalog.writing() as connection:
        connection.execute("DELETE FROM mirror")
        connection.execute("INSERT INTO mirror VALUES (?, ?, ?, ?, ?, NULL)", mirror[:-1])
        connection.execute("INSERT INTO mirror_signatures VALUES (?)", (signature,))


def note_sent(store: Store, sent: Iterable[tuple[int, str]]) -> None:
    with store.catalog.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO mirrored VALUES (?, ?)", sent)


def finish(store: Store, stamp: str, versions: Iterable[int]) -> None:
    with store.catalog.writing() as connection:
        gone = set(connection.execute("SELECT version FROM mirrored")) - {(v,) for v in versions}
        connection.executemany("DELETE FROM mirrored WHERE version = ?", gone)
        connection.execute("UPDATE mirror SET stamp = ?", (stamp,))


@contextmanager
def only_sync(store: Store) -> Iterator[None]:
    """Keeps a second sync out, and no reader or writer."""
    store.catalog.require_writable()
    with ExitStack() as stack:
        with disk.store_errors(store.folder):
            lock = stack.enter_context((store.folder / f"{CATALOG}-sync").open("a"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise StoreError(f"another sync of {store.folder} is running: let it end") from None
        # Closing is not enough when a forked child has inherited the descriptor.
        stack.callback(fcntl.flock, lock, fcntl.LOCK_UN)
        yield
