"""Predicates: tests and positions."""

from pagebase.arrays import Mask, run_starts
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.evaluator import evaluate, holds, truth_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import (
    NUMERIC,
    Column,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import compare
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import (
    FOCUS,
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


def fixed_loop(expr: tree.Expr, scope: Scope) -> Scope | None:
    """A loop of one iteration with all that it needs but a focus, if there is one."""
    if id(expr) in scope.run.failed_on_slices:
        return None
    home = scope if scope.size == 1 else scope.home_of(free_variables(expr) - {FOCUS})
    return home if home.size == 1 else None


def holds_for_each(test: tree.Expr, items: Column, fixed: Scope) -> Mask:
    """In a fixed loop, where an error belongs to no iteration. `try` then evaluates it again."""
    try:
        return holds(test, fixed.focused_on(items))
    except Failed:
        fixed.run.failed_on_slices.add(id(test))
        raise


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
