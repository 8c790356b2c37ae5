"""Dates and times as numbers. Their columns hold canonical text.

Array code covers the years 1 to 9999, to the microsecond. The implicit time zone is UTC.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, Texts, buffers_of, texts_from_buffers, to_numpy
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values.atoms import each_distinct
from pagebase.query.engines.columns.values.column import Column, Strings
from pagebase.query.engines.columns.values.texts import concatenated

DATE, DATE_TIME, TIME = "date", "dateTime", "time"
MOMENTS = frozenset({DATE, DATE_TIME, TIME})
SECOND = 1_000_000
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86400 * SECOND
NO_ZONE = 9999

_FIRST, _END = np.array(["0001-01-01", "10000-01-01"], "M8[us]").view(np.int64)
_UNITS = {DATE: DAY, TIME: 1, DATE_TIME: 1}
_FIELDS = {DATE: r"\d{4}-\d\d-\d\d", TIME: r"\d\d:\d\d:\d\d(\.\d{1,6})?"}
_FIELDS[DATE_TIME] = f"{_FIELDS[DATE]}T{_FIELDS[TIME]}"
_ZONE = r"(Z|[+-]((0\d|1[0-3]):[0-5]\d|14:00))?"
# What may be valid, though array code does not read it.
_WIDER = {DATE: r"-?\d{4,}-\d\d-\d\d", TIME: r"\d\d:\d\d:\d\d(\.\d*)?"}
_WIDER[DATE_TIME] = f"{_WIDER[DATE]}T{_WIDER[TIME]}"


class Moments(NamedTuple):
    local: Ints
    """Microseconds since 1970 on the value's own clock. A time lies in the first day."""
    zones: Ints
    """Minutes east of UTC, or NO_ZONE."""

    @property
    def instants(self) -> Ints:
        return np.asarray(self.local - np.where(self.zones == NO_ZONE, 0, self.zones) * MINUTE)

    @property
    def months(self) -> Ints:
        """Since January 1970."""
        return self.local.view("M8[us]").astype("M8[M]").view(np.int64)

    def field(self, letter: str) -> Ints:
        """A component, by its letter in a picture of `format-dateTime`."""
        return np.asarray(_COMPONENTS[letter](self))

    def plus_months(self, count: Ints) -> "Moments":
        """A day that the new month lacks becomes its last."""
        if np.abs(count).max(initial=0) > 120_000:
            raise NoKernel("a year before 1 or after 9999")
        months = self.months + count
        days = np.minimum(_first_days(months) + self.field("D"), _first_days(months + 1)) - 1
        return self._replace(local=days * DAY + self.local % DAY)


