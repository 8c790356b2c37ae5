"""Functions on dates, times and durations."""

from decimal import Decimal
from functools import partial

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import NoKernel, failing_in
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.column import DECIMAL, INTEGER, Column, Scalars, Strings
from pagebase.query.engines.columns.values.durations import (
    DAY_TIME,
    DURATION,
    DURATIONS,
    column_of_lengths,
    durations_of,
)
from pagebase.query.engines.columns.values.moments import (
    DATE,
    DATE_TIME,
    DAY,
    HOUR,
    MINUTE,
    MOMENTS,
    NO_ZONE,
    SECOND,
    TIME,
    Moments,
    column_of_moments,
    moments_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, empties, pair_up

_VALUE = "$value as xs:anyAtomicType?"
_FIELDS = {
    DATE: {"year": "Y", "month": "M", "day": "D"},
    TIME: {"hours": "H", "minutes": "m", "seconds": "s"},
}
_FIELDS[DATE_TIME] = _FIELDS[DATE] | _FIELDS[TIME]
_FURTHEST_ZONE = 14 * HOUR


def of_type(value: Sequences, type: str) -> Column:
    """The items of an argument of that type. Saxon words the error of any other."""
    with failing_in(value):
        items = casts.untyped_as(value.items, type)
    if len(items) and items.type != type:
        raise NoKernel(f"another value where an xs:{type} is needed")
    return items


def _seconds(microseconds: Ints) -> Column:
    distinct, codes = np.unique(microseconds, return_inverse=True)
    seconds = [Decimal(each) / SECOND for each in distinct.tolist()]
    return casts.scalars_from(seconds, DECIMAL).take(codes)


def _field(type: str, letter: str, scope: Scope, value: Sequences) -> Sequences:
    if not len(items := of_type(value, type)):
        return value
    moments = moments_of(items)
    if letter == "s":
        return value.with_items(_seconds(moments.local % MINUTE))
    return value.with_items(Scalars(moments.field(letter), INTEGER))


def _zone(type: str, scope: Scope, value: Sequences) -> Sequences:
    if not len(items := of_type(value, type)):
        return value
    zones = moments_of(items).zones
    return value.with_items(column_of_lengths(zones * MINUTE, DAY_TIME)).keep(zones != NO_ZONE)


def _adjusted(
    type: str, scope: Scope, value: Sequences, zone: Sequences | None = None
) -> Sequences:
    zones = np.full(scope.size, 0 if zone is None else NO_ZONE)
    if zone is not None and len(offsets := of_type(zone, DAY_TIME)):
        lengths = durations_of(offsets).microseconds
        if (lengths % MINUTE).any() or np.abs(lengths).max() > _FURTHEST_ZONE:
            raise NoKernel("an invalid time zone")
        zones[zone.iterations] = lengths // MINUTE
    if not len(items := of_type(value, type)):
        return value
    old, zones = moments_of(items), zones.take(value.iterations)
    shifts = np.where((old.zones == NO_ZONE) | (zones == NO_ZONE), 0, zones - old.zones)
    return value.with_items(column_of_moments(Moments(old.local + shifts * MINUTE, zones), type))


def _now(type: str, scope: Scope) -> Column:
    now = Moments(np.array([scope.run.now // 1000]), np.zeros(1, np.int64))
    return column_of_moments(now, type).take(np.zeros(scope.size, np.int64))


for _type in MOMENTS:
    for _name, _letter in _FIELDS[_type].items():
        function(f"{_name}-from-{_type}({_VALUE})")(partial(_field, _type, _letter))
    function(f"timezone-from-{_type}({_VALUE})")(partial(_zone, _type))
    function(f"adjust-{_type}-to-timezone({_VALUE}, $zone as xs:anyAtomicType? := ())")(
        partial(_adjusted, _type)
    )
    function(f"current-{_type}()")(partial(_now, _type))
function("implicit-timezone()")(lambda scope: Strings.repeated("PT0S", scope.size).typed(DAY_TIME))


@function("dateTime($date as xs:anyAtomicType?, $time as xs:anyAtomicType?)")
def _date_time(scope: Scope, date: Sequences, time: Sequences) -> Sequences:
    iterations, dates, times = pair_up(
        date.with_items(of_type(date, DATE)), time.with_items(of_type(time, TIME))
    )
    if not len(dates):
        return empties(scope.size)
    days, clocks = moments_of(dates), moments_of(times)
    zones = np.minimum(days.zones, clocks.zones)
    if ((days.zones != clocks.zones) & (np.maximum(days.zones, clocks.zones) != NO_ZONE)).any():
        raise NoKernel("a date and a time in two zones")
    joined = column_of_moments(Moments(days.local + clocks.local, zones), DATE_TIME)
    return Sequences(scope.size, iterations, joined)


def _part_of_duration(name: str, scope: Scope, value: Sequences) -> Sequences:
    if not len(value.items):
        return value
    items = value.items if value.items.type in DURATIONS else of_type(value, DURATION)
    months, microseconds = durations_of(items)
    if name == "seconds":
        return value.with_items(_seconds(np.fmod(microseconds, MINUTE)))
    whole, unit, next_unit = {
        "years": (months, 12, 2**62),
        "months": (months, 1, 12),
        "days": (microseconds, DAY, 2**62),
        "hours": (microseconds, HOUR, DAY),
        "minutes": (microseconds, MINUTE, HOUR),
    }[name]
    return value.with_items(Scalars(np.abs(whole) % next_unit // unit * np.sign(whole), INTEGER))


for _name in ("years", "months", "days", "hours", "minutes", "seconds"):
    function(f"{_name}-from-duration({_VALUE})")(partial(_part_of_duration, _name))
