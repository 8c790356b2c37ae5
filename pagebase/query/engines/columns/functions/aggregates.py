"""Functions that reduce a sequence to one value."""

import decimal
from collections.abc import Iterator
from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns.declined import NoKernel, failing_in
from pagebase.query.engines.columns.evaluator import evaluate
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import (
    EXACT,
    calculate,
    may_overflow,
    numbers_of,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts, keys
from pagebase.query.engines.columns.values.column import (
    BIG_INTEGER,
    DECIMAL,
    DOUBLE,
    FLOATING,
    INTEGER,
    NUMERIC,
    Column,
    Mixed,
    Scalars,
    mask_types,
    parts_of,
    types_of,
)
from pagebase.query.engines.columns.values.durations import (
    DAY_TIME,
    YEAR_MONTH,
    column_of_lengths,
    durations_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, chain, integers
from pagebase.query.language.syntax import tree


@function("count($items)", lazy=True)
def _count(scope: Scope, expr: tree.Expr) -> Ints:
    if isinstance(expr, tree.Variable):
        return scope.length_of(expr.name)
    return evaluate(expr, scope).counts


def _totals(value: Sequences) -> Sequences:
    """The sum of each sequence that has items."""
    if not len(value.items):
        return value
    is_first = run_starts(value.iterations)
    if (type := value.items.type) in (DAY_TIME, YEAR_MONTH):
        lengths = Scalars(durations_of(value.items).length(type), INTEGER)
        if _may_overflow(lengths):
            raise NoKernel("so long a duration")
        sums = column_of_lengths(_sums(lengths, is_first).values, type)
        return Sequences(value.size, value.iterations[is_first], sums)
    value = value.with_items(numbers_of(value))
    if any(map(_may_overflow, parts_of(value.items))):
        if not types_of(value.items) <= {INTEGER, BIG_INTEGER}:
            raise NoKernel("a sum of huge integers and other numbers")
        totals = _sums(casts.cast(value.items, DECIMAL), is_first)
        return Sequences(value.size, value.iterations[is_first], casts.cast(totals, INTEGER))
    parts = [
        Sequences(
            part.size,
            part.iterations[firsts := run_starts(part.iterations)],
            _sums(part.items, firsts),
        )
        for part in _in_widest_types(value)
    ]
    return chain(parts, value.size)


def _may_overflow(numbers: Column) -> bool:
    if isinstance(numbers, Scalars) and numbers.type == INTEGER:
        return may_overflow(np.abs(numbers.values.astype(np.float64)).sum(keepdims=True))
    return numbers.type == BIG_INTEGER


def _in_widest_types(numbers: Sequences) -> Iterator[Sequences]:
    """The sequences, in groups that each have one type: the widest of their own."""
    while isinstance(numbers.items, Mixed):
        if types_of(numbers.items) & FLOATING:
            keys.comparable(numbers.items)  # It declines if a promotion would lose a digit.
        type = casts.widest(types_of(numbers.items))
        is_wide = mask_types(numbers.items, partial(_has_type, type))
        goes = numbers.any_of(is_wide).take(numbers.iterations)
        group, numbers = numbers.keep(goes), numbers.keep(~goes)
        yield group.with_items(casts.cast(group.items, type))
    if len(numbers.items):
        yield numbers


def _has_type(type: str, items: Column) -> bool:
    return items.type == type


def _sums(numbers: Column, is_first: Mask) -> Scalars:
    assert isinstance(numbers, Scalars)
    # Item by item, since the order of additions decides a double's last digits.
    totals = numbers.values[is_first]
    with np.errstate(all="ignore"), decimal.localcontext(EXACT):
        np.add.at(totals, is_first.cumsum()[~is_first] - 1, numbers.values[~is_first])
    if numbers.subtypes is None:
        return Scalars(totals, numbers.type)
    is_alone = np.append(is_first[1:], True)  # The sum of one item is that item.
    return Scalars(totals, numbers.type, (numbers.subtypes * is_alone)[is_first])


@function("sum($values as xs:anyAtomicType*, $zero as xs:anyAtomicType? := 0)")
def _sum(scope: Scope, value: Sequences, zero: Sequences | None = None) -> Sequences:
    zero = integers(np.zeros(scope.size, np.int64)) if zero is None else zero
    return chain([_totals(value), zero.keep(~value.any_of().take(zero.iterations))], scope.size)


@function("avg($values as xs:anyAtomicType*)")
def _avg(scope: Scope, value: Sequences) -> Sequences:
    totals = _totals(value)
    counts = Scalars(value.counts.take(totals.iterations), INTEGER)
    return totals.with_items(calculate("div", totals.items, counts))


def _extreme(scope: Scope, value: Sequences, *, greatest: bool) -> Sequences:
    with failing_in(value):
        value = value.with_items(casts.untyped_as(value.items, DOUBLE))
    if len(types := types_of(value.items)) > 1:
        if not types <= NUMERIC:
            raise NoKernel("the extreme of values of several types")
        if types & FLOATING:
            value = chain(list(_in_widest_types(value)), value.size)
    if not len(value.items):
        return value
    ranks, bound = keys.ranks(value.items)
    badness = np.where(keys.is_nan(value.items), -1, bound - ranks if greatest else ranks)
    is_first = run_starts(value.iterations)
    least = np.minimum.reduceat(badness, np.flatnonzero(is_first))
    best = value.keep(badness == least.take(is_first.cumsum() - 1))
    return best.keep(run_starts(best.iterations))


function("min($values as xs:anyAtomicType*)")(partial(_extreme, greatest=False))
function("max($values as xs:anyAtomicType*)")(partial(_extreme, greatest=True))
