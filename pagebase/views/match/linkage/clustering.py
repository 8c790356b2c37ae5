"""From links between rows to entities, by average linkage under the user's decisions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from pagebase.arrays import Ints
from pagebase.views.match.linkage.records import Records
from pagebase.views.match.linkage.terms import Floats

Pair = tuple[int, int]

# A record has only so many candidates, so in a large entity most pairs were never compared.
_MOST_LINKS_EXPECTED = 3
_WEAKEST_SUPPORT = 0.01


class Clusters:
    """Each cluster is known by one of its rows, its root."""

    def __init__(self, sources: Sequence[int], different: Iterable[Pair]) -> None:
        self._sources = sources
        self._parents = list(range(len(sources)))
        self._best = [0.0] * len(sources)
        # By root: the rows that it must stay apart from.
        self._apart: dict[int, list[int]] = defaultdict(list)
        self.keep_apart(different)

    def keep_apart(self, pairs: Iterable[Pair]) -> None:
        """Unless they are together already."""
        for one, other in pairs:
            self._apart[self.root(one)].append(other)
            self._apart[self.root(other)].append(one)

    def root(self, row: int) -> int:
        parents = self._parents
        while parents[row] != row:
            parents[row] = row = parents[parents[row]]
        return row

    def join(self, one: int, other: int, score: float) -> bool:
        """Whether they are now together. The root of `one` stays a root."""
        kept, gone = self.root(one), self.root(other)
        if kept != gone:
            if any(self.root(row) == kept for row in self._apart.get(gone, ())):
                return False
            self._parents[gone] = kept
            if gone in self._apart:
                self._apart[kept] += self._apart.pop(gone)
        self._best[one] = max(self._best[one], score)
        self._best[other] = max(self._best[other], score)
        return True

    def join_alike(self, records: Records) -> None:
        """Rows that are spelled alike, as far as the decisions allow."""
        firsts: dict[int, list[int]] = {}
        for row in np.flatnonzero(records.of_row >= 0).tolist():
            own = firsts.setdefault(records.of_row[row], [])
            if not any(self.join(first, row, 1) for first in own):
                own.append(row)

    def join_linked(self, left: Ints, right: Ints, scores: Floats, threshold: float) -> None:
        """Best link first. Two clusters join if their links reach the threshold on average."""
        order = np.argsort(-scores, kind="stable")
        order = order[scores[order] >= min(threshold, _WEAKEST_SUPPORT)]
        links = list(zip(*(each[order].tolist() for each in (left, right, scores)), strict=True))
        support: dict[int, list[tuple[int, float]]] = defaultdict(list)
        linked: dict[int, set[int]] = defaultdict(set)
        for one, other, score in links:
            for row, partner in (one, other), (other, one):
                support[self.root(row)].append((partner, score))
                if score >= threshold:
                    linked[self.root(row)].add(row)
        is_within = len(set(self._sources)) == 1
        for one, other, score in links:
            if score < threshold:
                break
            kept, gone = self.root(one), self.root(other)
            if len(support[kept]) < len(support[gone]):
                kept, gone = gone, kept
            if kept != gone:
                total = sum(each for row, each in support[gone] if self.root(row) == kept)
                expected = self._links_expected(linked[kept], linked[gone], is_within)
                if total < threshold * expected or not self.join(kept, gone, 0):
                    continue
                support[kept] += support.pop(gone)
                linked[kept] |= linked.pop(gone)
            self.join(one, other, score)

    def _links_expected(self, one: set[int], other: set[int], is_within: bool) -> int:
        """Rows of one view are compared only if there is no other view."""
        few, many = sorted((one, other), key=len)
        expected = 0
        for row in few:
            partners = (it for it in many if is_within or self._sources[it] != self._sources[row])
            expected += sum(1 for _ in zip(range(_MOST_LINKS_EXPECTED), partners, strict=False))
        return expected

    def roots(self) -> Ints:
        return np.array(list(map(self.root, range(len(self._parents)))), np.int64)

    def best_links(self) -> Floats:
        """By row: its best link within its cluster, or 0 if it is alone."""
        return np.array(self._best)
