"""Durations as numbers. Their columns hold canonical text."""

import re
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, Mask, Texts, texts_from
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values.atoms import each_distinct
from pagebase.query.engines.columns.values.column import Column, Strings
from pagebase.query.engines.columns.values.moments import DAY, HOUR, MINUTE, SECOND, fraction_text

DURATION, DAY_TIME, YEAR_MONTH = "duration", "dayTimeDuration", "yearMonthDuration"
DURATIONS = frozenset({DURATION, DAY_TIME, YEAR_MONTH})
LONGEST = {YEAR_MONTH: 2**31, DAY_TIME: 2**61}

_FORM = (
    r"(?a)(-)?P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?"
    r"(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d+))?S)?)?"
)
_LONGEST_TEXT = 100


class Durations(NamedTuple):
    months: Ints
    microseconds: Ints

    def length(self, type: str) -> Ints:
        """The one number of a type that has an order."""
        return self.months if type == YEAR_MONTH else self.microseconds


def _read(text: str, type: str) -> tuple[int, int] | None:
    if not (found := re.fullmatch(_FORM, text.strip(" \t\n\r"))):
        return None
    sign, *fields, fraction = found.groups("")
    if any(fields[:2] if type == DAY_TIME else fields[2:] if type == YEAR_MONTH else ()):
        return None
    if len(fraction) > 6 or len(found[0]) > _LONGEST_TEXT:
        raise NoKernel("a duration of this precision")
    years, months, days, hours, minutes, seconds = (int(each or 0) for each in fields)
    months += 12 * years
    rest = days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND
    rest += int(fraction.ljust(6, "0"))
    if months >= LONGEST[YEAR_MONTH] or rest >= LONGEST[DAY_TIME] or max(hours, minutes) >> 31:
        raise NoKernel("so long a duration")
    return (-months, -rest) if sign else (months, rest)


def _text(months: int, microseconds: int, type: str) -> str:
    def units(*amounts: tuple[int, str]) -> str:
        return "".join(f"{amount}{unit}" for amount, unit in amounts if amount)

    if not months and not microseconds:
        return "P0M" if type == YEAR_MONTH else "PT0S"
    sign, months, rest = "-" * (months < 0 or microseconds < 0), abs(months), abs(microseconds)
    clock = units((rest // HOUR % 24, "H"), (rest // MINUTE % 60, "M"))
    if rest % MINUTE:
        clock += f"{rest // SECOND % 60}{fraction_text(rest % SECOND)}S"
    days = units((months // 12, "Y"), (months % 12, "M"), (rest // DAY, "D"))
    return f"{sign}P{days}{clock and 'T'}{clock}"


def parse_durations(texts: Texts, type: str) -> tuple[Strings, Mask]:
    """The canonical form of each text, and whether it is valid."""
    codes, distinct = Strings(texts).distinct()
    found = [_read(text, type) for text in distinct.to_pylist()]
    canonical = texts_from(_text(*each or (0, 0), type) for each in found)
    is_valid = np.array([each is not None for each in found], np.bool_)
    return Strings(canonical, codes, type), is_valid.take(codes)


def durations_of(atoms: Column) -> Durations:
    assert isinstance(atoms, Strings)
    codes, texts = atoms.distinct()
    table = np.array([_read(text, DURATION) for text in texts.to_pylist()], np.int64)
    return Durations(*(each.take(codes) for each in table.reshape(-1, 2).T))


def column_of_lengths(lengths: Ints, type: str) -> Strings:
    """From months or from microseconds, as the type has it."""
    check_lengths(lengths, type)
    if type == YEAR_MONTH:
        return each_distinct(lengths, lambda months: _text(months, 0, type)).typed(type)
    return each_distinct(lengths, lambda microseconds: _text(0, microseconds, type)).typed(type)


def check_lengths(estimates: Ints, type: str) -> None:
    if not (np.abs(estimates) < LONGEST[type]).all():
        raise NoKernel("so long a duration")
