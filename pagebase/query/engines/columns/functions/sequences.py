"""Functions on sequences of any items, and on truth."""

import sys
from functools import partial
from typing import Any

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts, stable_order
from pagebase.query.engines.columns.declined import MAX_ITEMS, Failed, NoKernel
from pagebase.query.engines.columns.evaluator import holds
from pagebase.query.engines.columns.functions.registry import converted, function
from pagebase.query.engines.columns.functions.strings import index_range
from pagebase.query.engines.columns.operators.arithmetic import as_integers
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    Scalars,
)
from pagebase.query.engines.columns.values.comparing import are_joinable, compare
from pagebase.query.engines.columns.values.containers import numbers_in
from pagebase.query.engines.columns.values.sequences import Sequences, chain
from pagebase.query.language.syntax import tree

function("true()")(lambda scope: np.ones(scope.size, np.bool_))
function("false()")(lambda scope: np.zeros(scope.size, np.bool_))
function("exists($items)")(lambda scope, value: value.any_of())
function("empty($items)")(lambda scope, value: ~value.any_of())
function("data($values as xs:anyAtomicType*)")(lambda scope, value: value)
function("unordered($items)")(lambda scope, value: value)
function("head($items)")(lambda scope, value: value.keep(run_starts(value.iterations)))
function("tail($items)")(lambda scope, value: value.keep(~run_starts(value.iterations)))


@function("boolean($items)", lazy=True)
def _boolean(scope: Scope, condition: tree.Expr) -> Mask:
    return holds(condition, scope)


@function("not($items)", lazy=True)
def _not(scope: Scope, condition: tree.Expr) -> Mask:
    return ~holds(condition, scope)


def _counted(fewest: int, most: int, code: str, scope: Scope, value: Sequences) -> Sequences:
    if not value.is_single and (failing := (value.counts < fewest) | (value.counts > most)).any():
        raise Failed("too few items, or too many", code, iterations=failing)
    return value


function("zero-or-one($items)")(partial(_counted, 0, 1, "FORG0003"))
function("one-or-more($items)")(partial(_counted, 1, sys.maxsize, "FORG0004"))
function("exactly-one($items)")(partial(_counted, 1, 1, "FORG0005"))


@function("reverse($items)")
def _reverse(scope: Scope, value: Sequences) -> Sequences:
    return value.pick(value.offsets.take(value.iterations + 1) - value.positions())


@function("subsequence($items, $start as xs:double, $length as xs:double := ())")
def _subsequence(scope: Scope, value: Sequences, starts: Any, lengths: Any = None) -> Sequences:
    return value.window(*index_range(starts, lengths))


@function("distinct-values($values as xs:anyAtomicType*)")
def _distinct_values(scope: Scope, value: Sequences) -> Sequences:
    codes, bound = keys.equality_codes(value.items)
    return value.pick(keys.first_appearances(value.iterations * bound + codes)[1])


@function("index-of($values as xs:anyAtomicType*, $wanted as xs:anyAtomicType*)")
def _index_of(scope: Scope, value: Sequences, wanted: Sequences) -> Sequences:
    if not are_joinable(value.items, wanted.required()):
        raise NoKernel("a search among values of these types")
    is_equal = compare("eq", value.items, wanted.items.take(value.iterations))
    return value.with_items(Scalars(value.positions(), INTEGER)).keep(is_equal)


@function("sort($items)")
def _sort(scope: Scope, value: Sequences) -> Sequences:
    atoms = converted(value, "xs:anyAtomicType*", scope).items
    order = stable_order(np.where(keys.is_nan(atoms), 0, keys.ranks(atoms)[0] + 1))
    return value.pick(order.take(stable_order(value.iterations.take(order))))


def _places(value: Sequences) -> Ints:
    """From zero, and never far beyond any sequence."""
    value.required()
    return np.asarray(np.clip(numbers_in(as_integers(value)), 0, MAX_ITEMS + 2) - 1)


@function("remove($items, $position as xs:anyAtomicType*)")
def _remove(scope: Scope, value: Sequences, positions: Sequences) -> Sequences:
    return value.keep(value.positions() - 1 != _places(positions).take(value.iterations))


@function("insert-before($items, $position as xs:anyAtomicType*, $inserted)")
def _insert_before(
    scope: Scope, value: Sequences, positions: Sequences, inserted: Sequences
) -> Sequences:
    places = np.maximum(_places(positions), 0)
    return chain(
        [value.window(0, places), inserted, value.window(places, value.counts)], scope.size
    )
