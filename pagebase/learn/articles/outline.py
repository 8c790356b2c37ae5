"""An extract as arrays, in which the rules for the body are written."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pagebase.learn.articles.extract import Extract, Trait
from pagebase.learn.articles.weights import Length

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]


class Outline:
    """A page's lines and regions as arrays, and the ways from the one to the other."""

    def __init__(self, page: Extract) -> None:
        self.genre, self.headline, self.lead = page.genre, page.headline, page.lead
        self.size = np.array(page.sizes, float)
        self._traits = np.array(page.traits)
        self.start, self.stop, self.role, self.group = np.array(page.regions).T
        self.link, self.chosen = self.has(Trait.LINK), self.has(Trait.CHOSEN)
        self.prose = (self.size >= Length.PROSE) & ~self.link

    def has(self, traits: Trait) -> Mask:
        return np.asarray(self._traits & traits > 0)

    def in_regions(self, per_line: Numbers) -> Numbers:
        """The sum over each region's lines."""
        before = running_sum(per_line)
        return np.asarray(before[self.stop] - before[self.start])

    def sum_by_group(self, per_region: Numbers) -> Numbers:
        """For each region, the sum over all that look like it."""
        return np.asarray(np.bincount(self.group, per_region)[self.group])

    def lines_of(self, regions: Mask) -> Mask:
        ends = len(self.size) + 1
        opened = np.bincount(self.start[regions], minlength=ends)
        closed = np.bincount(self.stop[regions], minlength=ends)
        return np.asarray(np.cumsum(opened - closed)[:-1] > 0)

    def parent_group(self, line: int) -> int:
        """That of the innermost element that holds this line and others."""
        return int(self.group[(self.holding(line) & (self.stop - self.start > 1)).argmax()])

    def holding(self, line: int | None) -> Mask:
        at = -1 if line is None else line
        return np.asarray((self.start <= at) & (at < self.stop))


def running_sum(values: Numbers) -> Numbers:
    """The sum of the values before each place, and lastly of all."""
    return np.concatenate([[0], np.cumsum(values)])
