"""Functions on one number."""

import decimal
from functools import partial
from typing import Any

import numpy as np

from pagebase.arrays import Mask
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.functions.strings import rounded
from pagebase.query.engines.columns.operators.arithmetic import EXACT, check_negatable, numbers_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import distinct_numbers
from pagebase.query.engines.columns.values.column import (
    BIG_INTEGER,
    DECIMAL,
    DOUBLE,
    FLOAT,
    FLOATING,
    INTEGER,
    Column,
    Scalars,
    map_types,
)
from pagebase.query.engines.columns.values.sequences import Sequences

_NUMBER = "$number as xs:anyAtomicType?"
_MOST_PLACES, _MOST_QUICK_PLACES = 100, 15
_PYTHON_TYPES: dict[str, Any] = {INTEGER: int, DECIMAL: decimal.Decimal, DOUBLE: float}


@function("number($value as xs:anyAtomicType?)")
def _number(scope: Scope, value: Sequences) -> Column:
    doubles = map_types(value.items, lambda part: casts.attempt(part, DOUBLE)[0])
    return value.with_items(doubles).filled(Scalars(np.array([np.nan]), DOUBLE))


def _half_up(number: decimal.Decimal, unit: decimal.Decimal) -> decimal.Decimal:
    return number.quantize(unit, decimal.ROUND_HALF_UP if number > 0 else decimal.ROUND_HALF_DOWN)


def _places(precision: Sequences | None) -> int:
    if precision is None:
        return 0
    wanted = precision.required()
    if not isinstance(wanted, Scalars) or wanted.type != INTEGER:
        raise NoKernel("this precision")
    places = int(wanted.values[0])
    if abs(places) >= _MOST_PLACES or (wanted.values != places).any():
        raise NoKernel("this precision")
    return places


def _rounded_doubles(doubles: Any, scale: float) -> tuple[Any, Mask]:
    """Also says which are too large, or too near a half, for doubles to decide."""
    with np.errstate(all="ignore"):
        nearest = np.rint(scaled := doubles * scale)
        return nearest / scale, ~((np.abs(scaled - nearest) < 0.499) & (np.abs(scaled) < 1e12))


def _rounded(
    to_whole: Any, to_unit: Any, scope: Scope, value: Sequences, precision: Sequences | None = None
) -> Sequences:
    """`to_whole` rounds an array of doubles, and `to_unit` one decimal."""
    places = _places(precision)
    unit = decimal.Decimal(1).scaleb(-places)

    def of_one_type(numbers: Scalars) -> Column:
        type, values = numbers.type, numbers.values
        if type in (INTEGER, BIG_INTEGER) and places >= 0:
            return numbers
        if type in FLOATING and not places:
            return Scalars(to_whole(values).astype(values.dtype), type)
        if type == FLOAT:
            raise NoKernel("a float rounded to places")
        if type == DOUBLE and 0 < places <= _MOST_QUICK_PLACES:
            values, is_open = _rounded_doubles(values, 10.0**places)
            rest = exactly(numbers.values[is_open], type)
            assert isinstance(rest, Scalars)
            values[is_open] = rest.values
            return Scalars(values, type)
        return exactly(values, INTEGER if type == BIG_INTEGER else type)

    def exactly(values: Any, type: str) -> Column:
        distinct, codes = distinct_numbers(values)
        with decimal.localcontext(EXACT):
            exact = map(decimal.Decimal, distinct.tolist())
            results = [to_unit(each, unit) if each.is_finite() else each for each in exact]
        return casts.scalars_from(list(map(_PYTHON_TYPES[type], results)), type).take(codes)

    return value.with_items(map_types(numbers_of(value), of_one_type))


for _signature, _to_whole, _to_unit in (
    ("floor({})", np.floor, partial(decimal.Decimal.quantize, rounding=decimal.ROUND_FLOOR)),
    ("ceiling({})", np.ceil, partial(decimal.Decimal.quantize, rounding=decimal.ROUND_CEILING)),
    ("round({}, $places as xs:anyAtomicType? := 0)", rounded, _half_up),
    (
        "round-half-to-even({}, $places as xs:anyAtomicType? := 0)",
        np.rint,
        decimal.Decimal.quantize,
    ),
):
    function(_signature.format(_NUMBER))(partial(_rounded, _to_whole, _to_unit))


@function(f"abs({_NUMBER})")
def _abs(scope: Scope, value: Sequences) -> Sequences:
    def of_one_type(numbers: Scalars) -> Column:
        check_negatable(numbers)
        with decimal.localcontext(EXACT):
            return Scalars(np.abs(numbers.values), numbers.type)

    return value.with_items(map_types(numbers_of(value), of_one_type))
