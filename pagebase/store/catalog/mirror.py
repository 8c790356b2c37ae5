"""What the catalog knows of the mirror on a BaseX server."""

import os
import socket
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple

from pagebase.store import disk
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.file import Catalog
from pagebase.store.catalog.schema import CURRENT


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


def place_of(catalog: Catalog) -> tuple[str, str]:
    """The folder and its inode. A move keeps one and a restore the other; a copy has neither."""
    with disk.store_errors(catalog.folder):
        folder = os.fsencode(catalog.folder.resolve()).hex()
        return f"{socket.gethostname()}:{folder}", str(catalog.folder.stat().st_ino)


def recorded(select: Select) -> Mirror | None:
    rows = select(f"SELECT {', '.join(Mirror._fields)} FROM mirror")
    return Mirror(*rows[0]) if rows else None


def mirrored_versions(select: Select) -> list[int]:
    return [version for (version,) in select("SELECT version FROM mirrored ORDER BY 1")]


def digests(select: Select) -> dict[int, str]:
    return dict(select("SELECT version, digest FROM mirrored"))


def has_signed(select: Select, signature: str) -> bool:
    statement = "SELECT 1 FROM mirror_signatures WHERE signature = :signature"
    return bool(select(statement, signature=signature))


def current_pages(select: Select, collection: str | None) -> list[MirroredPage]:
    """In document order, and whatever the snapshot is narrowed to."""
    rows = select(
        "SELECT number, collection, url FROM versions JOIN pages ON page = id"
        f" WHERE {CURRENT} ORDER BY number",
        collection=collection,
    )
    return [MirroredPage(*row) for row in rows]


def begin(catalog: Catalog, mirror: Mirror, signature: str) -> None:
    """From here until `finish` the mirror is known to be stale."""
    with catalog.writing() as connection:
        connection.execute("DELETE FROM mirror")
        connection.execute("INSERT INTO mirror VALUES (?, ?, ?, ?, ?, NULL)", mirror[:-1])
        connection.execute("INSERT INTO mirror_signatures VALUES (?)", (signature,))


def note_sent(catalog: Catalog, sent: Iterable[tuple[int, str]]) -> None:
    with catalog.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO mirrored VALUES (?, ?)", sent)


def finish(catalog: Catalog, stamp: str, versions: Iterable[int]) -> None:
    with catalog.writing() as connection:
        gone = set(connection.execute("SELECT version FROM mirrored")) - {(v,) for v in versions}
        connection.executemany("DELETE FROM mirrored WHERE version = ?", gone)
        connection.execute("UPDATE mirror SET stamp = ?", (stamp,))


def only_sync(catalog: Catalog) -> AbstractContextManager[None]:
    """Keeps a second sync out, and no reader or writer."""
    catalog.require_writable()
    refusal = f"another sync of {catalog.folder} is running: let it end"
    return disk.named_lock(catalog.folder, "sync", refusal)
