"""Holds back the pairs that look alike, and yet have a difference that makes them two things."""

from enum import IntEnum

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.deadline import Deadline
from pagebase.views.match.linkage import distinctions, names, spelling, vocabulary
from pagebase.views.match.linkage.comparing import Comparison
from pagebase.views.match.linkage.records import Field, Records
from pagebase.views.match.linkage.terms import Floats
from pagebase.views.match.linkage.weights import DOUBTED, LIKE_WORDING

_LEAST_EXAMINED = -1.5
_MAIN_PART = 0.4
"""Beside several others, a column with less of the row's text cannot overrule them."""
_FEW_COLUMNS = 3
_AGREES = 0.6
_PAIRS_AT_ONCE = 5000


class _Objection(IntEnum):
    UNEXAMINED = 0
    NONE = 1
    OTHER_WORD = 2  # Some lists outweigh it.
    OTHER_NAME = 3  # It holds in any list, but a third row may still join the two.
    DISTINCT = 4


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

    @property
    def are_absent(self) -> Mask:
        return self._found == _Objection.NONE  # type: ignore[no-any-return]

    def lowered(self, evidence: Floats, strictness: Floats, sure: Floats) -> Floats:
        """Another word counts as far as `strictness` says, or as the lists word things alike."""
        pairs = np.flatnonzero(
            (evidence > _LEAST_EXAMINED) & (self._found == _Objection.UNEXAMINED)
        )
        self._examine(pairs, self._telling_columns(evidence > 0))
        alike = (sure @ self._comparison.is_identical) / (sure.sum() + 1)
        weight = np.maximum(strictness, np.interp(alike, LIKE_WORDING, (0, 1)))
        is_firm = self._found >= _Objection.OTHER_NAME
        doubt = np.where(self._found == _Objection.OTHER_WORD, weight, is_firm)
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
        strongest = max(found, default=_Objection.NONE)
        if strongest == _Objection.OTHER_NAME and len(self._fields) > _FEW_COLUMNS:
            return _Objection.OTHER_WORD
        if strongest == _Objection.NONE and not are_main[0]:
            return _to_first_column(self._fields[0], one[0], other[0], known)
        return strongest


def _to_first_column(field: Field, one: int, other: int, known: list[list[str]]) -> _Objection:
    """It is the name, as a rule. A shared town and trade do not make two companies one."""
    words = field.words[one], field.words[other]
    if not all(words) or one == other or max(map(len, words)) == 1:
        return _Objection.NONE
    return min(_in_column(field, one, other, known), _Objection.OTHER_WORD)


def _in_column(field: Field, one: int, other: int, known: list[list[str]]) -> _Objection:
    words = field.words[one], field.words[other]
    written = field.written[one], field.written[other]
    if distinctions.are_other_chinese_names(field.mains[one], field.mains[other]):
        return _Objection.DISTINCT
    if len(known[0]) == len(known[1]) == 1 and names.are_other_words(written[0][0], written[1][0]):
        return _Objection.OTHER_NAME
    if names.have_other_letter(*written):
        return _Objection.OTHER_NAME
    if any("".join(a) in ("".join(b), spelling.initials(b)) for a, b in (words, words[::-1])):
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
    if field.mains[one] == field.mains[other]:
        return _Objection.OTHER_WORD if difference.has_other_word() else _Objection.NONE
    if difference.is_other_place() or difference.is_sequel() or difference.is_other_pack():
        return _Objection.OTHER_NAME
    if difference.has_other_word():
        has_no_remark = (field.mains[one], field.mains[other]) == tuple(map("".join, words))
        is_half = has_no_remark and names.are_two_words(*words)
        return _Objection.OTHER_NAME if is_half else _Objection.OTHER_WORD
    return max(_to_addition(field, one, other, known[0]), _to_addition(field, other, one, known[1]))


def _to_addition(field: Field, shorter: int, longer: int, known: list[str]) -> _Objection:
    """A word adds nothing if it is in a remark, in the other row's other columns, or all over this
    column, as `Hotel` is in a list of hotels."""
    own, theirs = names.telling(field.words[shorter]), names.telling(field.words[longer])
    added = [
        word
        for word in names.added_words(own, theirs)
        if word in field.mains[longer] and word not in known and word not in field.common_words
        if word.removesuffix("s") not in field.words[shorter]
    ]
    if not added:
        return _Objection.NONE
    is_firm = len(own) == 1 or added[-1] in vocabulary.DIVISIONS
    return _Objection.OTHER_NAME if is_firm else _Objection.OTHER_WORD
