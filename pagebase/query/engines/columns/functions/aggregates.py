"""Functions that reduce a sequence to one value."""

import decimal
from functools import partial

import numpy as np

from pagebase.arrays import Ints, run_starts
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.evaluator import evaluate
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import (
    EXACT,
    calculate,
    check_magnitude,
    numbers_of,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts, keys
from pagebase.query.engines.columns.values.column import DOUBLE, INTEGER, Scalars, types_of
from pagebase.query.engines.columns.values.sequences import Sequences, chain
from pagebase.query.language.syntax import tree


@function("count($items)", lazy=True)
def _count(scope: Scope, expr: tree.Expr) -> Ints:
    if isinstance(expr, tree.Variable):
        return scope.length_of(expr.name)
    return evaluate(expr, scope).counts


def _totals(value: Sequences) -> Sequences:
    """The sum of each sequence that has items."""
    numbers = numbers_of(value.items)
    if not len(numbers):
        return value
    if not isinstance(numbers, Scalars):
        raise NoKernel("a sum of numbers of several types")
    is_first = run_starts(value.iterations)
    if numbers.type == INTEGER:
        check_magnitude(np.abs(numbers.values.astype(np.float64)).sum(keepdims=True))
    # Item by item, since the order of additions decides a double's last digits.
    totals = numbers.values[is_first]
    with np.errstate(all="ignore"), decimal.localcontext(EXACT):
        np.add.at(totals, is_first.cumsum()[~is_first] - 1, numbers.values[~is_first])
    return Sequences(value.size, value.iterations[is_first], Scalars(totals, numbers.type))


@function("sum($values as xs:anyAtomicType*)")
def _sum(scope: Scope, value: Sequences) -> Sequences:
    empty = np.flatnonzero(~value.any_of())
    zeros = Sequences(scope.size, empty, Scalars(np.zeros(len(empty), np.int64), INTEGER))
    return chain([_totals(value), zeros], scope.size)


@function("avg($values as xs:anyAtomicType*)")
def _avg(scope: Scope, value: Sequences) -> Sequences:
    totals = _totals(value)
    counts = Scalars(value.counts.take(totals.iterations), INTEGER)
    return totals.with_items(calculate("div", totals.items, counts))


def _extreme(scope: Scope, value: Sequences, *, greatest: bool) -> Sequences:
    value = value.with_items(casts.untyped_as(value.items, DOUBLE))
    if len(types_of(value.items)) > 1:
        raise NoKernel("the extreme of values of several types")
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
