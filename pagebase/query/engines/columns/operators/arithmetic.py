"""Arithmetic on numbers, and ranges."""

import decimal
import operator
from typing import Any

import numpy as np

from pagebase.arrays import NO_INTS, Ints, expand_ranges
from pagebase.query.engines.columns.declined import Failed, NoKernel, check_size, failing_in
from pagebase.query.engines.columns.evaluator import evaluate_atoms, evaluates
from pagebase.query.engines.columns.operators import calendar
from pagebase.query.engines.columns.operators.batches import evaluate_binary
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import distinct_numbers
from pagebase.query.engines.columns.values.column import (
    BIG_INTEGER,
    DECIMAL,
    DOUBLE,
    FLOATING,
    INTEGER,
    NUMERIC,
    Column,
    Scalars,
    map_type_pairs,
    map_types,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, empties, pair_up
from pagebase.query.language.syntax import tree

EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_RING = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_SAFE_MAGNITUDE = 2.0**62


def numbers_of(atoms: Sequences) -> Column:
    """Numbers as they are, and untyped values as doubles."""
    with failing_in(atoms):
        numbers = casts.untyped_as(atoms.items, DOUBLE)
    if not types_of(numbers) <= NUMERIC:
        raise NoKernel("arithmetic on other values than numbers")
    return numbers


def may_overflow(estimates: np.typing.NDArray[np.float64]) -> bool:
    return bool(np.abs(estimates).max(initial=0) >= _SAFE_MAGNITUDE)


def check_negatable(numbers: Scalars) -> None:
    if numbers.type == INTEGER and numbers.values.min(initial=0) == -(2**63):
        raise NoKernel("an integer of more than 64 bits")


def calculate(sign: str, left: Column, right: Column) -> Column:
    def of_two_types(left: Any, right: Any) -> Column:
        if not (types := {left.type, right.type}) <= NUMERIC:
            return calendar.calculate(sign, left, right)
        if sign == "div" and not types & FLOATING:
            return _quotients(left, right)
        if types <= {INTEGER, BIG_INTEGER} and not _fits_64_bits(sign, left, right):
            decimals = casts.cast(left, DECIMAL), casts.cast(right, DECIMAL)
            return casts.cast(calculate(sign, *decimals), INTEGER)
        return _of_one_type(sign, *casts.promoted(left, right))

    return map_type_pairs(left, right, of_two_types)


def _fits_64_bits(sign: str, left: Scalars, right: Scalars) -> bool:
    if BIG_INTEGER in (left.type, right.type):
        return False
    a, b = left.values.astype(np.float64), right.values.astype(np.float64)
    return not may_overflow(_RING[sign](a, b) if sign in _RING else a)


def _of_one_type(sign: str, left: Scalars, right: Scalars) -> Column:
    type, a, b = left.type, left.values, right.values
    with np.errstate(all="ignore"), decimal.localcontext(EXACT):
        if sign in _RING:
            return Scalars(_RING[sign](a, b), type)
        if type in FLOATING and sign != "idiv":
            return Scalars(a / b if sign == "div" else np.fmod(a, b), type)
        _check_divisors(right)
        if type in FLOATING:
            if not (np.abs(quotients := a / b) < _SAFE_MAGNITUDE).all():
                raise NoKernel("this integer division of doubles")
            return Scalars(quotients.astype(np.int64), INTEGER)
        if type == DECIMAL:
            return (
                Scalars(a % b, DECIMAL)
                if sign == "mod"
                else casts.cast(Scalars(a // b, type), INTEGER)
            )
        return Scalars(np.fmod(a, b) if sign == "mod" else (a - np.fmod(a, b)) // b, INTEGER)


def _check_divisors(divisors: Scalars) -> None:
    if (is_zero := ~divisors.values.astype(np.bool_)).any():
        raise Failed("division by zero", "FOAR0001", items=is_zero)


def _quotients(dividends: Scalars, divisors: Scalars) -> Column:
    _check_divisors(divisors)
    (a, a_codes), (b, b_codes) = (distinct_numbers(it.values) for it in (dividends, divisors))
    pairs, codes = np.unique(a_codes * len(b) + b_codes, return_inverse=True)
    divide = _integer_quotient if dividends.type == divisors.type == INTEGER else _quotient
    with decimal.localcontext(EXACT):
        quotients = map(divide, a[pairs // len(b)].tolist(), b[pairs % len(b)].tolist())
        return casts.scalars_from(list(quotients), DECIMAL).take(codes)


def _integer_quotient(dividend: int, divisor: int) -> decimal.Decimal:
    """A quicker `_quotient`."""
    magnitude = (abs(dividend) * 2 * 10**18 + abs(divisor) - 1) // (2 * abs(divisor))
    return decimal.Decimal(magnitude if (dividend < 0) == (divisor < 0) else -magnitude).scaleb(-18)


def _quotient(dividend: decimal.Decimal | int, divisor: decimal.Decimal | int) -> decimal.Decimal:
    """As Saxon divides: to 18 places or a few more, with halves going towards zero."""
    # A decimal's last zeros change the number of places, but an integer's do not.
    a, b = (
        decimal.Decimal(n) if isinstance(n, int) else n.normalize() for n in (dividend, divisor)
    )
    places = max(18, 18 - int(a.as_tuple().exponent) + int(b.as_tuple().exponent))
    whole, rest = divmod(abs(a).scaleb(places), abs(b))
    magnitude = (whole + (2 * rest > abs(b))).scaleb(-places).normalize()
    return magnitude if (a < 0) == (b < 0) else -magnitude


@evaluates(tree.Arithmetic)
def _arithmetic(expr: tree.Arithmetic, scope: Scope) -> Sequences:
    def kernel(left: Column, right: Column) -> Column:
        return calculate(expr.operator, *(casts.untyped_as(each, DOUBLE) for each in (left, right)))

    return evaluate_binary(expr, scope, kernel)


@evaluates(tree.Unary)
def _unary(expr: tree.Unary, scope: Scope) -> Sequences:
    def negated(numbers: Scalars) -> Column:
        check_negatable(numbers)
        with decimal.localcontext(EXACT):
            return Scalars(-numbers.values, numbers.type)

    value = evaluate_atoms(expr.operand, scope).optional()
    numbers = numbers_of(value)
    return value.with_items(map_types(numbers, negated if expr.operator == "-" else _unmarked))


def _unmarked(numbers: Scalars) -> Column:
    return Scalars(numbers.values, numbers.type)


def integers_of(atoms: Column) -> Ints:
    """For an argument of the type xs:integer."""
    atoms = casts.untyped_as(atoms, INTEGER)
    if BIG_INTEGER in types_of(atoms):
        raise NoKernel("an integer of more than 64 bits")
    if types_of(atoms) - {INTEGER}:
        wrong = mask_types(atoms, lambda part: part.type != INTEGER)
        raise Failed("a value that is not an integer", "XPTY0004", items=wrong)
    return atoms.values if isinstance(atoms, Scalars) else NO_INTS


def as_integers(atoms: Sequences) -> Sequences:
    with failing_in(atoms):
        return atoms.with_items(Scalars(integers_of(atoms.items), INTEGER))


@evaluates(tree.Range)
def _range(expr: tree.Range, scope: Scope) -> Sequences:
    bounds = [as_integers(evaluate_atoms(each, scope)) for each in (expr.left, expr.right)]
    iterations, low, high = pair_up(*bounds)
    if not len(low) or not isinstance(low, Scalars) or not isinstance(high, Scalars):
        return empties(scope.size)
    check_size(int(np.maximum(high.values.astype(np.float64) - low.values, 0).sum()))
    counts = np.where(high.values >= low.values, high.values - low.values + 1, 0)
    owners, members = expand_ranges(low.values, counts)
    owners = owners if iterations is None else iterations.take(owners)
    return Sequences(scope.size, owners, Scalars(members, INTEGER))
