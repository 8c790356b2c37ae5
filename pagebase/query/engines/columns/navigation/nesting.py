"""The ancestor and preceding axes, by arithmetic on where nodes start and end."""

from functools import cached_property

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns.navigation.slices import Need, Slices, first_failing
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.forest import Forest


class Nesting:
    """Distinct nodes in document order. One's level is how many of the others hold it."""

    def __init__(self, pool: Ints, forest: Forest) -> None:
        self._pool = pool
        self._forest = forest
        self._ends = forest.ends(pool)
        self._sorted_ends = np.sort(self._ends, kind="stable")

    def ancestors(self, ids: Ints, *, with_self: bool) -> Slices:
        counts = self._pool.searchsorted(ids + with_self) - self._ended_by(ids)
        return Slices(Nodes(self._pool), np.zeros_like(counts), counts, ids, self._at_level)

    def preceding(self, ids: Ints, need: Need) -> Slices:
        """In the order of their ends, the preceding nodes do lie side by side."""
        starts, stops = self._pool.searchsorted(self._forest.roots(ids)), self._ended_by(ids)
        if (self._pool.searchsorted(ids) == stops).all():
            return Slices(Nodes(self._pool), starts, stops)
        if need < Need.ORDER:
            return Slices(Nodes(self._pool.take(self._ends.argsort(kind="stable"))), starts, stops)
        return Slices(Nodes(self._pool), starts, stops, ids, self._past_ancestors)

    def _ended_by(self, ids: Ints) -> Ints:
        return self._sorted_ends.searchsorted(ids, "right")

    @cached_property
    def _by_level(self) -> tuple[Ints, Ints]:
        """Sorted keys of level and id, and the index in the pool of each."""
        levels = np.arange(len(self._pool)) - self._ended_by(self._pool)
        keys = levels * self._stride + self._pool
        order = keys.argsort(kind="stable")
        return keys.take(order), order

    @cached_property
    def _stride(self) -> int:
        return int(self._sorted_ends.max(initial=0))

    def _at_level(self, ids: Ints, levels: Ints) -> Ints:
        """A node's ancestor is the last of that level to start before it."""
        keys, order = self._by_level
        places: Ints = keys.searchsorted(levels * self._stride + ids, "right") - 1
        return order.take(places)

    def _past_ancestors(self, ids: Ints, ranks: Ints) -> Ints:
        """The index of the node that has this rank once the context's ancestors are left out."""

        def comes_before(some: Ints, levels: Ints) -> Ints:
            return self._at_level(ids.take(some), levels) - levels <= ranks.take(some)

        depths = self._pool.searchsorted(ids) - self._ended_by(ids)
        return np.asarray(ranks + first_failing(np.zeros_like(depths), depths, comes_before))


def without_shared_ancestors(ancestors: Slices, ids: Ints, groups: Ints) -> Slices:
    """Leaves out those that the context before, in the same group, has too."""
    earlier = np.roll(ids, 1)
    earlier[run_starts(groups) | (earlier > ids)] = 0
    pool, locate = ancestors.items, ancestors.locate
    assert locate and isinstance(pool, Nodes)

    def is_shared(some: Ints, levels: Ints) -> Mask:
        return pool.ids.take(locate(ids.take(some), levels)) < earlier.take(some)

    return ancestors.between(
        first_failing(ancestors.starts, ancestors.stops, is_shared), ancestors.stops
    )
