"""Where a version's content lies: in a whole frame, or in a delta against one, its base.

A delta is a zstd frame whose dictionary is the content of another version of the same page.

- A base is always whole, so a read takes two frames at most.
- A page's latest version is whole and is no base. So no one record holds all of a page.
- A base has at most MOST_DELTAS, which bounds what is lost with it.
"""

import json
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import zstandard

from pagebase.errors import StoreError
from pagebase.store.catalog.content import pack, unpack
from pagebase.store.catalog.schema import HAS_CONTENT

MOST_DELTAS = 32
_NEIGHBOURS = 4
"""How many whole frames on each side in time are considered as a base."""
_LARGEST_WINDOW_LOG = 27
_LARGEST_FAST_DICTIONARY = 16 << 20
"""zstd's fast levels see no more of a dictionary than this."""


class Stored(NamedTuple):
    """The records of a version. With a `delta`, the frame is its base's. None is a lost record."""

    version: int
    xml_size: int = 0
    frame: bytes | None = None
    frame_xml_size: int = 0
    delta: bytes | None = None

    def content(self) -> tuple[bytes, bytes]:
        """The canonical XML and the original bytes."""
        with suppress(zstandard.ZstdError, MemoryError, TypeError):
            if self.frame is not None:
                parts = unpack(self.frame, self.frame_xml_size)
                if self.delta is None:
                    return parts
                decoder = zstandard.ZstdDecompressor(_as_dictionary(b"".join(parts)))
                both = decoder.decompress(self.delta)
                return both[: self.xml_size], both[self.xml_size :]
        raise StoreError(
            f"version {self.version} is damaged in the catalog: `pagebase check` names its page"
        )


class _Base(NamedTuple):
    version: int
    fetched: int
    size: int
    delta_count: int
    bytes_per_version: float


def fetch(connection: sqlite3.Connection, version: int) -> Stored:
    row = connection.execute(
        "SELECT own.xml_size, frame, whole.xml_size, delta FROM versions AS own"
        " LEFT JOIN deltas ON deltas.version = own.number"
        " JOIN frames ON frames.version = coalesce(base, own.number)"
        " JOIN versions AS whole ON whole.number = frames.version WHERE own.number = ?",
        (int(version),),
    ).fetchone()
    return Stored(version, *row or ())


def read(connection: sqlite3.Connection, version: int) -> tuple[bytes, bytes]:
    """A version's canonical XML and its original bytes."""
    return fetch(connection, version).content()


def whole_frame(connection: sqlite3.Connection, version: int) -> bytes:
    stored = fetch(connection, version)
    if stored.frame is not None and stored.delta is None:
        return stored.frame
    return _frame_of(*stored.content())


def insert(connection: sqlite3.Connection, version: int, frame: bytes) -> None:
    connection.execute("INSERT INTO frames VALUES (?, ?)", (version, frame))


def latest_of(connection: sqlite3.Connection, page: int) -> int | None:
    row = connection.execute(
        f"SELECT number FROM versions WHERE page = ? AND {HAS_CONTENT}"
        " ORDER BY fetched DESC, number DESC LIMIT 1",
        (page,),
    ).fetchone()
    return row[0] if row else None


def shrink(connection: sqlite3.Connection, version: int, *, earlier_only: bool = False) -> None:
    """Stores a whole version as a delta, where that is allowed and saves enough.

    Deltas grow as a page drifts from their base. Once one is larger than the average of that base
    and its deltas, a new base is cheaper. A damaged record is left as it is, for `check` to find.
    """
    row = connection.execute(
        "SELECT page, fetched, size, length(frame) FROM versions JOIN frames ON version = number"
        " WHERE number = ?1 AND NOT EXISTS (SELECT 1 FROM deltas WHERE base = ?1)",
        (version,),
    ).fetchone()
    if row is None:
        return
    page, fetched, size, frame_size = row
    if (latest := latest_of(connection, page)) == version:
        return
    bases = [
        base
        for is_earlier in ([True] if earlier_only else [True, False])
        for base in _bases_beside(connection, page, version, fetched, is_earlier)
        if base.version != latest and base.delta_count < MOST_DELTAS
    ]
    if not bases:
        return
    bases.sort(key=lambda base: abs(base.fetched - fetched))
    # The nearest in size finds the way back for a page that switches between a few states.
    tried = {bases[0], min(bases, key=lambda base: abs(base.size - size))}
    found: list[tuple[int, int, bytes]] = []
    for base in tried:
        with suppress(StoreError):
            contents = (b"".join(read(connection, each)) for each in (version, base.version))
            delta = _delta_of(*contents)
            if len(delta) <= min(base.bytes_per_version, frame_size / 2):
                found.append((len(delta), base.version, delta))
    if found:
        connection.execute("DELETE FROM frames WHERE version = ?", (version,))
        connection.execute("INSERT INTO deltas VALUES (?, ?, ?)", (version, *min(found)[1:]))


