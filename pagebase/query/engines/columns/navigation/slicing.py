"""Evaluates an expression whose iterations share items, with no list of all the pairs.

In a loop over the rows of a table, `preceding-sibling::tr/td[3]` is a slice of one list of cells.
Its length, its nth item, or whether it holds a value, is found without a copy of it.
"""

import numpy as np

from pagebase.arrays import distinct_values, sorted_distinct
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.evaluator import (
    Overlapping,
    evaluate,
    evaluate_plainly,
    evaluate_shared,
    evaluates,
    may_overlap,
    shared_loop,
)
from pagebase.query.engines.columns.navigation import joins, reducing
from pagebase.query.engines.columns.navigation.predicates import fixed_loop
from pagebase.query.engines.columns.navigation.refining import refine
from pagebase.query.engines.columns.navigation.slices import Need, Slices
from pagebase.query.engines.columns.navigation.steps import slices_from, take_step
from pagebase.query.engines.columns.plan.overlap import (
    DOWNWARD_AXES,
    HEAD,
    head_of,
    last_step,
    over_head,
)
from pagebase.query.engines.columns.scope import Lazy, Scope
from pagebase.query.engines.columns.values.column import Nodes, Scalars, Strings
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import FOCUS, counts_focus, free_variables
from pagebase.query.language.syntax import tree


@evaluates(Overlapping)
def _overlapping(expr: tree.Expr, scope: Scope) -> Sequences:
    if id(expr) not in scope.run.failed_on_slices:
        try:
            return _own_slices(expr, scope, Need.ORDER).listed()
        except Failed:
            scope.run.failed_on_slices.add(id(expr))
    return evaluate_plainly(expr, scope)


def _sliced(expr: tree.Expr, scope: Scope, need: Need) -> Slices:
    if isinstance(expr, tree.Variable):
        home = scope.home_of((expr.name,))
        bound = home.bindings[expr.name]
        if isinstance(bound, Lazy) and bound.expr and may_overlap(bound.expr, home):
            bound.slices = slices = bound.slices or _sliced(bound.expr, home, Need.ORDER)
        else:
            slices = Slices.of(home.lookup(expr.name))
        return slices if home is scope else slices.take(scope.map_to(home))
    outer, places = shared_loop(expr, scope) or (scope, None)
    if not (may_overlap(expr, outer) or (outer.size > 1 and last_step(expr))):
        return Slices.of(*evaluate_shared(expr, scope))
    slices = _own_slices(expr, outer, need)
    return slices if places is None else slices.take(places)


def _own_slices(expr: tree.Expr, scope: Scope, need: Need) -> Slices:
    scope.run.deadline.check()
    if isinstance(expr, tree.Step):
        return _step_from(scope.lookup(FOCUS), expr, scope, need)
    if isinstance(expr, tree.Path | tree.Filter) and (joined := joins.join_shared(expr, scope)):
        return joined
    head = head_of(expr)
    assert head is not None
    need_of_head = _need_of_head(expr, need)
    slices = _sliced(head, scope, need_of_head)
    if found := reducing.by_bounds(expr, slices, scope):
        return found
    if found := _once_for_each_distinct(expr, slices, scope):
        return found
    if isinstance(expr, tree.Filter):
        return refine(slices, expr.predicate, scope)
    if slices.overlap and not slices.locate:
        slices = slices.trimmed()
        if found := _mapped(expr, slices, scope, need) or reducing.by_search(expr, slices, scope):
            return found
    if step := last_step(expr):
        return _step_from(slices.listed(), step, scope, need)
    return Slices.of(_with_head(expr, slices.listed(), scope.nested(np.arange(scope.size))))


def _need_of_head(expr: tree.Expr, need: Need) -> Need:
    match expr:
        case tree.Filter(_, predicate):
            return need if is_plain_test(predicate) else Need.ORDER
        case tree.Path(_, right) | tree.SimpleMap(_, right):
            return Need.ORDER if counts_focus(right) else need
    return reducing.need_of(expr)


def _step_from(contexts: Sequences, step: tree.Step, scope: Scope, need: Need) -> Slices:
    if step.axis in DOWNWARD_AXES and (joined := joins.join_by_context(contexts, step, scope)):
        return joined
    if contexts.has_several or not len(contexts.items):
        return Slices.of(take_step(contexts, step, scope))
    return slices_from(contexts, step, scope, need).spread(contexts)


def _with_head(expr: tree.Expr, head: Sequences, inner: Scope) -> Sequences:
    inner.bindings[HEAD.name] = head
    return evaluate_plainly(over_head(expr), inner)


def _once_for_each_distinct(expr: tree.Expr, slices: Slices, scope: Scope) -> Slices | None:
    """For an expression that depends on nothing but a head that recurs, as `..` does."""
    if scope.home_of(free_variables(over_head(expr)) - {HEAD.name}).size > 1:
        return None
    counts = slices.counts
    if counts.max() <= 1:
        step, value = last_step(expr), slices.listed()
        if not isinstance(value.items, Nodes) or (step and step.axis != "child"):
            return None  # Such a step shares its nodes by itself.
        keys = np.full(scope.size, -1)
        keys[value.iterations] = value.items.ids
    elif slices.locate or slices.whole:
        return None
    else:
        keys = (slices.starts * (counts.max() + 1) + counts) * (counts > 0)
    distinct, places = distinct_values(keys)
    if places is None or len(distinct) * 2 > scope.size:
        return None
    chosen = np.empty(len(distinct), np.int64)
    chosen[places] = np.arange(scope.size)
    return Slices.of(_with_head(expr, slices.take(chosen).listed(), scope.nested(chosen)), places)


def _mapped(expr: tree.Expr, slices: Slices, scope: Scope, need: Need) -> Slices | None:
    """`/` and `!`, with the right side evaluated once for each item."""
    if not isinstance(expr, tree.Path | tree.SimpleMap) or counts_focus(expr.right):
        return None
    if not (fixed := fixed_loop(expr.right, scope)):
        return None
    if isinstance(expr, tree.Path) and not isinstance(slices.items, Nodes):
        return None
    each = evaluate(expr.right, fixed.focused_on(slices.items))
    mapped = slices.mapped(items := each.items, each.offsets)
    if isinstance(expr, tree.SimpleMap) or isinstance(items, Strings | Scalars) or not len(items):
        return mapped
    if not isinstance(items, Nodes) or items.ids.max() >= scope.run.forest.stored_count:
        return None
    if need == Need.SET or (need == Need.COUNT and len(sorted_distinct(items.ids)) == len(items)):
        return mapped
    return mapped if mapped.are_in_document_order() else None
