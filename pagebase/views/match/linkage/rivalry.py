"""A record's candidates in one other view compete for it, unless that view has duplicates."""

import numpy as np

from pagebase.arrays import Ints, stable_order
from pagebase.views.match.linkage.terms import Floats, ranks_in_runs
from pagebase.views.match.linkage.weights import IMAGINED

_PASSES = 5
# Log-odds at which a pair is a match on its own merits.
_STRONG = 4.5
_LEAST_FREEDOM, _LEAST_FREEDOM_WITHIN = 0.002, 0.3
# The share of rows that choose a partner who is taken: from mere look-alikes, and from duplicates.
_SURPLUS_LIMITS = 0.08, 0.3
# Which candidate shows how alike a record's non-matches are, counted from 0.
_BYSTANDER = 3


class Rivalry:
    """A *contest* is one record's choice among the records of one view.

    Arrays with two rows are by side of the pair.
    """

    def __init__(self, sources: Ints, left: Ints, right: Ints) -> None:
        self._sizes = np.bincount(sources)
        ends, views = np.stack([left, right]), len(self._sizes)
        self._own = sources[ends]
        self._contests = ends * views + self._own[::-1]
        self.is_within = views == 1
        self._least_freedom = _LEAST_FREEDOM_WITHIN if self.is_within else _LEAST_FREEDOM
        # By view: how freely a second of its records joins an entity, from 0 to 1.
        self._freedom = np.full(views, self._least_freedom)

    @property
    def larger_sizes(self) -> Ints:
        """By pair: how many records the larger of its views has."""
        return self._sizes[self._own].max(axis=0)  # type: ignore[no-any-return]

    def probabilities(self, evidence: Floats, sharpness: float = 1) -> Floats:
        """From log-odds, by belief propagation: a rival counts as far as it is not taken itself."""
        odds = np.exp(np.clip(evidence * sharpness, -30, 30, dtype=np.float64))
        freedom = (self._freedom**sharpness)[self._own[::-1]]
        free = np.ones(self._contests.shape)
        for _ in range(_PASSES):
            for side in (0, 1):
                claims = odds * free[::-1]
                totals = np.bincount(self._contests.ravel(), claims.ravel())
                rivals = np.maximum(totals[self._contests[side]] - claims[side], 0)
                free[side] = (1 - freedom[side]) / (1 + rivals) + freedom[side]
        odds *= free[0] * free[1]
        return odds / (1 + odds)  # type: ignore[no-any-return]

    def crowding(self, similarity: Floats, least: float, most: float) -> Floats:
        """By pair: how similar the also-rans of its two contests are.

        In a view with duplicates they may be matches, so there they count less.
        """
        contests, values = self._contests.ravel(), np.tile(similarity, 2)
        order = stable_order(contests << 16 | ((1 - values.clip(0, 1)) * 0xFFFF).astype(np.int64))
        bystanders = order[ranks_in_runs(contests[order]) == _BYSTANDER]
        levels = np.full(contests.max() + 1, least)
        levels[contests[bystanders]] = values[bystanders].clip(least, most)
        counted = 1.01 - self._freedom[self._own[::-1]]
        return np.average(levels[self._contests], axis=0, weights=counted)

    def overlap(self, sure: Floats) -> Floats:
        """By pair: the share of the smaller view's records that have a partner in the other."""
        view_pairs = self._own[0] * len(self._sizes) + self._own[1]
        matched = np.bincount(view_pairs, sure)[view_pairs]
        return (matched + IMAGINED / 3) / (self._sizes[self._own].min(axis=0) + IMAGINED)  # type: ignore[no-any-return]

    def estimate_duplicates(self, evidence: Floats) -> None:
        """A view has them as far as its records choose the same strong partners."""
        highest = np.full(self._contests.max() + 1, -np.inf)
        np.maximum.at(highest, self._contests.ravel(), np.tile(evidence, 2))
        chooses = (highest[self._contests] == evidence) & (evidence > _STRONG)
        views = len(self._sizes)
        seekers = np.bincount(self._own[chooses], minlength=views)
        partners = np.bincount(np.unique(self._contests[::-1][chooses]) % views, minlength=views)
        surplus = (seekers - partners) / (seekers + IMAGINED)
        freedom = np.interp(surplus, _SURPLUS_LIMITS, (0, 1)) ** 2
        self._freedom = np.maximum(freedom, self._least_freedom)