def shrinkable(connection: sqlite3.Connection) -> list[int]:
    """The old versions that are whole and no base, each page's in the order of time."""
    rows = connection.execute(
        "SELECT number FROM versions JOIN frames ON version = number WHERE superseded IS NOT NULL"
        " AND number NOT IN (SELECT base FROM deltas) ORDER BY page, fetched, number"
    )
    return [number for (number,) in rows]


def release(connection: sqlite3.Connection, erased: Collection[int]) -> None:
    """Stores anew all that would outlive its base, so that these versions can be deleted."""
    numbers = json.dumps(list(erased))
    chosen = "IN (SELECT value FROM json_each(?))"
    connection.execute(f"DELETE FROM deltas WHERE version {chosen}", (numbers,))
    bases = connection.execute(f"SELECT DISTINCT base FROM deltas WHERE base {chosen}", (numbers,))
    for (base,) in bases.fetchall():
        _replace_base(connection, base)


def _replace_base(connection: sqlite3.Connection, base: int) -> None:
    """The earliest of its deltas becomes the base of the others."""
    rows = connection.execute(
        "SELECT version FROM deltas JOIN versions ON number = version WHERE base = ?"
        " ORDER BY fetched, number",
        (base,),
    )
    successor: tuple[int, bytes] | None = None
    for (version,) in rows.fetchall():
        stored = fetch(connection, version)
        connection.execute("DELETE FROM deltas WHERE version = ?", (version,))
        with suppress(StoreError):  # It was lost already, and `check` goes on saying so.
            parts = stored.content()
            if successor is None:
                insert(connection, version, _frame_of(*parts))
                successor = version, b"".join(parts)
            else:
                delta = _delta_of(b"".join(parts), successor[1])
                row = (version, successor[0], delta)
                connection.execute("INSERT INTO deltas VALUES (?, ?, ?)", row)


def _bases_beside(
    connection: sqlite3.Connection, page: int, version: int, fetched: int, is_earlier: bool
) -> list[_Base]:
    sign, order = ("<", "DESC") if is_earlier else (">", "ASC")
    rows = connection.execute(
        "SELECT number, fetched, size, (SELECT count(*) FROM deltas WHERE base = number),"
        " length(frame) + (SELECT total(length(delta)) FROM deltas WHERE base = number)"
        " FROM versions JOIN frames ON version = number"
        f" WHERE page = ? AND (fetched, number) {sign} (?, ?)"
        f" ORDER BY fetched {order}, number {order} LIMIT {_NEIGHBOURS}",
        (page, fetched, version),
    )
    return [
        _Base(number, time, size, count, total / (count + 1))
        for number, time, size, count, total in rows
    ]


def _frame_of(xml: bytes, original: bytes) -> bytes:
    return pack(xml, original, kind="", fingerprint=b"").frame


def _delta_of(content: bytes, base: bytes) -> bytes:
    size_log = max(len(content), len(base)).bit_length()
    parameters = zstandard.ZstdCompressionParameters.from_level(
        1 if len(base) < _LARGEST_FAST_DICTIONARY else 5,
        source_size=len(content),
        dict_size=len(base),
        # The window and the match table must reach back to the same place in the base.
        window_log=min(max(size_log + 1, zstandard.WINDOWLOG_MIN), _LARGEST_WINDOW_LOG),
        hash_log=min(max(size_log - 3, 12), _LARGEST_WINDOW_LOG - 3),
        write_checksum=1,
    )
    encoder = zstandard.ZstdCompressor(
        dict_data=_as_dictionary(base), compression_params=parameters
    )
    return encoder.compress(content)


def _as_dictionary(content: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(content, zstandard.DICT_TYPE_RAWCONTENT)
