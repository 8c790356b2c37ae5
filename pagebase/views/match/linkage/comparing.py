"""Measures in which ways the two records of each pair are alike."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from pagebase import threads
from pagebase.arrays import Ints, Mask, stable_order
from pagebase.deadline import Deadline
from pagebase.views.match.linkage import spelling
from pagebase.views.match.linkage.records import Field, Records, numbered
from pagebase.views.match.linkage.terms import Floats, Terms
from pagebase.views.match.linkage.weights import IMAGINED

# How much a value counts as unshared when the other record has nothing in that column.
_UNANSWERED = 0.3
_TINY = 1e-6
# How often the numbers of a match differ, until the data says otherwise.
_NUMBER_SLIPS = 0.03
# How often two words start with the same letter.
_SAME_INITIAL = 1 / 15
_ACRONYM_WORTH = (0.05, 0.3), (1, 0.6)


@dataclass
class _Overlap:
    """For either side of the pairs, by pair and column: the weight of the terms that the other
    side has too, and of those that it lacks."""

    shared: list[Floats]
    unshared: list[Floats]

    def shares(self, trust: Floats) -> Floats:
        """By side and pair."""
        shared = np.array([side @ trust for side in self.shared])
        return shared / (shared + self.lacking(trust) + _TINY)  # type: ignore[no-any-return]

    def lacking(self, trust: Floats) -> Floats:
        return np.array([side @ trust for side in self.unshared])

    def common(self, trust: Floats) -> Floats:
        return np.minimum(*(side @ trust for side in self.shared))  # type: ignore[no-any-return]

    def agreement(self, likely: Floats) -> Floats:
        """By column: which part of its terms is shared, in the pairs that are likely matches."""
        shared, unshared = (likely @ a + likely @ b for a, b in (self.shared, self.unshared))
        return (shared + 2) / (shared + unshared + 2)  # type: ignore[no-any-return]


class Comparison:
    """`similarity` is by pair and column: from 0 to 1, or NaN where a value is missing.
    `parts` is each column's share of the pair's text."""

    def __init__(self, records: Records, left: Ints, right: Ints, deadline: Deadline) -> None:
        self._sides, self._deadline = (left, right), deadline
        self._by_right = stable_order(right)
        self._filled = np.stack([field.is_filled for field in records.fields], axis=1)
        self._is_answered = self._filled[left] & self._filled[right]
        self.is_identical = records.spellings[left] == records.spellings[right]
        self.grams = self._overlap(records.grams(3), 2)
        self.words = self._overlap(records.terms(lambda field: field.words), 2)
        self.numbers = self._overlap(records.terms(_numbers), 0)
        self.codes = self._overlap(records.terms(_codes), 2)
        self.similarity = self._by_column(records, self._similarity)
        self.similarity[~self._is_answered] = np.nan
        self._same_main = self._by_column(records, self._has_same_main)
        self._same_start = self._by_column(records, self._has_same_start)
        self._abbreviates = self._by_column(records, self._is_abbreviation)
        self._identifiers = self._by_column(records, self._compare_identifiers)
        self.has_same_identifier = self._identifiers.max(axis=1) == 1
        sizes = (sum(self.grams.shared) + sum(self.grams.unshared)) * self._is_answered
        self.parts: Floats = sizes / (sizes.sum(axis=1, keepdims=True) + _TINY)

    def features(self, likely: Floats) -> Iterator[tuple[str, Floats]]:
        """Those of `weights.py`. A column counts as far as it agrees in the `likely` pairs."""
        trust = (self.grams.agreement(likely) ** 2).astype(np.float32)
        trust /= trust.max()
        grams, words = self.grams.shares(trust), self.words.shares(trust)
        yield "shared letters", grams.prod(axis=0) ** 0.25
        yield "contained letters", grams.max(axis=0)
        yield "shared words", words.prod(axis=0) ** 0.5
        yield "rare words", np.log1p(self.words.common(trust))
        yield "other words", np.log2(1 + np.minimum(self.words.lacking(trust).min(axis=0), 2))
        yield "same code", np.minimum(self.codes.common(trust), 1)
        lacking = np.minimum(self.codes.lacking(trust).min(axis=0), 1)
        yield "other codes", lacking * (1 - self.codes.shares(trust).max(axis=0))
        yield "same identifier", self._identifiers.max(axis=1).clip(0)
        surprise = _surprise(self._identifiers < 0, self._identifiers != 0, likely)
        yield "other identifier", surprise.max(axis=1)
        parts = self.parts * trust / (self.parts @ trust + _TINY)[:, None]
        yield from self._number_features(likely, parts)
        for name, values in (
            ("spelling", np.nan_to_num(self.similarity) ** 4),
            ("same words", self.similarity == 1),
            ("same but for a remark", self._same_main),
            ("same first word", self._same_start),
            ("initials", self._abbreviates),
        ):
            yield name, (parts * values).sum(axis=1)

    def _number_features(self, likely: Floats, parts: Floats) -> Iterator[tuple[str, Floats]]:
        """Numbers differ where each side has one that the other lacks."""
        differ = (np.minimum(*self.numbers.unshared) > 0.5) & self._is_answered
        numbered = np.minimum(*map(np.add, self.numbers.shared, self.numbers.unshared)) > 0.5
        surprise = _surprise(differ, numbered, likely)
        yield "other numbers", surprise.max(axis=1)
        yield (
            "only the numbers differ",
            (surprise * parts * np.nan_to_num(self.similarity) ** 4).sum(axis=1),
        )

    def _overlap(self, terms: Terms, power: int) -> _Overlap:
        self._deadline.check()
        (left, right), order = self._sides, self._by_right
        weights = terms.rarity**power
        turns = [(right[order], left[order]), (left, right)]
        shared = list(threads.in_order(lambda it: terms.shared(weights, *it), turns, lambda: None))
        shared[0][order] = shared[0].copy()
        totals = terms.totals(weights)
        counted = np.where(self._is_answered, np.float32(1), np.float32(_UNANSWERED))
        unshared = [
            np.maximum(totals[side] - own, 0) * counted
            for side, own in zip(self._sides, shared, strict=True)
        ]
        return _Overlap(shared, unshared)

    def _by_column(
        self, records: Records, compare: Callable[[Field, Ints, Ints], Floats]
    ) -> Floats:
        self._deadline.check()
        columns = [compare(it, *(it.codes[side] for side in self._sides)) for it in records.fields]
        return np.stack(columns, axis=1) * self._is_answered  # type: ignore[no-any-return]

    @staticmethod
    def _similarity(field: Field, left: Ints, right: Ints) -> Floats:
        """By edit distance, of the words as they stand or in alphabetical order."""
        best = np.zeros(len(left), np.float32)
        for form in ("".join, lambda words: "".join(sorted(words))):
            texts = np.array(list(map(form, field.written)), object)
            found = cpdist(
                texts[left], texts[right], scorer=Indel.normalized_similarity, workers=threads.CORES
            )
            np.maximum(best, found, out=best)
        return best

    @staticmethod
    def _has_same_main(field: Field, left: Ints, right: Ints) -> Floats:
        codes = numbered(field.mains)[0]
        return codes[left] == codes[right]  # type: ignore[no-any-return]

    @staticmethod
    def _has_same_start(field: Field, left: Ints, right: Ints) -> Floats:
        codes = numbered(["".join(words[:1]) for words in field.words])[0]
        return codes[left] == codes[right]  # type: ignore[no-any-return]

    @staticmethod
    def _is_abbreviation(field: Field, left: Ints, right: Ints) -> Floats:
        """1 for an acronym in capitals, and less where the column is so long that some name has
        those initials by chance."""
        long = [spelling.initials(words) if words[2:] else "" for words in field.words]
        whole, short = numbered([*field.mains, *long])[0].reshape(2, -1)
        lengths = np.array(list(map(len, long)))
        chance = np.bincount(lengths)[lengths] * _SAME_INITIAL**lengths
        worth, are_capitals = np.interp(chance, *_ACRONYM_WORTH), np.array(field.are_capitals)
        one, other = (
            ((whole[a] == short[b]) & are_capitals[a]) * worth[b]
            for a, b in ((left, right), (right, left))
        )
        return np.maximum(one, other)  # type: ignore[no-any-return]

    @staticmethod
    def _compare_identifiers(field: Field, left: Ints, right: Ints) -> Floats:
        """Up to 1 for the same, the rarer the higher, and -1 for another of the same length."""
        codes = numbered(field.identifiers)[0]
        lengths = np.array(list(map(len, field.identifiers)))
        rarity = 2 / np.maximum(np.bincount(codes[field.codes], minlength=len(codes)) - 1, 2)
        outcomes = np.where(codes[left] == codes[right], rarity[codes[left]], -1).astype(np.float32)
        return outcomes * ((lengths[left] == lengths[right]) & (lengths[left] > 0))  # type: ignore[no-any-return]


def _surprise(differ: Mask, are_compared: Mask, likely: Floats) -> Floats:
    """By pair and column. A difference counts less where the likely pairs have it too."""
    rates = (likely @ differ + IMAGINED * _NUMBER_SLIPS) / (likely @ are_compared + IMAGINED)
    return differ * np.minimum(np.log(rates) / math.log(_NUMBER_SLIPS), 1)  # type: ignore[no-any-return]


def _numbers(field: Field) -> list[list[str]]:
    return list(map(spelling.numbers, field.words))


def _codes(field: Field) -> list[list[str]]:
    return list(map(spelling.codes, field.joined))
