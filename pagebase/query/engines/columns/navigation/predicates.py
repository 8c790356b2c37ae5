"""Predicates: tests and positions."""

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_shared, holds, truth_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    NUMERIC,
    Scalars,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import compare
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import (
    FOCUS_NAMES,
    LAST,
    POSITION,
    free_variables,
)
from pagebase.query.language.syntax import tree


def fixed_index(predicate: tree.Expr) -> tuple[int, bool] | None:
    """For `[3]` or `[last()]`: the index from zero, and whether it counts from the end."""
    match predicate:
        case tree.Literal("integer", text) if len(text) < 10 and int(text) > 0:
            return int(text) - 1, False
        case tree.Variable(name) if name == LAST:
            return 0, True
    return None


def select(
    value: Sequences, predicate: tree.Expr, scope: Scope, *, backwards: bool = False
) -> Sequences:
    """The items that pass. With `backwards`, positions count from the end."""
    if not len(value.items):
        return value
    if fixed := fixed_index(predicate):
        index, from_end = fixed
        if index == 0 and from_end == backwards:
            return value.keep(run_starts(value.iterations))
        firsts = value.counts - 1 - index if from_end != backwards else index
        return value.window(firsts, firsts + 1)
    inner = scope.over(value, backwards=backwards)
    if is_plain_test(predicate):
        return value.keep(holds(predicate, inner))
    return value.keep(_passes(evaluate(predicate, inner), inner))


def _passes(result: Sequences, inner: Scope) -> Mask:
    if not types_of(result.items) & NUMERIC:
        return truth_of(result)
    passes = truth_of(result).copy()
    if result.has_several:
        raise Failed("several values as a position")
    numbers = result.keep(mask_types(result.items, lambda part: part.type in NUMERIC))
    positions = inner.lookup(POSITION).items.take(numbers.iterations)
    passes[numbers.iterations] = compare("eq", numbers.items, positions)
    return passes


def select_shared(
    value: Sequences, places: Ints, predicate: tree.Expr, scope: Scope
) -> Sequences | None:
    """`$long[$i]`, without a copy of the long sequence for every iteration. None for a test."""
    if free_variables(predicate) & FOCUS_NAMES or is_plain_test(predicate):
        return None
    wanted, wanted_places = evaluate_shared(predicate, scope)
    if types_of(wanted.items) != {INTEGER} or wanted.has_several:
        return None
    wanted = wanted if wanted_places is None else wanted.gather(wanted_places)
    positions = casts.cast(wanted.items, INTEGER)
    assert isinstance(positions, Scalars)
    sources = places.take(wanted.iterations)
    found = np.flatnonzero((positions.values >= 1) & (positions.values <= value.counts[sources]))
    indices = value.offsets[sources[found]] + positions.values[found] - 1
    return Sequences(scope.size, wanted.iterations[found], value.items.take(indices))
