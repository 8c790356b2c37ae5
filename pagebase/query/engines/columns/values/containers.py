"""Columns of items that hold other items: maps and arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pagebase.arrays import NO_INTS, Ints, distinct_values
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    Column,
    Scalars,
    concatenate,
)
from pagebase.query.engines.columns.values.sequences import Sequences, stack

MAP, ARRAY = "(map)", "(array)"


def numbered(owners: Ints, size: int) -> Sequences:
    """The entry numbers 0, 1, 2 and so on, each in the container that `owners` says."""
    return Sequences(size, owners, Scalars(np.arange(len(owners)), INTEGER))


def numbers_in(entries: Sequences) -> Ints:
    return entries.items.values if isinstance(entries.items, Scalars) else NO_INTS


@dataclass(eq=False)
class Containers(Column):
    """Maps, or arrays.

    `entries` has a sequence of entry numbers for each container, in the order written.
    `keys`, which arrays lack, and `values` have one place for each entry number.

    A container that is taken many times is not copied: item i is row `places[i]` of `table`.
    """

    table: Sequences
    keys: Column | None
    values: Sequences
    places: Ints | None = None

    def __post_init__(self) -> None:
        self.type = ARRAY if self.keys is None else MAP

    def __len__(self) -> int:
        return self.table.size if self.places is None else len(self.places)

    @cached_property
    def entries(self) -> Sequences:
        return self.table if self.places is None else self.table.gather(self.places)

    @property
    def entry_numbers(self) -> Ints:
        return numbers_in(self.entries)

    @property
    def rows(self) -> Ints:
        return np.arange(self.table.size) if self.places is None else self.places

    @property
    def sizes(self) -> Ints:
        return self.table.counts.take(self.rows)

    def take(self, indices: Ints) -> Containers:
        places = indices if self.places is None else self.places.take(indices)
        return Containers(self.table, self.keys, self.values, places)

    def with_entries(self, entries: Sequences) -> Containers:
        return Containers(entries, self.keys, self.values)

    def distinct(self) -> tuple[Containers, Ints]:
        """Each row in use once, and which of those each item is."""
        if self.places is None:
            return self, self.rows
        if self.table.size == 1 and len(self):
            return self.with_entries(self.table), self.places
        used, places = distinct_values(self.places)
        table = self.table if len(used) == self.table.size else self.table.gather(used)
        return self.with_entries(table), np.arange(len(self)) if places is None else places

    def compact(self) -> Containers:
        """The same items, without most of the rows and entries that none of them has."""
        rows, places = self.distinct()
        numbers = rows.entry_numbers
        if 2 * len(numbers) >= self.values.size:
            return Containers(rows.table, self.keys, self.values, places)
        keys = None if self.keys is None else self.keys.take(numbers)
        return Containers(rows.table.numbered(), keys, self.values.gather(numbers), places)

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Containers:
        first = columns[0]
        if all(column.values is first.values and column.keys is first.keys for column in columns):
            if all(column.table is first.table for column in columns):
                places = np.concatenate([column.rows for column in columns])
                return Containers(first.table, first.keys, first.values, places)
        parts = [column.compact() for column in columns]
        tables, rows, row_count, entry_count = [], [], 0, 0
        for part in parts:
            numbers = Scalars(numbers_in(part.table) + entry_count, INTEGER)
            tables.append(part.table.with_items(numbers))
            rows.append(part.rows + row_count)
            row_count, entry_count = row_count + part.table.size, entry_count + part.values.size
        keys = [part.keys for part in parts if part.keys is not None]
        values = stack([part.values for part in parts])
        return Containers(
            stack(tables), concatenate(keys) if keys else None, values, np.concatenate(rows)
        )
