"""The rules of time: when seeing a page makes a new version, and which version is current."""

import os
import sqlite3
from typing import Literal, NamedTuple, TypeAlias

from pagebase.errors import StoreError
from pagebase.store.catalog import blobs, frames, layouts, segment_list
from pagebase.store.catalog.connections import selecting
from pagebase.store.catalog.content import Content, unpack
from pagebase.times import END_OF_TIME

Outcome: TypeAlias = Literal["added", "changed", "unchanged", "older", "removed", "absent"]


class Sighting(NamedTuple):
    """A page as it was at one moment. `fetched` is None for now.

    `content` is None if the page was gone, or a version's number if it was equal to that one.
    `file` is the path that it was read from. `guessed_encoding` is as in `Cleaned`.
    """

    url: str
    content: Content | int | None
    fetched: int | None = None
    status: int | None = None
    content_type: str | None = None
    file: str | None = None
    guessed_encoding: str | None = None


class Recorded(NamedTuple):
    """`version` is 0 unless the sighting made a version with content."""

    outcome: Outcome
    version: int = 0


class StoredVersion(NamedTuple):
    """The version of a page that was current at some moment."""

    number: int
    checked: int
    superseded: int | None
    fingerprint: bytes | None
    digest: bytes | None
    status: int | None
    content_type: str | None


def version_at(
    connection: sqlite3.Connection, collection: str, url: str, moment: int
) -> StoredVersion | None:
    row = connection.execute(
        f"SELECT {', '.join(StoredVersion._fields)} FROM versions"
        " WHERE page = (SELECT id FROM pages WHERE url = ? AND collection = ?) AND fetched <= ?"
        " ORDER BY fetched DESC, number DESC LIMIT 1",
        (url, collection, moment),
    ).fetchone()
    return StoredVersion(*row) if row else None


def next_seen(connection: sqlite3.Connection, collection: str, url: str, moment: int) -> int | None:
    """When a page that was there at `moment` was first seen after it, if it was."""
    before = version_at(connection, collection, url, moment)
    return before and _next_sighting(connection, 0, before, moment)


def record(
    connection: sqlite3.Connection, collection: str, sighting: Sighting, now: int
) -> Recorded:
    """Enters a sighting into its page's history, inside the caller's transaction."""
    # A capture from a clock that ran ahead would hold back every later one.
    moment = END_OF_TIME if sighting.fetched is None else min(sighting.fetched, now)
    before = version_at(connection, collection, sighting.url, moment)
    if sighting.fetched is None:
        # What is seen now is the latest, even if this clock has been set back.
        moment = max(now, before.checked) if before else now
    was_present = before is not None and before.digest is not None
    if before and _confirms(connection, sighting, before):
        connection.execute(
            "UPDATE versions SET checked = ?1, file = ?2 WHERE number = ?3 AND checked <= ?1",
            (moment, _file_of(sighting), before.number),
        )
        connection.execute("INSERT OR IGNORE INTO checks VALUES (?, ?)", (before.number, moment))
        return Recorded("unchanged" if was_present else "absent")
    if before is None and sighting.content is None:
        return Recorded("absent")

    page = _page_id(connection, collection, sighting.url)
    superseded = _next_sighting(connection, page, before, moment)
    latest = frames.latest_of(connection, page) if before else None
    number = _insert(connection, page, sighting, moment, superseded)
    # The page's latest version stays whole, and that may now be any of these.
    displaceable = [] if superseded is None else [number]
    if before:
        if before.superseded is None:
            segment_list.note_superseded(connection, before.number)
        if superseded is not None and before.checked > moment:
            displaceable.append(_resume(connection, page, sighting.url, before, superseded))
        connection.execute(
            "UPDATE versions SET superseded = ?1, checked ="
            " coalesce((SELECT max(time) FROM checks WHERE version = ?2), fetched)"
            " WHERE number = ?2",
            (moment, before.number),
        )
    if latest and latest != frames.latest_of(connection, page):
        displaceable.insert(0, latest)
    for displaced in displaceable:
        frames.shrink(connection, displaced)

    version = 0 if sighting.content is None else number
    if superseded is not None:
        return Recorded("older", version)
    if sighting.content is None:
        return Recorded("removed")
    return Recorded("changed" if was_present else "added", version)


