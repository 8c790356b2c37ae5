"""Functions on one number."""

import decimal
from functools import partial
from typing import Any

import numpy as np

from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.functions.strings import rounded
from pagebase.query.engines.columns.operators.arithmetic import EXACT, check_magnitude, numbers_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.column import (
    DECIMAL,
    DOUBLE,
    INTEGER,
    Column,
    Scalars,
    map_types,
)
from pagebase.query.engines.columns.values.sequences import Sequences


@function("number($value as xs:anyAtomicType?)")
def _number(scope: Scope, value: Sequences) -> Column:
    doubles = map_types(value.items, lambda part: casts.attempt(part, DOUBLE)[0])
    return value.with_items(doubles).filled(Scalars(np.array([np.nan]), DOUBLE))


def _half_up(number: decimal.Decimal, places: int = 0) -> decimal.Decimal:
    mode = decimal.ROUND_HALF_UP if number > 0 else decimal.ROUND_HALF_DOWN
    return number.quantize(decimal.Decimal(1).scaleb(-places), mode)


def _each(on_doubles: Any, on_decimal: Any, scope: Scope, value: Sequences) -> Sequences:
    """For a function that leaves integers as they are."""

    def of_one_type(numbers: Scalars) -> Column:
        if numbers.type == DECIMAL:
            with decimal.localcontext(EXACT):
                return casts.scalars_from(list(map(on_decimal, numbers.values)), DECIMAL)
        return Scalars(on_doubles(numbers.values), DOUBLE) if numbers.type == DOUBLE else numbers

    return value.with_items(map_types(numbers_of(value.items), of_one_type))


for _name, _on_doubles, _mode in (
    ("floor", np.floor, decimal.ROUND_FLOOR),
    ("ceiling", np.ceil, decimal.ROUND_CEILING),
):
    function(f"{_name}($number as xs:anyAtomicType?)")(
        partial(_each, _on_doubles, partial(decimal.Decimal.to_integral_value, rounding=_mode))
    )
function("round($number as xs:anyAtomicType?)")(partial(_each, rounded, _half_up))


@function("round($number as xs:anyAtomicType?, $precision as xs:anyAtomicType?)")
def _round_to_places(scope: Scope, value: Sequences, precision: Sequences) -> Sequences:
    wanted = precision.required()
    if not isinstance(wanted, Scalars) or wanted.type != INTEGER:
        raise NoKernel("this precision")
    places = int(wanted.values[0])
    if not 0 <= places < 100 or (wanted.values != places).any():
        raise NoKernel("this precision")

    def on_doubles(doubles: Any) -> Any:
        raise NoKernel("a double rounded to places")

    return _each(on_doubles, partial(_half_up, places=places), scope, value)


@function("abs($number as xs:anyAtomicType?)")
def _abs(scope: Scope, value: Sequences) -> Sequences:
    def of_one_type(numbers: Scalars) -> Column:
        if numbers.type == INTEGER:
            check_magnitude(numbers.values.astype(np.float64))
        with decimal.localcontext(EXACT):
            return Scalars(np.abs(numbers.values), numbers.type)

    return value.with_items(map_types(numbers_of(value.items), of_one_type))
