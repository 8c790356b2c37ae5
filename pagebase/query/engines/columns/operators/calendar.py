"""Arithmetic on dates, times and durations."""

from decimal import Decimal

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values.casts import cast, scalars_from
from pagebase.query.engines.columns.values.column import DECIMAL, DOUBLE, INTEGER, Column, Scalars
from pagebase.query.engines.columns.values.durations import (
    DAY_TIME,
    YEAR_MONTH,
    check_lengths,
    column_of_lengths,
    durations_of,
)
from pagebase.query.engines.columns.values.moments import (
    MOMENTS,
    TIME,
    column_of_moments,
    moments_of,
)

_SPANS = DAY_TIME, YEAR_MONTH
_EXACT_PLACES = 9


def calculate(sign: str, left: Column, right: Column) -> Column:
    """For aligned columns, each of one type. Saxon does what must be rounded."""
    if right.type in _SPANS and left.type != right.type:
        if sign == "*" or (sign == "+" and left.type not in MOMENTS):
            left, right = right, left
    elif sign == "+" and right.type in MOMENTS:
        left, right = right, left
    if left.type in MOMENTS:
        if sign == "-" and right.type == left.type:
            spans = moments_of(left).instants - moments_of(right).instants
            return column_of_lengths(spans, DAY_TIME)
        if sign in ("+", "-") and right.type in _SPANS:
            if (left.type, right.type) != (TIME, YEAR_MONTH):
                return _shifted(left, right, -1 if sign == "-" else 1)
    elif left.type in _SPANS:
        lengths = durations_of(left).length(left.type)
        if right.type == left.type:
            others = durations_of(right).length(left.type)
            if sign in ("+", "-"):
                return column_of_lengths(lengths + (others if sign == "+" else -others), left.type)
            if sign == "div" and others.all():
                return _ratios(lengths, others)
        elif sign == "*" and isinstance(right, Scalars) and right.type in (INTEGER, DOUBLE):
            if (np.abs(factors := right.values) < 2**53).all() and not (factors % 1).any():
                check_lengths(lengths * factors.astype(np.float64), left.type)
                return column_of_lengths(lengths * factors.astype(np.int64), left.type)
    raise NoKernel(f"xs:{left.type} {sign} xs:{right.type}")


def _shifted(atoms: Column, spans: Column, direction: int) -> Column:
    moments, lengths = moments_of(atoms), durations_of(spans).length(spans.type) * direction
    if spans.type == YEAR_MONTH:
        return column_of_moments(moments.plus_months(lengths), atoms.type)
    return column_of_moments(moments._replace(local=moments.local + lengths), atoms.type)


def _ratios(dividends: Ints, divisors: Ints) -> Column:
    if (10**_EXACT_PLACES % (divisors // np.gcd(dividends, divisors))).any():
        raise NoKernel("a ratio of durations that must be rounded")
    if not (dividends % divisors).any():
        return cast(Scalars(dividends // divisors, INTEGER), DECIMAL)
    pairs = zip(dividends.tolist(), divisors.tolist(), strict=True)
    return scalars_from([Decimal(a) / b for a, b in pairs], DECIMAL)