def _confirms(connection: sqlite3.Connection, sighting: Sighting, stored: StoredVersion) -> bool:
    if sighting.content == stored.number:
        return True
    content = _content_of(connection, sighting)
    if stored.digest == (content.digest if content else None):
        return True
    if not (content and stored.digest and sighting.guessed_encoding):
        return False
    # A guess at the same bytes does not undo the encoding that was chosen for them.
    [like] = connection.execute(
        "SELECT kind, size FROM versions WHERE number = ?", (stored.number,)
    )
    is_alike = tuple(like) == (content.kind, content.size)
    original = unpack(content.frame, content.xml_size)[1] if is_alike else None
    return original is not None and original == frames.read(connection, stored.number)[1]


def _file_of(sighting: Sighting) -> bytes | None:
    return None if sighting.file is None else os.fsencode(sighting.file)


def _next_sighting(
    connection: sqlite3.Connection, page: int, before: StoredVersion | None, moment: int
) -> int | None:
    """When the page was first seen after `moment`, if it was."""
    if before is None:
        found = connection.execute("SELECT min(fetched) FROM versions WHERE page = ?", (page,))
    else:
        found = connection.execute(
            "SELECT coalesce(min(time), ?) FROM checks WHERE version = ? AND time > ?",
            (before.superseded, before.number, moment),
        )
    time: int | None = found.fetchone()[0]
    return time


def _resume(
    connection: sqlite3.Connection, page: int, url: str, stored: StoredVersion, moment: int
) -> int:
    """The page went back to this version at `moment`, so its later checks become a new one."""
    content = stored.number if stored.digest else None
    again = Sighting(url, content, moment, stored.status, stored.content_type)
    number = _insert(connection, page, again, moment, stored.superseded)
    connection.execute(
        "UPDATE versions SET (checked, file) ="
        " (SELECT checked, file FROM versions WHERE number = ?) WHERE number = ?",
        (stored.number, number),
    )
    connection.execute(
        "UPDATE checks SET version = ? WHERE version = ? AND time >= ?",
        (number, stored.number, moment),
    )
    return number


def _content_of(connection: sqlite3.Connection, sighting: Sighting) -> Content | None:
    if not isinstance(sighting.content, int):
        return sighting.content
    row = connection.execute(
        "SELECT kind, fingerprint, digest, size, xml_size FROM versions WHERE number = ?",
        (sighting.content,),
    ).fetchone()
    if row is None:
        raise StoreError(f"{sighting.url} was erased while it was being loaded: add it again")
    frame = frames.whole_frame(connection, sighting.content)
    layout = layouts.of_version(connection, sighting.content)
    original = blobs.original(selecting(connection), sighting.content)
    return Content._make((*row, frame, layout, original))


def _page_id(connection: sqlite3.Connection, collection: str, url: str) -> int:
    key = (url, collection)
    row = connection.execute(
        "SELECT id FROM pages WHERE url = ? AND collection = ?", key
    ).fetchone()
    if row:
        return int(row[0])
    connection.execute("INSERT OR IGNORE INTO collections VALUES (?)", (collection,))
    return _inserted(connection.execute("INSERT INTO pages (url, collection) VALUES (?, ?)", key))


def _insert(
    connection: sqlite3.Connection,
    page: int,
    sighting: Sighting,
    moment: int,
    superseded: int | None,
) -> int:
    content = _content_of(connection, sighting)
    *description, _, _, _ = content or (None,) * len(Content._fields)
    number = _inserted(
        connection.execute(
            "INSERT INTO versions (page, fetched, checked, superseded, status, content_type, file,"
            " kind, fingerprint, digest, size, xml_size)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                page,
                moment,
                moment,
                superseded,
                sighting.status,
                sighting.content_type,
                _file_of(sighting),
                *description,
            ),
        )
    )
    if content:
        frames.insert(connection, number, content.frame)
        if content.layout:
            layouts.insert(connection, number, content.layout)
        if content.original is not None:
            blobs.put_original(connection, number, content.original)
    return number


def _inserted(cursor: sqlite3.Cursor) -> int:
    assert cursor.lastrowid is not None
    return cursor.lastrowid
