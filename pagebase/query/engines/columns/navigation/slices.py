"""Sequences that share their items, so that their lengths may add up to far more than memory."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, Mask, expand_ranges, offsets_of
from pagebase.query.engines.columns.declined import check_size
from pagebase.query.engines.columns.navigation.axis_result import AxisResult
from pagebase.query.engines.columns.values.column import Column, Nodes
from pagebase.query.engines.columns.values.sequences import Sequences


class Need(IntEnum):
    """What matters to whoever asks for a sequence."""

    SET = 0
    COUNT = 1
    """How often each item occurs, too."""
    ORDER = 2


class Slices(NamedTuple):
    """Iteration i has `items[starts[i]:stops[i]]`.

    Ancestors and preceding nodes do not lie side by side. For them, `locate` gives the index in
    `items` for a context node and a number in its range.
    """

    items: Column
    starts: Ints
    stops: Ints
    contexts: Ints | None = None
    locate: Callable[[Ints, Ints], Ints] | None = None
    whole: Sequences | None = None
    """The same sequences, if they have been listed already."""

    @classmethod
    def of(cls, value: Sequences, places: Ints | None = None) -> Slices:
        slices = cls(value.items, value.offsets[:-1], value.offsets[1:], whole=value)
        return slices if places is None else slices.take(places)

    @property
    def counts(self) -> Ints:
        return self.stops - self.starts if self.whole is None else self.whole.counts

    @property
    def overlap(self) -> bool:
        """Whether work on each item once is less than work on each sequence."""
        return self.whole is None and bool(self.counts.sum() > 2 * len(self.items))

    def take(self, places: Ints) -> Slices:
        """For another loop, whose iteration i has the sequence of this one's `places[i]`."""
        contexts = None if self.contexts is None else self.contexts.take(places)
        starts, stops = self.starts.take(places), self.stops.take(places)
        return Slices(self.items, starts, stops, contexts, self.locate)

    def between(self, starts: Ints, stops: Ints) -> Slices:
        return Slices(self.items, starts, stops, self.contexts, self.locate)

    def with_items(self, items: Column) -> Slices:
        """Plain slices of the same shape."""
        return Slices(items, self.starts, self.stops)

    def spread(self, owners: Sequences) -> Slices:
        """From a sequence for each of these optional items, to one for each of their iterations."""
        if owners.is_single:
            return self
        if not len(owners.items):
            return Slices.of(owners)
        is_filled = owners.any_of()
        taken = self.take(np.maximum(is_filled.cumsum() - 1, 0))
        return taken.between(taken.starts, np.where(is_filled, taken.stops, taken.starts))

    def window(self, firsts: Ints | int, stops: Ints | int, *, from_end: bool = False) -> Slices:
        """The items from index `firsts` to before `stops` of each, as far as they go."""
        counts = self.counts
        firsts = np.minimum(firsts, counts)
        stops = np.maximum(np.minimum(stops, counts), firsts)
        if from_end:
            return self.between(self.stops - stops, self.stops - firsts)
        return self.between(self.starts + firsts, self.starts + stops)

    def listed(self) -> Sequences:
        if self.whole is not None:
            return self.whole
        if isinstance(self.items, Nodes) and self.locate is None:
            owners, ids = AxisResult(self.items.ids, self.starts, self.stops).pairs()
            return Sequences(len(self.starts), owners, Nodes(ids))
        check_size((counts := self.counts).sum())
        owners, indices = expand_ranges(self.starts, counts)
        if self.locate and self.contexts is not None:
            indices = self.locate(self.contexts.take(owners), indices)
        return Sequences(len(counts), owners, self.items.take(indices))

    def trimmed(self) -> Slices:
        """The same sequences as plain slices, with no item that none of them has."""
        if self.locate:
            return Slices.of(self.listed())
        places = len(self.items) + 1
        opened = np.bincount(self.starts, minlength=places)
        opened -= np.bincount(self.stops, minlength=places)
        return self.keep(opened.cumsum()[:-1] > 0)

    def keep(self, passes: Mask) -> Slices:
        """Of plain slices, only the items that pass."""
        if passes.all():
            return self
        return self.mapped(self.items.take(np.flatnonzero(passes)), offsets_of(passes))

    def mapped(self, items: Column, offsets: Ints) -> Slices:
        """Plain slices, with `items[offsets[i]:offsets[i + 1]]` in place of item i."""
        return Slices(items, offsets.take(self.starts), offsets.take(self.stops))

    def are_in_document_order(self) -> bool:
        """Whether each plain slice is of nodes that ascend."""
        if not isinstance(self.items, Nodes) or not len(ids := self.items.ids):
            return False
        descents = offsets_of(ids[1:] <= ids[:-1])
        firsts, lasts = (descents.take(at, mode="clip") for at in (self.starts, self.stops - 1))
        return bool((lasts <= firsts).all())


def first_failing(starts: Ints, stops: Ints, holds: Callable[[Ints, Ints], Mask]) -> Ints:
    """A binary search in every range at once, for a test that holds up to some point.

    `holds` takes the numbers of some ranges, and a member of each.
    """
    starts, stops = starts.copy(), stops.copy()
    pending = np.flatnonzero(starts < stops)
    while len(pending):
        middles = (starts.take(pending) + stops.take(pending)) >> 1
        is_before = holds(pending, middles)
        starts[pending[is_before]] = middles[is_before] + 1
        stops[pending[~is_before]] = middles[~is_before]
        pending = pending[starts.take(pending) < stops.take(pending)]
    return starts
