"""Durations as numbers. Their columns hold canonical text."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, Texts, encode_texts, texts_from, to_arrow, to_numpy
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values.atoms import each_distinct
from pagebase.query.engines.columns.values.column import Column, Strings
from pagebase.query.engines.columns.values.moments import DAY, HOUR, MINUTE, SECOND, fraction_text
from pagebase.query.engines.columns.values.texts import byte_lengths, concatenated

DURATION, DAY_TIME, YEAR_MONTH = "duration", "dayTimeDuration", "yearMonthDuration"
DURATIONS = frozenset({DURATION, DAY_TIME, YEAR_MONTH})
LONGEST = {YEAR_MONTH: 2**31, DAY_TIME: 2**61}

_FORM = (
    r"^(?P<sign>-)?P(?:(?P<Y>\d+)Y)?(?:(?P<M>\d+)M)?(?:(?P<D>\d+)D)?"
    r"(?:T(?:(?P<H>\d+)H)?(?:(?P<m>\d+)M)?(?:(?P<S>\d+)(?:\.(?P<fraction>\d+))?S)?)?$"
)
_MONTHS = {"Y": 12, "M": 1}
_MICROSECONDS = {"D": DAY, "H": HOUR, "m": MINUTE, "S": SECOND}
_MOST_DIGITS = 9


class Durations(NamedTuple):
    months: Ints
    microseconds: Ints

    def length(self, type: str) -> Ints:
        """The one number of a type that has an order."""
        return self.months if type == YEAR_MONTH else self.microseconds


def _read(texts: Texts, type: str) -> tuple[Durations, Mask]:
    """An invalid text counts as zero."""
    is_valid = to_numpy(pc.match_substring_regex(texts, _FORM)) & to_numpy(
        pc.match_substring_regex(texts, "[^PT]$")
    )
    if other := {DAY_TIME: "^[^T]*[YM]", YEAR_MONTH: "[DT]"}.get(type):
        is_valid &= ~to_numpy(pc.match_substring_regex(texts, other))
    fields = pc.extract_regex(pc.filter(texts, to_arrow(is_valid)), _FORM)

    def number(name: str) -> Ints:
        widest = int(byte_lengths(digits := fields.field(name)).max(initial=0))
        if widest > (6 if name == "fraction" else _MOST_DIGITS):
            raise NoKernel("a duration of this length or precision")
        if not widest:
            return np.zeros(len(digits), np.int64)
        digits = (
            pc.ascii_rpad(digits, 6, "0") if name == "fraction" else pc.ascii_lpad(digits, 1, "0")
        )
        return to_numpy(pc.cast(digits, pa.int64()))

    found = Durations(*np.zeros((2, len(texts)), np.int64))
    signs = 1 - 2 * byte_lengths(fields.field("sign"))
    for span, units in ((YEAR_MONTH, _MONTHS), (DAY_TIME, {**_MICROSECONDS, "fraction": 1})):
        amounts = np.array([number(name) for name in units]).T
        check_lengths(amounts @ np.array(list(units.values()), np.float64), span)
        found.length(span)[is_valid] = signs * (amounts @ np.array(list(units.values())))
    return found, is_valid


def _written(durations: Durations, type: str) -> Strings:
    months, rest = map(np.abs, durations)

    def where(holds: Mask, text: str) -> Strings | str:
        return Strings(texts_from(("", text)), holds.astype(np.int64)) if holds.any() else ""

    def amount(numbers: Ints, unit: str) -> Strings | str:
        return each_distinct(numbers, lambda it: f"{it}{unit}" * (it > 0)) if numbers.any() else ""

    def seconds(microseconds: int) -> str:
        return f"{microseconds // SECOND}{fraction_text(microseconds % SECOND)}S" * (
            microseconds > 0
        )

    parts = [
        where((durations.months < 0) | (durations.microseconds < 0), "-"),
        "P",
        amount(months // 12, "Y"),
        amount(months % 12, "M"),
        amount(rest // DAY, "D"),
        where(rest % DAY > 0, "T"),
        amount(rest // HOUR % 24, "H"),
        amount(rest // MINUTE % 60, "M"),
        each_distinct(rest % MINUTE, seconds),
        where((months == 0) & (rest == 0), "0M" if type == YEAR_MONTH else "T0S"),
    ]
    return concatenated(parts, len(months)).typed(type)


def parse_durations(texts: Texts, type: str) -> tuple[Strings, Mask]:
    """The canonical form of each text, and whether it is valid."""
    codes, distinct = encode_texts(texts)
    durations, is_valid = _read(pc.ascii_trim_whitespace(distinct), type)
    return _written(durations, type).take(codes), is_valid.take(codes)


def durations_of(atoms: Column) -> Durations:
    assert isinstance(atoms, Strings)
    compact = atoms.compact()
    return Durations(*map(compact.spread, _read(compact.dictionary, DURATION)[0]))


def column_of_lengths(lengths: Ints, type: str) -> Strings:
    """From months or from microseconds, as the type has it."""
    check_lengths(lengths, type)
    distinct, codes = np.unique(lengths, return_inverse=True)
    durations = Durations(*np.zeros((2, len(distinct)), np.int64))
    durations.length(type)[:] = distinct
    return _written(durations, type).take(codes)


def check_lengths(estimates: Ints, type: str) -> None:
    if not (np.abs(estimates) < LONGEST[type]).all():
        raise NoKernel("so long a duration")
