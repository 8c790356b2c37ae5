"""When seeing an asset or a file makes a new version. The rules of time are those of pages."""

import os
import sqlite3
from typing import Literal, NamedTuple, TypeAlias

from pagebase.errors import StoreError
from pagebase.store.catalog import blobs
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.connections import Select, selecting
from pagebase.store.catalog.history import Outcome
from pagebase.times import END_OF_TIME

Kind: TypeAlias = Literal["asset", "file"]


class Labels(NamedTuple):
    """What is known of a file beside its bytes. The migration describes these columns."""

    kind: Kind | None = None
    content_type: str | None = None
    width: int | None = None
    height: int | None = None
    location: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    path: str | None = None
    crawl: int | None = None


class StoredFile(NamedTuple):
    """A version. `blob`, `digest` and `size` are None if it marks a removal."""

    number: int
    url: str
    collection: str
    fetched: int
    checked: int
    superseded: int | None
    blob: int | None
    digest: bytes | None
    size: int | None
    labels: Labels


class FileSighting(NamedTuple):
    """`content` is None if the file was gone, or a stored version if it was equal to that one."""

    url: str
    content: Blob | StoredFile | None
    fetched: int | None = None
    labels: Labels = Labels()


_OWN = len(StoredFile._fields) - 1
_LABELS = ", ".join(Labels._fields)
_PLACES = ", ".join("?" * len(Labels._fields))
_FILE = "url = :url AND collection = :collection"


def find(select: Select, condition: str, **parameters: object) -> list[StoredFile]:
    rows = select(
        f"SELECT {', '.join(StoredFile._fields[:_OWN])}, {_LABELS}"
        f" FROM file_versions LEFT JOIN blobs ON blob = id WHERE {condition}",
        **parameters,
    )
    return [
        StoredFile._make((*own, Labels._make((*labels, path and os.fsdecode(path), crawl))))
        for own, (*labels, path, crawl) in ((row[:_OWN], row[_OWN:]) for row in rows)
    ]


def version_at(select: Select, collection: str, url: str, moment: int | None) -> StoredFile | None:
    found = find(
        select,
        f"{_FILE} AND fetched <= :moment ORDER BY fetched DESC, number DESC LIMIT 1",
        url=url,
        collection=collection,
        moment=END_OF_TIME if moment is None else moment,
    )
    return found[0] if found else None


def record(
    connection: sqlite3.Connection, collection: str, seen: FileSighting, now: int
) -> Outcome:
    """Enters a sighting into its file's history, inside the caller's transaction."""
    moment = None if seen.fetched is None else min(seen.fetched, now)
    before = version_at(selecting(connection), collection, seen.url, moment)
    if moment is None:
        moment = max(now, before.checked) if before else now
    blob = _blob_of(connection, seen)
    if before and before.blob == blob:
        connection.execute(
            f"UPDATE file_versions SET (checked, {_LABELS}) = (?, {_PLACES})"
            " WHERE number = ? AND checked <= ?",
            (moment, *_columns(seen.labels), before.number, moment),
        )
        connection.execute(
            "INSERT OR IGNORE INTO file_checks VALUES (?, ?)", (before.number, moment)
        )
        return "absent" if blob is None else "unchanged"
    if before:
        superseded = _end(connection, before, moment)
    elif blob is None:
        return "absent"
    else:
        [(superseded,)] = connection.execute(
            f"SELECT min(fetched) FROM file_versions WHERE {_FILE}",
            {"url": seen.url, "collection": collection},
        )
    own = (seen.url, collection, moment, moment, superseded, blob)
    _insert(connection, StoredFile(0, *own, None, None, seen.labels))
    if superseded is not None:
        return "older"
    if blob is None:
        return "removed"
    return "changed" if before and before.blob else "added"


def erase(connection: sqlite3.Connection, until: int, collection: str | None) -> int:
    """Erases the versions that had ended by then, and counts those that had bytes."""
    is_erased = (
        "iif(blob IS NULL, fetched, superseded) <= :until"
        " AND (:collection IS NULL OR collection = :collection)"
    )
    scope = {"until": until, "collection": collection}
    connection.execute(
        "INSERT INTO erased_times SELECT collection, max(superseded) FROM file_versions"
        f" WHERE blob IS NOT NULL AND {is_erased}"
        " GROUP BY collection ON CONFLICT DO UPDATE SET until = max(until, excluded.until)",
        scope,
    )
    erased = connection.execute(
        f"DELETE FROM file_versions WHERE {is_erased} RETURNING blob", scope
    )
    return sum(blob is not None for (blob,) in erased)


def erase_unused_blobs(connection: sqlite3.Connection) -> None:
    """Also what a killed load left. One that is under way stores its pieces again."""
    connection.execute(
        "DELETE FROM blobs WHERE NOT EXISTS (SELECT 1 FROM file_versions WHERE blob = id)"
        " AND NOT EXISTS (SELECT 1 FROM original_blobs WHERE blob = id)"
    )


def _blob_of(connection: sqlite3.Connection, seen: FileSighting) -> int | None:
    if not isinstance(seen.content, StoredFile):
        return None if seen.content is None else blobs.put(connection, seen.content)[0]
    if not find(selecting(connection), "number = :number", number=seen.content.number):
        raise StoreError(f"{seen.url} was erased while it was being loaded: add it again")
    return seen.content.blob


def _end(connection: sqlite3.Connection, stored: StoredFile, moment: int) -> int | None:
    """Ends a version at `moment`, and says when the file was next seen, if it was."""
    key = (stored.number, moment)
    [(resumed,)] = connection.execute(
        "SELECT min(time) FROM file_checks WHERE version = ? AND time > ?", key
    )
    if resumed is not None:
        # The file went back to these bytes, so the later checks become a version of their own.
        again = _insert(connection, stored._replace(fetched=resumed))
        connection.execute(
            "UPDATE file_checks SET version = ? WHERE version = ? AND time > ?", (again, *key)
        )
    connection.execute(
        "UPDATE file_versions SET superseded = ?2, checked ="
        " coalesce((SELECT max(time) FROM file_checks WHERE version = ?1), fetched)"
        " WHERE number = ?1",
        key,
    )
    return stored.superseded if resumed is None else int(resumed)


def _insert(connection: sqlite3.Connection, version: StoredFile) -> int:
    connection.execute("INSERT OR IGNORE INTO collections VALUES (?)", (version.collection,))
    connection.execute(
        "INSERT INTO sqlite_sequence SELECT 'versions', 0"
        " WHERE 'versions' NOT IN (SELECT name FROM sqlite_sequence)"
    )
    [(number,)] = connection.execute(
        "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'versions' RETURNING seq"
    )
    connection.execute(
        f"INSERT INTO file_versions VALUES (?, ?, ?, ?, ?, ?, ?, {_PLACES})",
        (number, *version[1:7], *_columns(version.labels)),
    )
    return int(number)


def _columns(labels: Labels) -> tuple[object, ...]:
    return *labels[:-2], labels.path and os.fsencode(labels.path), labels.crawl
