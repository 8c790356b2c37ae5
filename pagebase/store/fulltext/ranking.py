"""Ranks by BM25, with the statistics of just the pages that a snapshot sees.

So the same pages get the same scores, however the index was built and whatever else it holds.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Mask
from pagebase.store.fulltext.part import FIELDS, K1, B, Floats, PageText, Part, Slots
from pagebase.store.fulltext.syntax import Not, Search, Term

_DECIMALS = 4


class Ranking(NamedTuple):
    """Best first. Equal scores are in the order of their versions."""

    versions: Slots
    scores: Floats


class Corpus:
    """Arrays are aligned with `versions`, which ascend.

    Each part comes with the place of each of its slots among them, or -1.
    """

    def __init__(self, versions: Slots, parts: Sequence[tuple[Part, Slots]]) -> None:
        self.versions = versions
        self._parts: list[tuple[Part, Slots]] = []
        # Each array has one more entry, which takes what is written to place -1.
        self._owners, self._slots = np.full((2, len(versions) + 1), -1)
        lengths = {field: np.ones(len(versions) + 1) for field in FIELDS}
        for part, all_places in parts:
            places = np.where(self._owners[all_places] < 0, all_places, -1)
            if (places >= 0).any():
                self._owners[places], self._slots[places] = len(self._parts), range(len(places))
                for field in FIELDS:
                    lengths[field][places] = part.columns[field]
                self._parts.append((part, places))
        self._norms = {
            field: K1 * (1 - B + B * own[:-1] * len(versions) / max(own[:-1].sum(), 1))
            for field, own in lengths.items()
        }

    def page(self, version: int) -> PageText:
        place = self.versions.searchsorted(version)
        return self._parts[int(self._owners[place])][0].page(int(self._slots[place]))

    def rank(
        self,
        search: Search | None,
        check: Callable[[], None],
        also: Callable[[Term], Mask] | None = None,
    ) -> Ranking:
        """`also` gives pages that count as having a term, whatever their text."""

        def evaluate(node: Search) -> tuple[Mask, Floats]:
            """Which pages match, and their scores, which are 0 for the others."""
            if isinstance(node, Term):
                scores = self._scores(node, check)
                return (scores > 0) | also(node) if also else scores > 0, scores
            if isinstance(node, Not):
                return ~evaluate(node.operand)[0], np.zeros(len(self.versions))
            matches, scores = evaluate(node.operands[0])
            for operand in node.operands[1:]:
                if node.needs_all and not matches.any():
                    break
                more, added = evaluate(operand)
                matches = matches & more if node.needs_all else matches | more
                scores += added
            return matches, scores * matches

        if search is None:
            return Ranking(self.versions[:0], np.zeros(0))
        matches, scores = evaluate(search)
        places = np.flatnonzero(matches)
        places = places[np.argsort(-scores[places].round(2 * _DECIMALS), kind="stable")]
        return Ranking(self.versions[places], scores[places].round(_DECIMALS))

    def _scores(self, term: Term, check: Callable[[], None]) -> Floats:
        """The sum of the title's score and the text's. A phrase or a prefix counts as one word."""
        total = len(self.versions)
        scores = np.zeros(total)
        counts_in = {field: np.zeros(total + 1) for field in FIELDS}
        for part, places in self._parts:
            for field, slots, found in part.counts(term):
                check()
                counts_in[field][places[slots]] += found
        for field, counts in counts_in.items():
            holders = np.flatnonzero(counts[:-1] > 0)
            scores[holders] += counts[holders] / (counts[holders] + self._norms[field][holders])
        frequency = np.count_nonzero(scores > 0)
        return scores * ((K1 + 1) * math.log1p((total - frequency + 0.5) / (frequency + 0.5)))
