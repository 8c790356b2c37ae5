"""Holds back the pairs that look alike, and yet have a difference that makes them two things."""

from enum import IntEnum

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.deadline import Deadline
from pagebase.views.match.linkage import distinctions
from pagebase.views.match.linkage.comparing import Comparison
from pagebase.views.match.linkage.records import Field, Records
from pagebase.views.match.linkage.terms import Floats
from pagebase.views.match.linkage.weights import DOUBTED, LIKE_WORDING, SHORT_LISTS

_LEAST_EXAMINED = -1.5
_MAIN_PART = 0.4
"""Beside several others, a column with less of the row's text cannot overrule them."""
_AGREES = 0.6
_PAIRS_AT_ONCE = 5000


class _Objection(IntEnum):
    UNEXAMINED = 0
    NONE = 1
    OTHER_WORD = 2
    DISTINCT = 3


class Objections:
    def __init__(
        self, records: Records, left: Ints, right: Ints, comparison: Comparison, deadline: Deadline
    ) -> None:
        self._fields, self._sides = records.fields, (left, right)
        self._comparison, self._deadline = comparison, deadline
        is_settled = comparison.is_identical | comparison.has_same_identifier
        self._found = np.where(is_settled, _Objection.NONE, _Objection.UNEXAMINED).astype(np.int8)

    @property
    def are_distinct(self) -> Mask:
        return self._found == _Objection.DISTINCT  # type: ignore[no-any-return]

    def lowered(self, evidence: Floats, shortness: Floats, sure: Floats) -> Floats:
        """Another word counts less in long lists that often word one thing differently."""
        pairs = np.flatnonzero(
            (evidence > _LEAST_EXAMINED) & (self._found == _Objection.UNEXAMINED)
        )
        self._examine(pairs, self._telling_columns(evidence > 0))
        alike = (sure @ self._comparison.is_identical) / (sure.sum() + 1)
        weight = np.maximum(
            np.interp(shortness, SHORT_LISTS, (0, 1)), np.interp(alike, LIKE_WORDING, (0, 1))
        )
        doubt = np.where(self._found == _Objection.OTHER_WORD, weight, self.are_distinct)
        return evidence - doubt * np.maximum(evidence - DOUBTED, 0)  # type: ignore[no-any-return]

    def _telling_columns(self, are_likely: Mask) -> Mask:
        """Not those, such as a category, that the views nearly always word differently."""
        similarity = self._comparison.similarity[are_likely]
        agree, differ = (similarity >= _AGREES).sum(axis=0), (similarity < _AGREES).sum(axis=0)
        return (differ <= 2 + 3 * agree) | (agree == agree.max())  # type: ignore[no-any-return]

    def _examine(self, pairs: Ints, are_telling: Mask) -> None:
        for some in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1):
            self._deadline.check()
            is_compared = ~np.isnan(self._comparison.similarity[some])
            is_few = is_compared.sum(axis=1, keepdims=True) <= 2
            are_main = (
                is_compared & are_telling & (is_few | (self._comparison.parts[some] >= _MAIN_PART))
            )
            left, right = (
                np.stack([field.codes[side[some]] for field in self._fields], axis=1).tolist()
                for side in self._sides
            )
            self._found[some] = list(map(self._objection, left, right, are_main.tolist()))

    def _objection(self, one: list[int], other: list[int], are_main: list[bool]) -> _Objection:
        """Given each record's text in each column."""
        known = [
            [word for field, at in zip(self._fields, own, strict=True) for word in field.words[at]]
            for own in (one, other)
        ]
        chosen = (
            {
                it
                for field, at in zip(self._fields, own, strict=True)
                for it in distinctions.choices(field.words[at])
            }
            for own in (one, other)
        )
        if distinctions.choose_differently(*chosen):
            return _Objection.DISTINCT
        columns = zip(self._fields, one, other, are_main, strict=True)
        found = (_in_column(it, a, b, known) for it, a, b, is_main in columns if is_main and a != b)
        return max(found, default=_Objection.NONE)


def _in_column(field: Field, one: int, other: int, known: list[list[str]]) -> _Objection:
    words = field.words[one], field.words[other]
    written = field.written[one], field.written[other]
    if distinctions.are_other_chinese_names(field.mains[one], field.mains[other]):
        return _Objection.DISTINCT
    if len(known[0]) == len(known[1]) == 1 and distinctions.sound_different(
        written[0][0], written[1][0]
    ):
        return _Objection.OTHER_WORD
    if "".join(words[0]) == "".join(words[1]):
        return _Objection.NONE
    difference = distinctions.Difference(*words)
    if difference.has_other_number():
        return _Objection.DISTINCT
    is_same_model = distinctions.share_a_model_number(field.joined[one], field.joined[other])
    if field.mains[one] != field.mains[other] and difference.is_other_edition(known, is_same_model):
        return _Objection.DISTINCT
    if is_same_model:
        return _Objection.NONE
    if difference.has_other_model():
        return _Objection.DISTINCT
    is_extended = difference.is_other_place() or difference.is_sequel()
    if difference.has_other_word() or (is_extended and field.mains[one] != field.mains[other]):
        return _Objection.OTHER_WORD
    return _Objection.NONE
