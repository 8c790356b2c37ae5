"""Kernels that visit every row below some nodes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, cuts_by_weight, expand_ranges, offsets_of
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.values.column import Strings
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

_SUBTREE_BLOCK: Threshold = 200_000


class Subtrees(NamedTuple):
    """The rows of the subtrees of `tops`, attributes included, end to end.

    A place is an index into `rows`. `owners` has the index of each place's top.
    """

    segment: Segment
    tops: Ints
    owners: Ints
    rows: Ints
    bounds: Ints
    """Each top's place, and lastly where they all end."""

    def stops(self, places: Ints) -> Ints:
        """The place after each one's own subtree."""
        rows = self.rows.take(places)
        return np.asarray(places + self.segment.ends(rows) - rows)


def map_subtrees(
    segment: Segment, tops: Ints, kernel: Callable[[Subtrees], Strings], deadline: Deadline
) -> Strings:
    """One string for each top. A block at a time, since a kernel needs many arrays of rows."""
    sizes = segment.ends(tops) - tops
    cuts = cuts_by_weight(sizes, _SUBTREE_BLOCK)
    parts = []
    for block, lengths in zip(np.split(tops, cuts), np.split(sizes, cuts), strict=True):
        deadline.check()
        trees = Subtrees(segment, block, *expand_ranges(block, lengths), offsets_of(lengths))
        parts.append(kernel(trees))
    return parts[0] if len(parts) == 1 else Strings.join(parts)
