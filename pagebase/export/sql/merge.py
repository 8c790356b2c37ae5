"""Brings a table up to date with the rows, by a few statements that each read it once.

The rows wait in a temporary table. A row is known by its key, or without one by all its values;
then equal rows are told apart by their number among their like, so that the table ends with as
many of them as the view has.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pagebase.export.sql.columns import Kind, SqlColumn
from pagebase.export.sql.names import unused
from pagebase.export.sql.server import STAGE, Lookup, Server, plain_texts

_FOUND = f"{STAGE}_found"


class MergeCounts(NamedTuple):
    added: int = 0
    updated: int = 0
    kept: int = 0
    removed: int = 0


def distinct_count(data: pa.Table) -> int:
    if data.num_columns == 1:
        return len(data.column(0).unique())
    # Arrow would read a name that starts with a dot as a path.
    names = list(map(str, range(data.num_columns)))
    return len(data.rename_columns(names).group_by(names).aggregate([]))


def identities(data: pa.Table) -> list[tuple[str | None, ...]]:
    return list(zip(*(plain_texts(array).to_pylist() for array in data.columns), strict=True))


class Merge:
    """`is_keyed` says that the table's repeats of a `key` are all the same row of the view."""

    def __init__(
        self,
        server: Server,
        columns: Sequence[SqlColumn],
        key: Sequence[SqlColumn],
        *,
        is_keyed: bool,
    ) -> None:
        self._server = server
        self._columns = columns
        self._key = key
        self._is_keyed = is_keyed
        self._names = [column.name for column in columns]
        # A row's place, the place of the first like it, its number among those, and their count.
        self._own = [unused(f"row_{n}", self._names) for n in ("place", "first", "copy", "copies")]

    def stage(self, data: pa.Table) -> Lookup:
        integer = self._server.types[Kind.INTEGER]
        primary = self._server.position_type()
        own = [SqlColumn(name, integer if at else primary) for at, name in enumerate(self._own)]
        for name, numbers in zip(self._own, self._numbers(data), strict=True):
            data = data.append_column(name, pa.array(numbers, pa.int64()))
        self._server.make_temporary(STAGE, [*self._columns, *own], data)
        return self._server.lookup(self._key, data, self._own[0], f"{self._own[2]} = 1")

    def _numbers(self, data: pa.Table) -> list[object]:
        places = np.arange(data.num_rows)
        keys = data.select([column.name for column in self._key])
        if self._is_keyed or distinct_count(keys) == data.num_rows:
            return [places, places, np.ones_like(places), np.ones_like(places)]
        first_of: dict[object, int] = {}
        firsts = [first_of.setdefault(row, at) for at, row in enumerate(identities(keys))]
        seen: Counter[int] = Counter()
        copies = []
        for first in firsts:
            seen[first] += 1
            copies.append(seen[first])
        return [places, firsts, copies, [seen[first] for first in firsts]]

    def into(self, table: str, lookup: Lookup, count: int, *, prune: bool) -> MergeCounts:
        server, name = self._server, self._server.quote(table)
        place, first, copy, copies = self._own
        others = [column for column in self._columns if column not in self._key]
        differs = f"NOT ({' AND '.join(map(server.same, others)) or '1 = 1'})"
        wanted = "count(*)" if self._is_keyed else f"max(s.{copies})"

        server.run(
            f"CREATE TEMPORARY TABLE {_FOUND} (place {server.types[Kind.INTEGER]} "
            f"{server.stage_order}, present bigint, wanted bigint, changed bigint)"
        )
        server.run(
            f"INSERT INTO {_FOUND} SELECT s.{place}, count(*), {wanted}, "
            f"sum(CASE WHEN {differs} THEN 1 ELSE 0 END) "
            f"FROM {name} AS t {server.join} {lookup.source} WHERE {lookup.condition} "
            f"GROUP BY s.{place}"
        )
        totals = server.run(
            "SELECT count(*), sum(CASE WHEN present < wanted THEN present ELSE wanted END), "
            f"sum(CASE WHEN changed < wanted THEN changed ELSE wanted END) FROM {_FOUND}"
        ).one()
        groups, matched, updated = (int(total or 0) for total in totals)
        extra = server.count(table) - matched
        added = count - (groups if self._is_keyed else matched)

        if prune and extra:
            # Equal rows cannot be deleted singly: all go, and as many as are wanted come back.
            server.run(f"DELETE FROM {_FOUND} WHERE present > wanted")
            server.delete(
                table,
                f"NOT EXISTS (SELECT 1 FROM {lookup.source} {server.join} {_FOUND} AS f "
                f"WHERE {lookup.condition} AND f.place = s.{place})",
            )
        if updated:
            server.update(table, lookup, [column.name for column in others], differs)
        if added or (prune and extra and not self._is_keyed):
            server.run(
                f"INSERT INTO {name} ({server.listed(self._names)}) "
                f"SELECT {server.listed(self._names, 's.')} "
                f"FROM {STAGE} AS s LEFT JOIN {_FOUND} AS f ON f.place = s.{first} "
                f"WHERE s.{copy} > coalesce(f.present, 0) ORDER BY s.{place}"
            )
        return MergeCounts(added, updated, 0 if prune else extra, extra if prune else 0)
