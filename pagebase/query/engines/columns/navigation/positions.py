"""Predicates that ask for a run of positions: `[$i]`, `[last() - 1]`, `[position() < $n]`."""

from typing import Any

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.evaluator import evaluate
from pagebase.query.engines.columns.navigation.predicates import fixed_index
from pagebase.query.engines.columns.navigation.slices import Slices
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import DOUBLE, INTEGER, Scalars
from pagebase.query.engines.columns.values.comparing import MIRRORED
from pagebase.query.engines.columns.values.sequences import integers
from pagebase.query.language.analysis.variables import FOCUS, LAST, POSITION, free_variables
from pagebase.query.language.syntax import tree

RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_POSITION = tree.Variable(POSITION)

_Bounds = tuple[Any, Any]
"""The first and the last position that pass, as doubles. With NaN, none does."""


def at_positions(
    slices: Slices, predicate: tree.Expr, scope: Scope, *, backwards: bool
) -> Slices | None:
    """None for any other predicate."""
    if fixed := fixed_index(predicate):
        return slices.window(fixed[0], fixed[0] + 1, from_end=fixed[1] != backwards)
    if FOCUS in free_variables(predicate):
        return None
    counts = slices.counts
    inner = scope.nested(filled := np.flatnonzero(counts))
    inner.bindings[LAST] = integers(counts.take(filled))
    if POSITION in free_variables(predicate):
        bounds = _passing(predicate, inner)
    else:
        bounds = _related("eq", predicate, inner)
    if bounds is None:
        return None
    firsts, lasts = np.zeros((2, scope.size))
    firsts[filled], lasts[filled] = bounds
    return between(slices, firsts, lasts, from_end=backwards)


def between(slices: Slices, firsts: Any, lasts: Any, *, from_end: bool = False) -> Slices:
    is_any = firsts <= lasts

    def indices(bounds: Any) -> Ints:
        return np.where(is_any, np.clip(bounds, 0, 2.0**40), 0).astype(np.int64)

    return slices.window(indices(firsts - 1), indices(lasts), from_end=from_end)


def numbers(expr: tree.Expr, scope: Scope, types: tuple[str, ...] = (INTEGER, DOUBLE)) -> Any:
    """One double for each iteration, NaN for no item. None if the value is of any other shape."""
    if POSITION in free_variables(expr):
        return None
    value, doubles = evaluate(expr, scope), np.full(scope.size, np.nan)
    if len(items := value.items):
        if value.has_several or not (isinstance(items, Scalars) and items.type in types):
            return None
        doubles[value.iterations] = items.values
    return doubles


def _passing(test: tree.Expr, scope: Scope) -> _Bounds | None:
    match test:
        case tree.Logical("and", left, right):
            if (one := _passing(left, scope)) and (other := _passing(right, scope)):
                return np.maximum(one[0], other[0]), np.minimum(one[1], other[1])
        case tree.GeneralComparison("=", position, tree.Range() as run) if position == _POSITION:
            firsts, lasts = (numbers(each, scope, (INTEGER,)) for each in (run.left, run.right))
            return None if firsts is None or lasts is None else (firsts, lasts)
        case tree.GeneralComparison() | tree.ValueComparison():
            relation = RELATIONS.get(test.operator, test.operator)
            if test.left == _POSITION:
                return _related(relation, test.right, scope)
            if test.right == _POSITION:
                return _related(MIRRORED[relation], test.left, scope)
    return None


def _related(relation: str, bound: tree.Expr, scope: Scope) -> _Bounds | None:
    if relation == "ne" or (values := numbers(bound, scope)) is None:
        return None
    above, below = np.ceil(values), np.floor(values)
    return {
        "eq": (above, below),
        "lt": (1, above - 1),
        "le": (1, below),
        "gt": (below + 1, np.inf),
        "ge": (above, np.inf),
    }[relation]
