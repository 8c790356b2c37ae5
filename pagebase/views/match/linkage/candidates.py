"""Blocking: finds the few pairs that are worth comparing, in time linear in the records.

Each record looks up its rarest terms until it has visited a fixed number of records, and keeps
those with which it shares most.
"""

from collections.abc import Iterator
from itertools import chain, combinations, pairwise

import numpy as np

from pagebase import threads
from pagebase.arrays import (
    NO_INTS,
    Ints,
    cuts_by_weight,
    expand_ranges,
    offsets_of,
    run_starts,
    sorted_distinct,
    stable_order,
)
from pagebase.deadline import Deadline
from pagebase.views.match.linkage import spelling
from pagebase.views.match.linkage.records import Field, Records
from pagebase.views.match.linkage.terms import Terms, ranks_in_runs

# For each record in each other view: the least and the most, and between them a total to share.
_VISITS = 200, 2000, 20_000_000
_KEPT = 4, 10, 800_000
_RECORDS_AT_ONCE = 2000
_VISITS_AT_ONCE = 1 << 19
_WEIGHT_BITS = 8
_MOST_PAIRED_COLUMNS = 8


def candidate_pairs(records: Records, is_within: bool, deadline: Deadline) -> tuple[Ints, Ints]:
    """The lower record of each pair, ascending, and the higher."""
    terms, count = _blocking_terms(records), len(records)
    bounds = [*np.flatnonzero(run_starts(records.sources)), count]
    lookups = count * max(1, len(bounds) - 2)
    visits, kept = (min(max(total // lookups, low), high) for low, high, total in (_VISITS, _KEPT))
    found = [NO_INTS]
    for start, stop in pairwise(bounds):
        index = _Index(terms, start, stop, visits, kept)
        seekers = np.arange(count) if is_within else np.r_[0:start, stop:count]
        parts = np.array_split(seekers, len(seekers) // _RECORDS_AT_ONCE + 1)
        for pairs in threads.in_order(index.nearest, parts, lambda: None):
            deadline.check()
            found.append(pairs.min(axis=0) * count + pairs.max(axis=0))
    return np.divmod(sorted_distinct(np.concatenate(found)), count)


def _blocking_terms(records: Records) -> list[Terms]:
    """Among many records every single word is common, so pairs of words and of columns count."""
    found = [records.grams(4), records.terms(_words_and_pairs)]
    values = [
        np.array(list(map(hash, field.mains)), np.int64)[field.codes] for field in records.fields
    ]
    filled = [field.is_filled for field in records.fields]
    both = [
        (places := np.flatnonzero(filled[a] & filled[b]), (values[a] * 31 + values[b])[places])
        for a, b in combinations(range(len(values))[:_MOST_PAIRED_COLUMNS], 2)
    ]
    return [*found, Terms.of(both, [np.arange(len(records))] * len(both))] if both else found


def _words_and_pairs(field: Field) -> list[list[str]]:
    return [
        [*words, *map(_pair, pairwise(words)), *filter(None, (*wholes, spelling.initials(words)))]
        for words, *wholes in zip(field.words, field.mains, field.identifiers, strict=True)
    ]


def _pair(words: tuple[str, str]) -> str:
    return min(words) + max(words)


class _Index:
    """For each term, the records of one view that have it."""

    def __init__(self, kinds: list[Terms], start: int, stop: int, visits: int, kept: int) -> None:
        self._kinds, self._visits, self._kept = kinds, visits, kept
        self._count = len(kinds[0].counts)
        self._firsts = offsets_of(np.array([len(kind.rarity) for kind in kinds]))
        self._rarity = np.concatenate([kind.rarity for kind in kinds])
        self._lengths = np.sqrt(sum(kind.counts for kind in kinds))
        owners, terms = self._entries(np.arange(start, stop))
        self._holders = (owners + start).astype(np.int32)[stable_order(terms)]
        self._sizes = np.bincount(terms, minlength=len(self._rarity))
        self._offsets = offsets_of(self._sizes)

    def nearest(self, seekers: Ints) -> Ints:
        """Two rows: a seeker, and one of the records that share most with it."""
        return np.concatenate([np.empty((2, 0), np.int64), *self._nearest(seekers)], axis=1)

    def _nearest(self, seekers: Ints) -> Iterator[Ints]:
        owners, terms = self._rarest(*self._entries(seekers))
        visits = np.bincount(owners, self._sizes[terms]).astype(np.int64)
        cuts = owners.searchsorted(cuts_by_weight(visits, _VISITS_AT_ONCE))
        for start, stop in pairwise(chain([0], cuts, [len(owners)])):
            if stop > start:
                places, others, shared = self._visited(owners[start:stop], terms[start:stop])
                shared = np.where(seekers[places] == others, 0, shared / self._lengths[others])
                worst_last = ((1 - shared / (shared.max() + 1)) * 0xFFFF).astype(np.int64)
                order = stable_order(places << 16 | worst_last)
                best = order[(ranks_in_runs(places) < self._kept) & (shared[order] > 0)]
                yield np.stack([seekers[places[best]], others[best]])

    def _entries(self, records: Ints) -> tuple[Ints, Ints]:
        """Each term of the records, with the place of its record among them."""
        owners, terms = [], []
        for kind, first in zip(self._kinds, self._firsts, strict=False):
            starts = kind.offsets[records]
            own, entries = expand_ranges(starts, kind.offsets[records + 1] - starts)
            owners.append(own.astype(np.int32))
            terms.append(kind.terms[entries] + int(first))
        return np.concatenate(owners), np.concatenate(terms)

    def _rarest(self, owners: Ints, terms: Ints) -> tuple[Ints, Ints]:
        """The terms that each owner's visits pay for. The owners ascend."""
        sizes = self._sizes[terms]
        usable = np.flatnonzero((sizes > 0) & (sizes <= self._visits))
        order = usable[stable_order(owners[usable].astype(np.int64) << 16 | sizes[usable])]
        owners, spent = owners[order], offsets_of(sizes[order])
        is_paid = spent[1:] - spent[owners.searchsorted(owners)] <= self._visits
        return owners[is_paid].astype(np.int64), terms[order][is_paid]

    def _visited(self, owners: Ints, terms: Ints) -> tuple[Ints, Ints, Ints]:
        """Each owner, ascending, with each record that it meets, and the weight that they share."""
        most = (1 << _WEIGHT_BITS) - 1
        weights = np.ceil(self._rarity[terms] ** 2 * (most - 1)).astype(np.int64)
        entries, postings = expand_ranges(self._offsets[terms], self._sizes[terms])
        keys = ((owners * self._count << _WEIGHT_BITS) + weights)[entries]
        keys += self._holders[postings].astype(np.int64) << _WEIGHT_BITS
        keys.sort()
        starts = np.flatnonzero(run_starts(keys >> _WEIGHT_BITS))
        places, others = np.divmod(keys[starts] >> _WEIGHT_BITS, self._count)
        return places, others, np.add.reduceat(keys & most, starts)
