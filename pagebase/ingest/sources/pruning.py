"""Finding the stored pages that their source no longer has: a folder's files, a file's records."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from pagebase.ingest.file_names import holds_captures
from pagebase.ingest.inputs import SplitEnd, record_url
from pagebase.store.catalog import history
from pagebase.store.catalog.file_history import StoredFile
from pagebase.store.catalog.history import Sighting
from pagebase.store.store import Store
from pagebase.times import END_OF_TIME
from pagebase.urls import path_to_url

_PAGES = (
    "SELECT url, file FROM versions JOIN pages ON page = id"
    " WHERE collection = :collection AND kind IS NOT NULL"
)
# Sorts after any character of a URL.
_LAST = "\U0010ffff"


class Folder(NamedTuple):
    """`root` is absolute. It and `base_url` end in a slash. `files` are those that it has now."""

    root: str
    base_url: str
    files: set[str]


def pages_without_files(
    connection: sqlite3.Connection, collection: str, folder: Folder, at: int | None
) -> list[str]:
    """The current pages that were last seen in a file of this folder which is gone."""
    root = os.fsencode(folder.root)
    rows = connection.execute(
        f"{_PAGES} AND superseded IS NULL AND checked <= :at"
        " AND (substr(file, 1, length(:root)) = :root"
        " OR file IS NULL AND url > :own AND url < :own || :last AND :own = :base) ORDER BY number",
        {
            "collection": collection,
            "at": END_OF_TIME if at is None else at,
            "root": root,
            "own": f"file://{path_to_url(folder.root)}",
            "base": folder.base_url,
            "last": _LAST,
        },
    )
    missing = []
    for url, file in rows:
        # Where no file is noted, a `file:` URL names it.
        path = os.fsdecode(file or unquote_to_bytes(url.removeprefix("file://").partition("?")[0]))
        # Under another base URL, the folder held another site.
        is_own = url.startswith(folder.base_url) or holds_captures(path)
        if is_own and path not in folder.files and _is_gone(path, is_noted=file is not None):
            missing.append(url)
    return missing


def is_without_file(stored: StoredFile, folder: Folder, at: int | None) -> bool:
    """The same for a current asset or file."""
    path = stored.labels.path or ""
    if (
        not path.startswith(folder.root)
        or path in folder.files
        or stored.checked > (at or END_OF_TIME)
    ):
        return False
    is_own = stored.url.startswith(folder.base_url) or holds_captures(path)
    return is_own and _is_gone(path, is_noted=True)


def _is_gone(path: str, *, is_noted: bool) -> bool:
    """A file that cannot be looked at may still be there."""
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except FileNotFoundError:
        return True
    except NotADirectoryError:
        return is_noted  # Or else it is the member of an archive.
    except OSError:
        return False


def has_records(store: Store, collection: str, url: str) -> bool:
    with store.catalog.reading() as connection:
        return any(_records(connection, collection, url, "superseded IS NULL"))


def surplus_records(
    connection: sqlite3.Connection, collection: str, split: SplitEnd, at: int | None
) -> Iterator[Sighting]:
    """The removals that leave a file, at every time, with the records that it had then."""
    moment = END_OF_TIME if at is None else at
    current = "fetched <= :at AND (superseded IS NULL OR superseded > :at)"
    stored = partial(_records, connection, collection, split.url, current, at=moment)
    yield from (Sighting(url, None, at) for number, url in stored() if number > split.records)

    # A newer file that was loaded earlier may have been shorter. Record 1 marks each load.
    def seen_after(url: str, time: int) -> int:
        return history.next_seen(connection, collection, url, time) or END_OF_TIME

    first = record_url(split.url, 1)
    if (newer := seen_after(first, moment)) < END_OF_TIME:
        next_load = seen_after(first, newer)
        for number, url in stored():
            if number <= split.records and seen_after(url, moment) >= next_load:
                yield Sighting(url, None, newer)


def _records(
    connection: sqlite3.Connection, collection: str, url: str, condition: str, **values: int
) -> Iterator[tuple[int, str]]:
    prefix = record_url(url, 0).removesuffix("0")
    rows = connection.execute(
        f"{_PAGES} AND url > :prefix AND url < :prefix || :last AND status IS NULL AND {condition}",
        {"collection": collection, "prefix": prefix, "last": _LAST, **values},
    )
    for found, _ in rows:
        if (number := found.removeprefix(prefix)).isdecimal():
            yield int(number), found
