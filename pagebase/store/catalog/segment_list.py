"""The catalog's list of segments: which file indexes which versions, and which should merge.

Every current version with XML lies in exactly one slot, and version numbers ascend through the
list. An old version keeps its slot until the segment is next rebuilt.
"""

import json
import sqlite3
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

LARGEST_BYTES = 64 << 20
"""For bulk loads and `compact`. Every step of a query has a small cost for each segment."""
SEGMENT_BYTES = 16 << 20
"""For merges that happen by themselves, which must never hold up a small load for long."""
SMALL_BYTES = SEGMENT_BYTES // 2
_FEWEST_TO_MERGE = 4
_STALE_RATIO = 3
"""A segment is rebuilt once a third of it is old, so each change costs two more pages indexed."""


class Entry(NamedTuple):
    """`old_size` is the part of `xml_size` that is no longer current."""

    name: str
    xml_size: int
    packed_slots: bytes
    old_size: int = 0

    @property
    def current_size(self) -> int:
        return self.xml_size - self.old_size

    @property
    def is_stale(self) -> bool:
        return self.old_size * _STALE_RATIO >= self.xml_size

    @property
    def slots(self) -> tuple[int, ...]:
        """The version in each slot, or 0."""
        return struct.unpack(f"<{len(self.packed_slots) // 8}q", self.packed_slots)

    @property
    def versions(self) -> list[int]:
        return [version for version in self.slots if version]


def entries(connection: sqlite3.Connection) -> list[Entry]:
    rows = connection.execute(
        "SELECT name, xml_size, slots, old_size FROM segments ORDER BY first_version"
    )
    return [Entry(*row) for row in rows]


def outline(connection: sqlite3.Connection) -> list[Entry]:
    """The list with the slots left empty where no rebuild is near: there may be many millions."""
    rows = connection.execute(
        "SELECT name, xml_size,"
        " iif(xml_size - old_size < ? OR old_size * ? >= xml_size, slots, x''), old_size"
        " FROM segments ORDER BY first_version",
        (SMALL_BYTES, _STALE_RATIO),
    )
    return [Entry(*row) for row in rows]


def is_listed(connection: sqlite3.Connection, entry: Entry) -> bool:
    statement = "SELECT 1 FROM segments WHERE name = ? AND xml_size = ? AND slots = ?"
    return connection.execute(statement, entry[:3]).fetchone() is not None


def insert(connection: sqlite3.Connection, name: str, slots: Sequence[int]) -> None:
    """Lists a segment, unless it has no slot in use."""
    if versions := [version for version in slots if version]:
        connection.execute(
            "INSERT INTO segments SELECT ?, ?, sum(xml_size), ?,"
            " sum(iif(superseded IS NULL, 0, xml_size)), ?"
            " FROM json_each(?) JOIN versions ON number = value",
            (
                versions[0],
                name,
                struct.pack(f"<{len(slots)}q", *slots),
                versions[-1],
                json.dumps(versions),
            ),
        )


def note_superseded(connection: sqlite3.Connection, version: int) -> None:
    """For a version that was current until now. It is in no segment yet if it is as new."""
    connection.execute(
        "UPDATE segments"
        " SET old_size = old_size + (SELECT coalesce(xml_size, 0) FROM versions WHERE number = ?1)"
        " WHERE first_version = (SELECT max(first_version) FROM segments WHERE first_version <= ?1)"
        " AND last_version >= ?1",
        (version,),
    )


def note_row_counts(connection: sqlite3.Connection, row_counts: Mapping[int, int]) -> None:
    """By version, for those that leave the list."""
    connection.executemany(
        "UPDATE versions SET row_count = ?2 WHERE number = ?1", row_counts.items()
    )


def current_in(connection: sqlite3.Connection, run: Iterable[Entry]) -> list[int]:
    rows = connection.execute(
        "SELECT number FROM json_each(?) JOIN versions ON number = value"
        " WHERE superseded IS NULL ORDER BY number",
        (json.dumps([version for entry in run for version in entry.versions]),),
    )
    return [number for (number,) in rows]


def delete(connection: sqlite3.Connection, old: Iterable[Entry]) -> None:
    connection.executemany("DELETE FROM segments WHERE name = ?", [(entry.name,) for entry in old])


def due_for_rebuilding(listed: Sequence[Entry]) -> list[Sequence[Entry]]:
    """Runs that should each become one segment of their current versions, or none."""
    spent = [entry for entry in listed if not entry.current_size]
    merges = due_for_merging([entry for entry in listed if entry.current_size])
    planned = {entry.name for run in (spent, *merges) for entry in run}
    stale = [[entry] for entry in listed if entry.is_stale and entry.name not in planned]
    return [run for run in (spent, *merges, *stale) if run]


def due_for_merging(listed: Sequence[Entry]) -> list[Sequence[Entry]]:
    """Runs of small neighbours that should each become one segment.

    A run that can grow no more merges whole. The run at the end merges in tiers: a segment joins
    the later ones only once they outweigh it, so a page is indexed a logarithmic number of times.
    """
    *closed, growing = small_runs(listed)
    due: list[Sequence[Entry]] = [run for run in closed if len(run) > 1]
    for start in range(len(growing) - _FEWEST_TO_MERGE + 1):
        first, *later = growing[start:]
        if first.current_size <= sum(entry.current_size for entry in later):
            return [*due, growing[start:]]
    return due


def small_runs(listed: Sequence[Entry], limit: int = SEGMENT_BYTES) -> Iterator[list[Entry]]:
    """Splits the list into runs of small segments and single large ones. The last may be empty."""
    run: list[Entry] = []
    size = 0
    for entry in listed:
        is_large = entry.current_size >= limit // 2
        if run and (is_large or size + entry.current_size > limit):
            yield run
            run, size = [], 0
        if is_large:
            yield [entry]
        else:
            run.append(entry)
            size += entry.current_size
    yield run
