"""The catalog's list of segments: which file indexes which versions, and which should merge.

Every version with content lies in exactly one slot, and version numbers ascend through the list.
"""

import json
import sqlite3
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

LARGEST_BYTES = 64 << 20
"""For bulk loads and `compact`. Every step of a query has a small cost for each segment."""
SEGMENT_BYTES = 16 << 20
"""For merges that happen by themselves, which must never hold up a small load for long."""
SMALL_BYTES = SEGMENT_BYTES // 2
_FEWEST_TO_MERGE = 4


class Entry(NamedTuple):
    name: str
    xml_size: int
    packed_slots: bytes

    @property
    def slots(self) -> tuple[int, ...]:
        """The version in each slot, or 0."""
        return struct.unpack(f"<{len(self.packed_slots) // 8}q", self.packed_slots)

    @property
    def versions(self) -> list[int]:
        return [version for version in self.slots if version]


def entries(connection: sqlite3.Connection) -> list[Entry]:
    rows = connection.execute("SELECT name, xml_size, slots FROM segments ORDER BY first_version")
    return [Entry(*row) for row in rows]


def outline(connection: sqlite3.Connection) -> list[Entry]:
    """The list with the slots of large segments left empty, as there may be many millions."""
    rows = connection.execute(
        "SELECT name, xml_size, iif(xml_size < ?, slots, x'') FROM segments ORDER BY first_version",
        (SMALL_BYTES,),
    )
    return [Entry(*row) for row in rows]


def is_listed(connection: sqlite3.Connection, entry: Entry) -> bool:
    statement = "SELECT 1 FROM segments WHERE name = ? AND xml_size = ? AND slots = ?"
    return connection.execute(statement, entry).fetchone() is not None


def insert(connection: sqlite3.Connection, name: str, slots: Sequence[int]) -> None:
    """Lists a segment, unless it has no slot in use."""
    if versions := [version for version in slots if version]:
        connection.execute(
            "INSERT INTO segments SELECT ?, ?, sum(xml_size), ?"
            " FROM json_each(?) JOIN versions ON number = value",
            (versions[0], name, struct.pack(f"<{len(slots)}q", *slots), json.dumps(versions)),
        )


def delete(connection: sqlite3.Connection, old: Iterable[Entry]) -> None:
    connection.executemany("DELETE FROM segments WHERE name = ?", [(entry.name,) for entry in old])


def due_for_merging(listed: Sequence[Entry]) -> list[Sequence[Entry]]:
    """Runs of small neighbours that should each become one segment.

    A run that can grow no more merges whole. The run at the end merges in tiers: a segment joins
    the later ones only once they outweigh it, so a page is indexed a logarithmic number of times.
    """
    *closed, growing = small_runs(listed)
    due: list[Sequence[Entry]] = [run for run in closed if len(run) > 1]
    for start in range(len(growing) - _FEWEST_TO_MERGE + 1):
        if growing[start].xml_size <= sum(entry.xml_size for entry in growing[start + 1 :]):
            return [*due, growing[start:]]
    return due


def small_runs(listed: Sequence[Entry], limit: int = SEGMENT_BYTES) -> Iterator[list[Entry]]:
    """Splits the list into runs of small segments and single large ones. The last may be empty."""
    run: list[Entry] = []
    size = 0
    for entry in listed:
        is_large = entry.xml_size >= limit // 2
        if run and (is_large or size + entry.xml_size > limit):
            yield run
            run, size = [], 0
        if is_large:
            yield [entry]
        else:
            run.append(entry)
            size += entry.xml_size
    yield run
