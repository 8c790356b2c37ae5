"""Evaluates an expression for all the iterations of a loop. Other modules register each kind."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns import failures, loading
from pagebase.query.engines.columns.declined import Declined, Failed, failing_in
from pagebase.query.engines.columns.plan.overlap import overlap_of
from pagebase.query.engines.columns.scope import Lazy, Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import (
    FLOATING,
    TEXTUAL,
    Column,
    Nodes,
    Scalars,
    Strings,
    mask_types,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.sequences import Sequences, empties
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import FOCUS, free_variables
from pagebase.query.language.syntax import tree
from pagebase.thresholds import Threshold

_MOST_TO_LIST: Threshold = 24
"""So few iterations may as well each have a copy of the items that they share."""

_Handler = TypeVar("_Handler", bound=Callable[[Any, Scope], Sequences])
_handlers: dict[type, Callable[[Any, Scope], Sequences]] = {}


def evaluates(*kinds: type) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _handlers.update(dict.fromkeys(kinds, handler))
        return handler

    return register


@cache
def _handler_of(kind: type) -> Callable[[Any, Scope], Sequences]:
    loading.load(kind.__name__)
    if kind not in _handlers:
        loading.load_all()
    return _handlers[kind]


def evaluate(expr: tree.Expr, scope: Scope) -> Sequences:
    if isinstance(expr, tree.Variable) and scope.size:
        return _variable(expr, scope)
    value, places = evaluate_shared(expr, scope)
    return value if places is None else value.gather(places)


def evaluate_atoms(expr: tree.Expr, scope: Scope) -> Sequences:
    return atomize(evaluate(expr, scope), scope.run.forest)


def evaluate_shared(expr: tree.Expr, scope: Scope) -> tuple[Sequences, Ints | None]:
    """The value, computed once for all the iterations that must agree on it.

    The second part says which of its sequences each iteration has; None means its own.
    """
    if not scope.size:
        return empties(0), None
    if scope.size == 1 or not (shared := shared_loop(expr, scope) or _by_focus(expr, scope)):
        return _dispatch(expr, scope), None
    outer, places = shared
    try:
        if outer.size > 1:
            return _dispatch(expr, outer), places
        if id(expr) not in outer.constants:
            outer.constants[id(expr)] = expr, _dispatch(expr, outer)
    except Failed as failed:
        failures.shared_with(failed, outer, places, scope)
        raise
    return outer.constants[id(expr)][1], places


def shared_loop(expr: tree.Expr, scope: Scope) -> tuple[Scope, Ints] | None:
    """A shorter loop that can stand in for this one, and the map to it."""
    return None if constructs(expr) else scope.narrowed(scope.home_of(free_variables(expr)))


def _by_focus(expr: tree.Expr, scope: Scope) -> tuple[Scope, Ints] | None:
    """The same, for an expression that depends on nothing but a focus that recurs."""
    if scope.repeats is None or constructs(expr):
        return None
    fixed = scope.home_of(free_variables(expr) - {FOCUS})
    return (fixed.focused_on(scope.repeats[0]), scope.repeats[1]) if fixed.size == 1 else None


class Overlapping:
    """Stands for any kind of expression in a loop whose iterations may share many items."""


def may_overlap(expr: tree.Expr, scope: Scope) -> bool:
    if scope.size <= _MOST_TO_LIST:
        return False
    is_likely, name = overlap_of(expr)
    if is_likely or name is None:
        return is_likely
    home = scope.home_of((name,))
    bound = home.bindings.get(name)
    return isinstance(bound, Lazy) and bound.expr is not None and may_overlap(bound.expr, home)


def evaluate_plainly(expr: tree.Expr, scope: Scope) -> Sequences:
    kind: type = type(expr)
    return _handler_of(kind)(expr, scope)


def _dispatch(expr: tree.Expr, scope: Scope) -> Sequences:
    scope.run.deadline.check()
    try:
        overlaps = may_overlap(expr, scope) and not isinstance(expr, tree.Variable)
        kind: type = Overlapping if overlaps else type(expr)
        return _handler_of(kind)(expr, scope)
    except Declined as declined:
        declined.span = declined.span or expr.span
        declined.spans.append(expr.span)
        if isinstance(declined, Failed):
            failures.leaves(declined, expr, scope)
        raise


@tree.syntax
class Constant(tree.Expr):
    """A value from outside the query, as the sequence of one iteration."""

    value: Sequences


@evaluates(Constant)
def _constant(expr: Constant, scope: Scope) -> Sequences:
    return expr.value if scope.size == 1 else expr.value.gather(np.zeros(scope.size, np.int64))


@evaluates(tree.Variable)
def _variable(expr: tree.Variable, scope: Scope) -> Sequences:
    home = scope.home_of((expr.name,))
    bound = home.bindings.get(expr.name)
    if isinstance(bound, Lazy) and bound.has_failed and bound.definition:
        return _where_read(bound.definition, home, scope)
    try:
        return scope.lookup(expr.name)
    except Failed as failed:
        if not (isinstance(bound, Lazy) and bound.definition) or home is scope or home.size == 1:
            failures.shared_with(failed, home, scope.map_to(home), scope)
            raise
        bound.has_failed = True
    return _where_read(bound.definition, home, scope)


def _where_read(definition: tree.Expr, home: Scope, scope: Scope) -> Sequences:
    """A variable's error may lie in iterations that never read it, as when a test guards it."""
    needed, places = np.unique(scope.map_to(home), return_inverse=True)
    inner = home.nested(needed)
    try:
        return evaluate(definition, inner).gather(places)
    except Failed as failed:
        failures.shared_with(failed, inner, places, scope)
        raise


def holds(expr: tree.Expr, scope: Scope) -> Mask:
    """The effective boolean value in each iteration."""
    try:
        value, places = evaluate_shared(expr, scope)
    except Failed as failed:
        failures.read_in_part(failed)
        raise
    try:
        return truth_of(value) if places is None else truth_of(value).take(places)
    except Failed as failed:
        if failed.iterations is not None and places is not None:
            failed.iterations = failed.iterations.take(places)
        raise failures.blame(failed, scope) from None


def truth_of(value: Sequences) -> Mask:
    if isinstance(value.items, Nodes | Constructed):
        return value.any_of()
    if value.has_several:
        firsts = value.pick(np.flatnonzero(run_starts(value.iterations)))
        is_node = mask_types(firsts.items, lambda part: isinstance(part, Nodes | Constructed))
        if (are_many := firsts.any_of(~is_node) & (value.counts > 1)).any():
            reason = "several values where a condition is needed"
            raise Failed(reason, "FORG0006", iterations=are_many)
        value = firsts
    with failing_in(value):
        return value.any_of(mask_types(value.items, _is_true))


def _is_true(items: Column) -> Mask | bool:
    if isinstance(items, Scalars):
        is_true = items.values.astype(np.bool_, copy=False)
        return is_true & ~np.isnan(items.values) if items.type in FLOATING else is_true
    if isinstance(items, Strings) and items.type in TEXTUAL:
        return items.spread(texts.byte_lengths(items.dictionary) > 0)
    if isinstance(items, Nodes | Constructed):
        return True
    reason = f"a value of type {items.type} as a condition"
    raise Failed(reason, "FORG0006", items=np.ones(len(items), np.bool_))
