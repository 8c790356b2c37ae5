"""Finds the rows that two runs share, a column at a time."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import chain
from operator import ne
from typing import Any

import numpy as np

from pagebase import compute as pc
from pagebase import threads
from pagebase.arrays import (
    Ints,
    Mask,
    encode_texts,
    offsets_of,
    run_starts,
    stable_order,
    take_texts,
    to_arrow,
    to_numpy,
)
from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import cell_strings
from pagebase.rows.typed import DOUBLE, INTEGER, STRING, Typed
from pagebase.views.cells import comparable

_CELLS_AT_ONCE = 1 << 13


class Runs:
    """The rows of two runs, numbered through: first the `old_count` old ones, then the new."""

    def __init__(self, old: Iterable[Batch], new: Iterable[Batch]) -> None:
        self._batches = list(old)
        self.old_count = sum(map(len, self._batches))
        self._batches += new
        self._starts = offsets_of(np.array(list(map(len, self._batches)), np.int64))
        self._count = int(self._starts[-1])

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(each.columns for each in self._batches)))

    def rows_at(self, places: Ints) -> list[dict[str, Any]]:
        """The places are sorted."""
        groups = np.split(places, places.searchsorted(self._starts[1:-1]))
        return [
            row
            for batch, start, own in zip(self._batches, self._starts, groups, strict=False)
            if len(own)
            for row in batch.rows_at(own - start)
        ]

    def key_codes(self, key: Sequence[str]) -> Ints:
        """A number for each row, equal where the key's texts are."""

        def codes(pieces: list[Column]) -> Ints:
            column = _joined(pieces)
            if not (column and column.tag in (INTEGER, STRING) and column.gaps() is None):
                column = Typed.join(list(map(cell_strings, pieces)))
            return _typed_codes(column)

        return self._combined(key if self._count else (), codes)

    def are_unique(self, codes: Ints) -> bool:
        """Within each run."""
        sides = np.split(codes, [self.old_count])
        return all(np.bincount(side).max(initial=0) <= 1 for side in sides)

    def partners(self, keys: Ints) -> tuple[Ints, Ints]:
        """For unique keys: the old rows that the new run has too, and those new rows."""
        by_key = np.full(keys.max(initial=0) + 1, -1)
        by_key[keys[: self.old_count]] = np.arange(self.old_count)
        partners = by_key.take(keys[self.old_count :])
        new = np.flatnonzero(partners >= 0)
        return partners.take(new), new + self.old_count

    def differing(self, name: str, old: Ints, new: Ints) -> tuple[Ints, Ints]:
        """Those of the partners that may differ in the column."""
        differs = _may_differ(old, new, self.pieces(name))
        return old[differs], new[differs]

    def changed(self, keys: Ints) -> Ints:
        """For unique keys: the rows that the other run lacks, or may have with other values."""
        old, new = self.partners(keys)
        is_same = np.ones(len(new), np.bool_)
        columns = self.names if len(new) else []
        for differs in threads.in_order(
            lambda name: _may_differ(old, new, self.pieces(name)), columns, lambda: None
        ):
            is_same &= ~differs
        is_changed = np.ones(self._count, np.bool_)
        is_changed[old[is_same]] = is_changed[new[is_same]] = False
        return np.flatnonzero(is_changed)

    def unmatched(self) -> Ints:
        """The rows that are left when each has cancelled one equal row of the other run."""
        codes = self._combined(self.names, _equality_codes)
        old, new = np.split(codes, [self.old_count])
        is_left = [
            repeat_numbers(own) >= np.bincount(other, minlength=len(codes)).take(own)
            for own, other in ((old, new), (new, old))
        ]
        return np.flatnonzero(np.concatenate(is_left))

    def pieces(self, name: str) -> list[Column]:
        return [batch.column(name) for batch in self._batches]

    def _combined(self, names: Sequence[str], codes_of: Callable[[list[Column]], Ints]) -> Ints:
        return (
            combined_codes(map(codes_of, map(self.pieces, names)))
            if names
            else np.zeros(self._count, np.int64)
        )


def combined_codes(columns: Iterable[Ints]) -> Ints:
    """From codes for each column to codes for whole rows. All are below the number of rows."""
    return reduce(lambda so_far, own: encode_texts(to_arrow(so_far * len(own) + own))[0], columns)


def _joined(pieces: list[Column]) -> Typed | None:
    """None unless the cells are of one type, and some are in Arrow already."""
    tags = {piece.typed.tag for piece in pieces if piece.typed}
    if len(tags) != 1:
        return None
    [tag] = tags
    typed = [piece.typed or Typed.of(tag, piece.values()) for piece in pieces]
    return Typed.join(list(filter(None, typed))) if all(typed) else None


def _values(pieces: list[Column]) -> list[Any]:
    return list(chain.from_iterable(piece.values() for piece in pieces))


def _may_differ(old: Ints, new: Ints, pieces: list[Column]) -> Mask:
    if not (column := _joined(pieces)) or not len(column.entries):
        cell = _values(pieces).__getitem__
        marks = map(ne, map(cell, old.tolist()), map(cell, new.tolist()))
        return np.fromiter(marks, np.bool_, len(old))
    if column.codes is not None:
        old, new = column.codes.take(old), column.codes.take(new)
    # Neighbours that share an entry on each side need comparing only once.
    is_first = run_starts(old) | run_starts(new)
    old, new, last = old[is_first], new[is_first], len(column.entries) - 1
    differs = np.empty(len(old), np.bool_)
    for start in range(0, len(old), _CELLS_AT_ONCE):
        some = slice(start, start + _CELLS_AT_ONCE)
        sides = (take_texts(column.entries, side[some].clip(max=last)) for side in (old, new))
        differs[some] = to_numpy(pc.not_equal(*sides))
    if column.codes is not None:
        differs = np.where((old > last) | (new > last), old != new, differs)
    return differs if len(old) == len(is_first) else differs.take(is_first.cumsum() - 1)


def _typed_codes(column: Typed) -> Ints:
    if column.tag == INTEGER and column.codes is None:
        numbers = to_numpy(column.entries)
        if int(numbers.max()) - int(lowest := numbers.min()) < len(numbers):
            return np.asarray(numbers - lowest)
    codes, distinct = encode_texts(column.entries)
    return np.asarray(column.spread(codes, len(distinct)))


def _equality_codes(pieces: list[Column]) -> Ints:
    if column := _joined(pieces):
        if column.tag == DOUBLE:  # The sum has no negative zero.
            column = Typed(DOUBLE, to_arrow(to_numpy(column.entries) + 0.0), column.codes)
        return _typed_codes(column)
    values = _values(pieces)
    if not set(map(type, values)).isdisjoint({float, tuple, list, dict}):
        values = list(map(comparable, values))
    places = {value: place for place, value in enumerate(values)}
    return np.fromiter(map(places.__getitem__, values), np.int64, len(values))


def repeat_numbers(codes: Ints) -> Ints:
    """How many equal codes come before each."""
    order, places = stable_order(codes), np.arange(len(codes))
    numbers = np.empty(len(codes), np.int64)
    numbers[order] = places - np.maximum.accumulate(places * run_starts(codes.take(order)))
    return numbers
