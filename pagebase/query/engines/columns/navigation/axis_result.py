"""What an axis reaches from each of many context nodes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask, expand_ranges, offsets_of
from pagebase.query.engines.columns.declined import check_size


class AxisResult(NamedTuple):
    """Context i reaches `pool[starts[i]:stops[i]]`, in document order.

    Ranges may overlap. Every item of a list reaches most of the others along a sibling axis, and
    this form lets a step filter them, and take the first, without listing all the pairs.
    """

    pool: Ints
    starts: Ints
    stops: Ints
    fills_pool: bool = False
    """Whether the ranges are known to lie end to end over the whole pool."""

    @classmethod
    def tiled(cls, pool: Ints, offsets: Ints) -> AxisResult:
        return cls(pool, offsets[:-1], offsets[1:], fills_pool=True)

    @classmethod
    def of_pairs(cls, contexts: Ints, nodes: Ints, context_count: int) -> AxisResult:
        """From pairs that are sorted by context, then by node."""
        offsets = offsets_of(np.bincount(contexts, minlength=context_count))
        return cls.tiled(nodes, offsets)

    @classmethod
    def of_optional(cls, nodes: Ints, is_reached: Mask) -> AxisResult:
        """From one candidate for each context."""
        if is_reached.all():
            return cls.tiled(nodes, np.arange(len(nodes) + 1))
        offsets = offsets_of(is_reached)
        return cls.tiled(nodes[is_reached], offsets)

    @classmethod
    def of_all(cls, nodes: Ints) -> AxisResult:
        """As from one context."""
        return cls.tiled(nodes, np.array([0, len(nodes)]))

    @classmethod
    def of_none(cls, context_count: int) -> AxisResult:
        return cls.tiled(NO_INTS, np.zeros(context_count + 1, np.int64))

    @classmethod
    def join(cls, parts: Sequence[AxisResult]) -> AxisResult:
        """The contexts of each part in turn."""
        if len(parts) <= 1:
            return parts[0] if parts else cls(NO_INTS, NO_INTS, NO_INTS)
        firsts = [0, *accumulate(len(part.pool) for part in parts)]
        if all(part.fills_pool for part in parts):
            stops = [part.stops + firsts[i] for i, part in enumerate(parts)]
            return cls.tiled(
                np.concatenate([it.pool for it in parts]), np.concatenate([[0], *stops])
            )
        return cls(
            np.concatenate([part.pool for part in parts]),
            np.concatenate([part.starts + firsts[i] for i, part in enumerate(parts)]),
            np.concatenate([part.stops + firsts[i] for i, part in enumerate(parts)]),
        )

    @property
    def is_tiled(self) -> bool:
        """Whether each range starts where the one before it stops."""
        return self.fills_pool or bool((self.starts[1:] == self.stops[:-1]).all())

    def trimmed(self) -> AxisResult:
        """The same, with no node in the pool that no context reaches."""
        if self.fills_pool:
            return self
        if self.is_tiled:
            first, last = self.starts[0], self.stops[-1]
            if first == 0:
                return AxisResult(self.pool[:last], self.starts, self.stops, fills_pool=True)
            return AxisResult(
                self.pool[first:last], self.starts - first, self.stops - first, fills_pool=True
            )
        counts = self.stops - self.starts
        if counts.sum() <= len(self.pool):
            offsets = offsets_of(counts)
            members = expand_ranges(self.starts, counts)[1]
            return AxisResult.tiled(self.pool.take(members), offsets)
        places = len(self.pool) + 1
        opened = np.bincount(self.starts, minlength=places)
        opened -= np.bincount(self.stops, minlength=places)
        return self.keep(opened.cumsum()[:-1] > 0)

    def keep(self, passes: Mask) -> AxisResult:
        """Only the nodes of the pool that pass."""
        kept = np.flatnonzero(passes)
        if len(self.starts) * 8 < len(passes):
            starts, stops = kept.searchsorted(self.starts), kept.searchsorted(self.stops)
        else:
            kept_before = offsets_of(passes)
            starts, stops = kept_before.take(self.starts), kept_before.take(self.stops)
        return AxisResult(self.pool.take(kept), starts, stops, self.fills_pool)

    def without_repeats(self, groups: Ints) -> AxisResult:
        """Clips ranges that cover what an earlier one of the same sorted group does."""
        lift = groups * (len(self.pool) + 1)
        starts, stops = self.starts + lift, self.stops + lift
        if not (starts[1:] >= starts[:-1]).all():
            order = starts.argsort(kind="stable")
            starts, stops = starts[order], stops[order]
        stops = np.maximum.accumulate(stops)
        np.maximum(starts[1:], stops[:-1], out=starts[1:])
        return AxisResult(self.pool, starts - lift, stops - lift)

    def pairs(self, labels: Ints | None = None) -> tuple[Ints, Ints]:
        """Every (context, node), sorted by both. With `labels`, a context is given as its label."""
        counts = self.stops - self.starts
        check_size(total := counts.sum())
        if len(counts) and self.is_tiled:
            nodes = self.pool[self.starts[0] : self.stops[-1]]
            if labels is not None and labels[0] == labels[-1] == 0 and not labels.any():
                return np.zeros(total, np.int64), nodes
            if counts.max() <= 1:
                owners = np.flatnonzero(counts)
                return owners if labels is None else labels.take(owners), nodes
            return np.repeat(np.arange(len(counts)) if labels is None else labels, counts), nodes
        owners, members = expand_ranges(self.starts, counts)
        return owners if labels is None else labels.take(owners), self.pool.take(members)
