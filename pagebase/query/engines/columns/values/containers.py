"""Columns of items that hold other items: maps and arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pagebase.arrays import Ints, offsets_of
from pagebase.query.engines.columns.values.column import Column, Scalars, Strings
from pagebase.query.engines.columns.values.constructed import Constructed as Constructed
from pagebase.query.engines.columns.values.constructed import Construction as Construction
from pagebase.query.engines.columns.values.sequences import Sequences, stack

MAP, ARRAY = "(map)", "(array)"


@dataclass(eq=False)
class Containers(Column):
    """Maps with string keys, or arrays.

    `entries` has a sequence of entry numbers for each container, in the order written.
    `keys`, which arrays lack, and `values` have one place for each entry number.
    """

    entries: Sequences
    keys: Strings | None
    values: Sequences

    def __post_init__(self) -> None:
        self.type = ARRAY if self.keys is None else MAP

    def __len__(self) -> int:
        return self.entries.size

    @property
    def entry_numbers(self) -> Ints:
        items = self.entries.items
        return items.values if isinstance(items, Scalars) else np.empty(0, np.int64)

    def take(self, indices: Ints) -> Containers:
        return Containers(self.entries.gather(indices), self.keys, self.values)

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Containers:
        firsts = offsets_of(np.array([column.values.size for column in columns]))
        entries = [
            column.entries.with_items(Scalars(column.entry_numbers + first, "integer"))
            for column, first in zip(columns, firsts[:-1], strict=True)
        ]
        keys = [column.keys for column in columns if column.keys is not None]
        values = stack([column.values for column in columns])
        return Containers(stack(entries), Strings.join(keys) if keys else None, values)
