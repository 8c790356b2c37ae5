"""Functions on sequences of any items, and on truth."""

from typing import Any

import numpy as np

from pagebase.arrays import Mask, run_starts, stable_order
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel
from pagebase.query.engines.columns.evaluator import holds
from pagebase.query.engines.columns.functions.registry import converted, function
from pagebase.query.engines.columns.functions.strings import index_range
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    Scalars,
    Strings,
    concatenate,
    parts_of,
)
from pagebase.query.engines.columns.values.comparing import are_joinable, compare
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree

function("true()")(lambda scope: np.ones(scope.size, np.bool_))
function("false()")(lambda scope: np.zeros(scope.size, np.bool_))
function("exists($items)")(lambda scope, value: value.any_of())
function("empty($items)")(lambda scope, value: ~value.any_of())
function("data($values as xs:anyAtomicType*)")(lambda scope, value: value)
function("unordered($items)")(lambda scope, value: value)
function("zero-or-one($items)")(lambda scope, value: value.optional())
function("exactly-one($items)")(lambda scope, value: value.required())
function("head($items)")(lambda scope, value: value.keep(run_starts(value.iterations)))
function("tail($items)")(lambda scope, value: value.keep(~run_starts(value.iterations)))


@function("boolean($items)", lazy=True)
def _boolean(scope: Scope, condition: tree.Expr) -> Mask:
    return holds(condition, scope)


@function("not($items)", lazy=True)
def _not(scope: Scope, condition: tree.Expr) -> Mask:
    return ~holds(condition, scope)


@function("one-or-more($items)")
def _one_or_more(scope: Scope, value: Sequences) -> Sequences:
    if not value.any_of().all():
        raise Failed("no item where one is needed")
    return value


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


@function("deep-equal($left, $right)")
def _deep_equal(scope: Scope, left: Sequences, right: Sequences) -> Mask:
    parts = [*parts_of(left.items), *parts_of(right.items)]
    if not all(isinstance(part, Strings | Scalars) for part in parts):
        raise Declined("deep-equal of other items than atomic values")
    same_length: Mask = left.counts == right.counts
    left, right = (each.keep(same_length[each.iterations]) for each in (left, right))
    codes, _ = keys.equality_codes(concatenate([left.items, right.items]))
    return same_length & ~left.any_of(codes[: len(left.items)] != codes[len(left.items) :])