def _week(moments: Moments) -> Ints:
    thursdays = moments._replace(local=moments.local + (4 - moments.field("F")) * DAY)
    return np.asarray((thursdays.field("d") + 6) // 7)


_COMPONENTS: dict[str, Callable[[Moments], Any]] = {
    "Y": lambda it: it.months // 12 + 1970,
    "M": lambda it: it.months % 12 + 1,
    "D": lambda it: it.local // DAY - _first_days(it.months) + 1,
    "d": lambda it: it.local // DAY - _first_days(it.months // 12 * 12) + 1,
    "F": lambda it: (it.local // DAY + 3) % 7 + 1,
    "W": _week,
    "H": lambda it: it.local // HOUR % 24,
    "h": lambda it: (it.local // HOUR - 1) % 12 + 1,
    "m": lambda it: it.local // MINUTE % 60,
    "s": lambda it: it.local // SECOND % 60,
}


def _first_days(months: Ints) -> Ints:
    return months.view("M8[M]").astype("M8[D]").view(np.int64)


def moments_of(atoms: Column) -> Moments:
    assert isinstance(atoms, Strings)
    compact = atoms.compact()
    moments, _ = _read(compact.dictionary, atoms.type)
    return Moments(*map(compact.spread, moments))


def parse_moments(texts: Texts, type: str) -> tuple[Strings, Mask]:
    """The canonical form of each text, and whether it is valid."""
    moments, is_valid = _read(pc.ascii_trim_whitespace(texts), type)
    return column_of_moments(moments, type), is_valid


def _read(texts: Texts, type: str) -> tuple[Moments, Mask]:
    has_form = pc.match_substring_regex(texts, f"^{_FIELDS[type]}{_ZONE}$")
    is_valid = to_numpy(has_form).copy()
    if not is_valid.all():
        wider = f"^{_WIDER[type]}(Z|[+-]\\d\\d:\\d\\d)?$"
        if to_numpy(pc.match_substring_regex(pc.filter(texts, pc.invert(has_form)), wider)).any():
            raise NoKernel("a date or time of this range or precision")
    found, exists = _read_fields(pc.filter(texts, has_form), type)
    moments = Moments(np.zeros(len(texts), np.int64), np.full(len(texts), NO_ZONE))
    moments.local[is_valid], moments.zones[is_valid] = found.local * exists, found.zones
    is_valid[is_valid] = exists
    return moments, is_valid


def _read_fields(texts: Texts, type: str) -> tuple[Moments, Mask]:
    """For texts of the right form, whose fields are at fixed places. Says which exist."""
    offsets, data = buffers_of(texts)
    starts, stops = offsets[:-1], offsets[1:]

    def number(places: Ints, width: int) -> Ints:
        total = np.zeros(len(places), np.int64)
        for place in range(width):
            total = total * 10 + data.take(places + place, mode="clip") - ord("0")
        return total

    is_utc, signs = data[stops - 1] == ord("Z"), data[stops - 6]
    has_offset = (data[stops - 3] == ord(":")) & ((signs == ord("+")) | (signs == ord("-")))
    minutes = (number(stops - 5, 2) * 60 + number(stops - 2, 2)) * np.where(
        signs == ord("-"), -1, 1
    )
    zones = np.where(is_utc, 0, np.where(has_offset, minutes, NO_ZONE))
    local, exists = np.zeros(len(texts), np.int64), np.ones(len(texts), np.bool_)
    if type != TIME:
        year, month, day = number(starts, 4), number(starts + 5, 2), number(starts + 8, 2)
        if not year.all():
            raise NoKernel("the year 0")
        months = (year - 1970) * 12 + month - 1
        days = _first_days(months) + day - 1
        exists = (month >= 1) & (month <= 12) & (day >= 1) & (days < _first_days(months + 1))
        local, starts = days * DAY, starts + 11
    if type != DATE:
        minute, second = number(starts + 3, 2), number(starts + 6, 2)
        clock = number(starts, 2) * HOUR + minute * MINUTE + second * SECOND
        ends = stops - is_utc - 6 * has_offset
        for place in range(int((ends - starts - 9).max(initial=0))):
            at = starts + 9 + place
            clock += number(at, 1) * (at < ends) * 10 ** (5 - place)
        exists &= (minute < 60) & (second < 60) & (clock <= DAY)
        local = local + clock
    return Moments(local, zones), exists


def column_of_moments(moments: Moments, type: str) -> Strings:
    """What the type has no place for is left out."""
    if type != TIME and ((moments.local < _FIRST) | (moments.local >= _END)).any():
        raise NoKernel("a year before 1 or after 9999")
    if len(moments.zones) > 1 and (moments.zones == moments.zones[0]).all():
        local, codes = np.unique(moments.local // _UNITS[type], return_inverse=True)
        return _written(Moments(local * _UNITS[type], moments.zones[: len(local)]), type).take(
            codes
        )
    return _written(moments, type)


def _written(moments: Moments, type: str) -> Strings:
    layout = {DATE: "YYYY-MM-DD", TIME: "HH:mm:ss", DATE_TIME: "YYYY-MM-DDTHH:mm:ss"}[type]
    written = np.tile(np.frombuffer(layout.encode(), np.uint8), (len(moments.local), 1))
    for name in set(layout) - set("-:T"):
        first, width = layout.index(name), layout.count(name)
        numbers = moments.field(name).astype(np.int16)
        for place in range(width):
            written[:, first + place] = numbers // 10 ** (width - 1 - place) % 10 + ord("0")
    offsets = np.arange(len(written) + 1) * len(layout)
    parts = [Strings(texts_from_buffers(offsets, written.ravel()))]
    if type != DATE and (fractions := moments.local % SECOND).any():
        parts.append(each_distinct(fractions, fraction_text))
    if (moments.zones != NO_ZONE).any():
        parts.append(each_distinct(moments.zones, zone_text))
    return (concatenated(parts, len(written)) if parts[1:] else parts[0]).typed(type)


def fraction_text(microseconds: int) -> str:
    return f".{microseconds:06}".rstrip("0") if microseconds else ""


def zone_text(minutes: int, utc: str = "Z") -> str:
    if minutes in (0, NO_ZONE):
        return "" if minutes else utc
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
