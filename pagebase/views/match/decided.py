"""What the user's decisions imply: if A is B and B is C, then A is C, also while B is gone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pagebase.store.catalog.matches import Decision


class Decided:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._decisions = list(decisions)
        self._groups: dict[str, list[str]] = {}
        for each in self._decisions:
            one, other = (self._groups.setdefault(row, [row]) for row in each[:2])
            if each.is_same and one is not other:
                one += other
                self._groups.update(dict.fromkeys(other, one))
        self._apart = {
            frozenset(map(self._group, each[:2])) for each in self._decisions if not each.is_same
        }

    def contradicted(self) -> Decision | None:
        """A decision that two rows differ, which other decisions make the same."""
        joined = (it for it in self._decisions if self._group(it.one) == self._group(it.other))
        return next((it for it in joined if not it.is_same), None)

    def settles(self, one: str, other: str) -> bool:
        groups = frozenset((self._group(one), self._group(other)))
        return len(groups) == 1 or groups in self._apart

    def pairs(self, references: Sequence[str]) -> tuple[list[tuple[int, int]], ...]:
        """Pairs of rows that are the same, and pairs that differ, given each row's reference."""
        rows = defaultdict(list)
        for row, reference in enumerate(references):
            if reference in self._groups:
                rows[self._group(reference)].append(row)
        same = [pair for own in rows.values() for pair in pairwise(own)]
        return same, [(rows[a][0], rows[b][0]) for a, b in self._apart if a in rows and b in rows]

    def _group(self, reference: str) -> str:
        return self._groups.get(reference, [reference])[0]
