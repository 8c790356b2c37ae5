"""The terms of each record, such as its words, as a sparse matrix with a weight for rarity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import (
    Ints,
    cuts_by_weight,
    expand_ranges,
    offsets_of,
    run_starts,
    sorted_distinct,
    to_arrow,
    to_numpy,
)

Floats: TypeAlias = NDArray[Any]
Found: TypeAlias = tuple[Ints, Ints]
"""Terms in a list of texts: the place of each one's text, ascending, and a number for the term."""

_TABLE_BYTES = 1 << 23
_ENTRIES_AT_ONCE = 1 << 18


def listed(lists: Iterable[list[str]], numbering: dict[str, int]) -> Found:
    """`numbering` grows, so that a term has one number in all columns."""
    own = list(lists)
    numbers = [numbering.setdefault(term, len(numbering)) for term in chain.from_iterable(own)]
    counts = np.fromiter(map(len, own), np.int64, len(own))
    return np.repeat(np.arange(len(own)), counts), np.array(numbers, np.int64)


def grams(texts: Sequence[str], size: int) -> Found:
    """Each run of so many characters, of the text with a space at either end."""
    padded = "".join([f" {text} \0" if text else "\0" for text in texts])
    points = np.frombuffer((padded + "\0" * size).encode("utf-32-le"), np.uint32)
    count = len(points) - size
    hashes, is_whole = np.zeros(count, np.int64), np.ones(count, np.bool_)
    for shift in range(size):
        hashes *= 1_114_117
        hashes += points[shift : shift + count]
        is_whole &= points[shift : shift + count] > 0
    return np.cumsum(points[:count] == 0, dtype=np.int32)[is_whole], hashes[is_whole]


@dataclass
class Terms:
    """Record r has the entries from `offsets[r]` up to `offsets[r + 1]`.

    An entry is a term in a column. `rarity` is by term: from 1, for a term of two records, down
    towards 0.
    """

    offsets: Ints
    terms: Ints
    columns: Ints
    width: int
    rarity: Floats

    @staticmethod
    def of(found: Iterable[Found], codes: Sequence[Ints]) -> "Terms":
        """For each column, the terms of its distinct texts, and which text each record has."""
        places, hashes = zip(*found, strict=True)
        encoded = pc.dictionary_encode(to_arrow(np.concatenate(hashes)))
        numbers = np.split(to_numpy(encoded.indices), np.cumsum(list(map(len, hashes)))[:-1])
        size, width, count = len(encoded.dictionary) or 1, len(codes), len(codes[0])
        del hashes, encoded
        keys = []
        for column, own in enumerate(codes):
            bounds = places[column].searchsorted(np.arange(own.max(initial=0) + 2))
            records, entries = expand_ranges(bounds[own], np.diff(bounds)[own])
            keys.append((records * size + numbers[column][entries]) * width + column)
        key = sorted_distinct(np.concatenate(keys))
        del keys
        offsets = key.searchsorted(np.arange(count + 1) * size * width)
        columns = (key % width).astype(np.int16)
        key //= width
        counts = np.bincount(key[run_starts(key)] % size, minlength=size)
        # A term of one record is no rarer than one of two: it is often a misspelling.
        rarity = np.log1p(count / np.maximum(counts, 2)) / np.log1p(max(count, 1) / 2)
        return Terms(offsets, (key % size).astype(np.int32), columns, width, rarity)

    @property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    def totals(self, weights: Floats) -> Floats:
        """By record and column, the sum of its terms' weights."""
        count = len(self.counts)
        cells = np.repeat(np.arange(count) * self.width, self.counts) + self.columns
        sums = np.bincount(cells, weights[self.terms], count * self.width)
        return sums.reshape(count, self.width).astype(np.float32)

    def shared(self, weights: Floats, holders: Ints, others: Ints) -> Floats:
        """By pair and column, the weight of the other's terms that the holder has in any column.

        `holders` ascend.
        """
        sums = np.zeros((len(holders), self.width), np.float32)
        size, counts = len(self.rarity), self.counts
        step = max(1, _TABLE_BYTES // size)
        table = np.zeros(step * size, np.bool_)
        by_holder = holders.searchsorted(np.arange(0, len(counts), step))
        by_size = cuts_by_weight(counts[others], _ENTRIES_AT_ONCE)
        for start, stop in pairwise(np.unique([0, *by_holder, *by_size, len(holders)])):
            own, theirs = holders[start:stop], others[start:stop]
            first, last = own[0], own[-1] + 1
            marks = np.repeat(np.arange(last - first) * size, counts[first:last])
            marks += self.terms[self.offsets[first] : self.offsets[last]]
            table[marks] = True
            pairs, entries = expand_ranges(self.offsets[theirs], counts[theirs])
            terms = self.terms[entries]
            hits = np.flatnonzero(table[((own - first) * size)[pairs] + terms])
            cells = pairs[hits] * self.width + self.columns[entries[hits]]
            found = np.bincount(cells, weights[terms[hits]], len(own) * self.width)
            sums[start:stop] = found.reshape(-1, self.width)
            table[marks] = False
        return sums


def ranks_in_runs(groups: Ints) -> Ints:
    """Each member's place in its group, from 0. `groups` ascend."""
    return np.arange(len(groups)) - offsets_of(np.bincount(groups))[groups]
