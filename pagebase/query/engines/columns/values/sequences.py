"""The value of an expression in every iteration of a loop at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask, expand_ranges, offsets_of
from pagebase.query.engines.columns.declined import Failed, check_size
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    INTEGER,
    NO_ITEMS,
    Column,
    Scalars,
    assemble,
    concatenate,
)


class Sequences:
    """One sequence for each of `size` iterations.

    The items lie end to end, and `iterations`, which is sorted, says whose each one is.
    """

    __slots__ = ("_counts", "_iterations", "_offsets", "is_single", "items", "size")

    def __init__(self, size: int, iterations: Ints | None, items: Column) -> None:
        self.size = size
        self.items = items
        self.is_single = iterations is None or (
            len(iterations) == size and bool((iterations[1:] != iterations[:-1]).all())
        )
        """Whether every sequence has exactly one item."""
        self._iterations = iterations
        self._counts: Ints | None = None
        self._offsets: Ints | None = None

    @property
    def iterations(self) -> Ints:
        if self._iterations is None:
            self._iterations = np.arange(self.size)
        return self._iterations

    @property
    def counts(self) -> Ints:
        if self._counts is None:
            if self.is_single or self.size == 1:
                self._counts = np.full(self.size, 1 if self.is_single else len(self.items))
            elif len(self.items) > 32 * self.size:
                self._counts = np.diff(self.iterations.searchsorted(np.arange(self.size + 1)))
            else:
                self._counts = np.bincount(self.iterations, minlength=self.size)
        return self._counts

    @property
    def offsets(self) -> Ints:
        if self._offsets is None:
            self._offsets = offsets_of(self.counts)
        return self._offsets

    @property
    def has_several(self) -> bool:
        """Whether any sequence has more than one item."""
        if self.is_single or len(self.items) > self.size:
            return not self.is_single
        return bool((self.iterations[1:] == self.iterations[:-1]).any())

    def positions(self) -> Ints:
        """Each item's position in its sequence, from 1."""
        return np.arange(1, len(self.items) + 1) - self.offsets.take(self.iterations)

    def any_of(self, holds: Mask | None = None) -> Mask:
        """For each iteration: whether it has an item, or one that `holds`."""
        if self.is_single:
            return np.ones(self.size, np.bool_) if holds is None else holds
        found = np.zeros(self.size, np.bool_)
        found[self.iterations if holds is None else self.iterations[holds]] = True
        return found

    def with_items(self, items: Column) -> Sequences:
        """The same shape around other items."""
        return Sequences(self.size, None if self.is_single else self._iterations, items)

    def numbered(self) -> Sequences:
        """The same shape around each item's index in `items`."""
        return self.with_items(Scalars(np.arange(len(self.items)), INTEGER))

    def pick(self, indices: Ints) -> Sequences:
        """Just these items. They must not move from one iteration past another's."""
        iterations = indices if self.is_single else self.iterations.take(indices)
        return Sequences(self.size, iterations, self.items.take(indices))

    def keep(self, mask: Mask) -> Sequences:
        return self if mask.all() else self.pick(np.flatnonzero(mask))

    def window(self, firsts: Ints | int, stops: Ints | int) -> Sequences:
        """The items from index `firsts` to before `stops` of each sequence, as far as they go."""
        firsts = np.maximum(firsts, 0)
        lengths = np.maximum(np.minimum(stops, self.counts) - firsts, 0)
        iterations, indices = expand_ranges(self.offsets[:-1] + firsts, lengths)
        return Sequences(self.size, iterations, self.items.take(indices))

    def gather(self, sources: Ints) -> Sequences:
        """For another loop: its iteration i has the sequence of this one's `sources[i]`."""
        if self.is_single:
            return singles(self.items.take(sources))
        counts = self.counts.take(sources)
        check_size(counts.sum())
        iterations, indices = expand_ranges(self.offsets.take(sources), counts)
        return Sequences(len(sources), iterations, self.items.take(indices))

    def collect(self, targets: Ints, size: int) -> Sequences:
        """For an outer loop: joins the sequences that share a target. `targets` is sorted."""
        if size == 1:
            return whole(self.items)
        iterations = targets if self.is_single else targets.take(self.iterations)
        return Sequences(size, iterations, self.items)

    def optional(self) -> Sequences:
        if self.has_several:
            raise Failed(
                "several items where at most one is allowed", "XPTY0004", iterations=self.counts > 1
            )
        return self

    def required(self) -> Column:
        if not self.is_single:
            raise Failed(
                "no item, or several, where exactly one is needed",
                "XPTY0004",
                iterations=self.counts != 1,
            )
        return self.items

    def filled(self, default: Column) -> Column:
        """The one item of each iteration, or else the one item of `default`."""
        if self.optional().is_single:
            return self.items
        indices = np.full(self.size, len(self.items))
        indices[self.iterations] = np.arange(len(self.items))
        return concatenate([self.items, default]).take(indices)


def singles(items: Column) -> Sequences:
    return Sequences(len(items), None, items)


def booleans(values: Mask) -> Sequences:
    return singles(Scalars(values, BOOLEAN))


def integers(values: Ints) -> Sequences:
    return singles(Scalars(values.astype(np.int64, copy=False), INTEGER))


def empties(size: int) -> Sequences:
    return Sequences(size, NO_INTS, NO_ITEMS)


def whole(items: Column) -> Sequences:
    """All the items as the sequence of a single iteration."""
    return Sequences(1, np.zeros(len(items), np.int64), items)


def chain(parts: Sequence[Sequences], size: int) -> Sequences:
    """The comma operator: in each iteration, the first part's items, then the second's."""
    parts = [part for part in parts if len(part.items)]
    if len(parts) <= 1:
        return parts[0] if parts else empties(size)
    counts = np.sum([part.counts for part in parts], axis=0)
    check_size(counts.sum())
    next_places = offsets_of(counts)[:-1]
    pieces = []
    for part in parts:
        places = next_places if part.is_single else expand_ranges(next_places, part.counts)[1]
        pieces.append((places, part.items))
        next_places = next_places + part.counts
    return Sequences(size, np.repeat(np.arange(size), counts), assemble(pieces))


def stack(parts: Sequence[Sequences]) -> Sequences:
    """One loop that runs through the iterations of each part in turn."""
    items = concatenate([part.items for part in parts])
    if all(part.is_single for part in parts):
        return singles(items)
    firsts = offsets_of(np.array([part.size for part in parts]))
    iterations = [part.iterations + first for part, first in zip(parts, firsts[:-1], strict=True)]
    return Sequences(int(firsts[-1]), np.concatenate(iterations), items)


def pair_up(left: Sequences, right: Sequences) -> tuple[Ints | None, Column, Column]:
    """The iterations in which both optional values exist (None for all), and the two items."""
    if left.optional().is_single and right.optional().is_single:
        return None, left.items, right.items
    in_both = left.any_of() & right.optional().any_of()
    left, right = left.keep(in_both[left.iterations]), right.keep(in_both[right.iterations])
    return left.iterations, left.items, right.items
