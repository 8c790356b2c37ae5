"""Folds. Step k is taken at once for all the iterations that have k items."""

from contextlib import suppress
from itertools import count

import numpy as np

from pagebase.arrays import Ints, expand_ranges, run_starts
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import evaluate, evaluates, holds
from pagebase.query.engines.columns.operators.closures import in_order
from pagebase.query.engines.columns.plan.function_nodes import Fold, RunningTotals
from pagebase.query.engines.columns.plan.nodes import Coerce, call
from pagebase.query.engines.columns.plan.renaming import within
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import DOUBLE, INTEGER, Scalars
from pagebase.query.engines.columns.values.function_items import Effort
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.thresholds import Threshold

_FEW_STEPS: Threshold = 6
_FIRST_LOOKAHEAD: Threshold = 256
_TRIAL_STEPS = 64
"""A search for the best seldom takes more. One that does will likely keep its pace."""


@evaluates(Fold)
def _fold(expr: Fold, scope: Scope) -> Sequences:
    items, zero = evaluate(expr.items, scope), evaluate(expr.zero, scope)
    counts = items.counts
    pieces = []
    if len(idle := np.flatnonzero(counts == 0)):
        pieces.append((idle, zero.gather(idle)))
    if len(active := np.flatnonzero(counts)):
        if len(idle):
            scope, items, zero = scope.nested(active), items.gather(active), zero.gather(active)
        pieces.append((active, _fold_of_some(expr, items, zero, scope)))
    return in_order(pieces)


@evaluates(RunningTotals)
def _running_totals(expr: RunningTotals, scope: Scope) -> Sequences:
    value = evaluate(expr.numbers, scope)
    numbers, first = value.items, value.items.take(value.offsets[:1])
    if isinstance(numbers, Scalars) and numbers.type == INTEGER:
        if np.abs(numbers.values.astype(np.float64)).sum() < 2.0**62:
            sums = numbers.values.cumsum()
            before = (sums - numbers.values).take(value.offsets.take(value.iterations))
            return value.with_items(Scalars(sums - before, INTEGER))
    elif scope.size == 1 and first.type in (INTEGER, DOUBLE):
        rest = numbers.take(np.arange(1, len(numbers)))
        if isinstance(rest, Scalars) and isinstance(first, Scalars) and rest.type == DOUBLE:
            with np.errstate(all="ignore"):
                return value.with_items(
                    Scalars(np.append(first.values, rest.values).cumsum(), DOUBLE)
                )
    raise Declined("running totals of these numbers")


def _fold_of_some(expr: Fold, items: Sequences, zero: Sequences, scope: Scope) -> Sequences:
    steps = int(items.counts.max())
    if steps > _FEW_STEPS:
        if expr.shortcut:
            try:
                return evaluate(expr.shortcut, scope)
            except Declined as declined:
                # The steps would decline that part of the query too.
                if not declined.may_be_error and any(declined.spans[:2]):
                    raise
        if changes := _change_test(expr.step.body, {expr.step.parameters[0]}):
            with suppress(Failed):
                return _take_steps(expr, items, zero, scope, changes)
    _effort_for(expr, items, zero, scope).spend(len(items.items), steps)
    return _take_steps(expr, items, zero, scope, None)


def _effort_for(fold: Fold, items: Sequences, zero: Sequences, scope: Scope) -> Effort:
    effort = Effort()
    captured = [scope.home_of((name,)).lookup(name) for name in free_variables(fold.step)]
    if fold.reads_only_values:
        items = items.with_items(Scalars(items.iterations, INTEGER))
    effort.expect([items, zero, *captured])
    return effort


def _change_test(body: tree.Expr, totals: set[Name]) -> tree.Expr | None:
    """For a step that often gives back its total, as a search for the best does: when it may not.

    `totals` names the total, before and after the conversion to its type.
    """
    test: tree.Expr | None
    match body:
        case tree.If(condition, _, tree.Variable(name)) if name in totals:
            return call("boolean", condition)
        case tree.If(condition, tree.Variable(name), _) if name in totals:
            return call("not", condition)
        case Coerce(operand, type) if test := _change_test(operand, totals):
            return _unless_converted(test, totals, type)
        case tree.Flwor((tree.Let(name, value) as first, *rest), result):
            match value:
                case Coerce(tree.Variable(source), type) if source in totals:
                    test = _change_test(within(rest, result), {*totals, name})
                    return test and _unless_converted(within([first], test), totals, type)
            if all(isinstance(clause, tree.Let) for clause in rest):
                test = _change_test(within(rest, result), totals)
                return test and within([first], test)
    return None


def _unless_converted(test: tree.Expr, totals: set[Name], type: tree.SequenceType) -> tree.Expr:
    for name in totals:
        fits = tree.TypeOperation("instance", tree.Variable(name), type)
        test = tree.If(fits, test, call("true"))
    return test


def _take_steps(
    fold: Fold, items: Sequences, totals: Sequences, scope: Scope, changes: tree.Expr | None
) -> Sequences:
    """With `changes`, it looks ahead for the next item that matters, and skips those before it."""
    total, item = fold.step.parameters
    active, places, stops = np.arange(scope.size), items.offsets[:-1], items.offsets[1:]
    effort, reach, finished = _effort_for(fold, items, totals, scope), _FIRST_LOOKAHEAD, []
    for taken in count():
        if not len(active):
            break
        if changes and taken == _TRIAL_STEPS:
            left = stops - places
            steps = int((left * taken // (places - items.offsets[active])).max())
            _effort_for(fold, items, totals, scope).spend(int(left.sum()), steps)
        inner = scope.nested(active)
        inner.bindings[total] = totals
        if changes:
            lengths = np.minimum(stops - places, reach)
            skipped = _unchanging(changes, item, items, places, lengths, inner)
            effort.spend(int(skipped.sum()) + len(active))
            places, reach = places + skipped, max(int(skipped.mean()) * 4, 2)
        inner.bindings[item] = singles(items.items.take(places))
        totals, places = evaluate(fold.step.body, inner), places + 1
        if len(done := np.flatnonzero(places == stops)):
            finished.append((active[done], totals.gather(done)))
            kept = np.flatnonzero(places < stops)
            active, places, stops = active[kept], places[kept], stops[kept]
            totals = totals.gather(kept)
    return in_order(finished)


def _unchanging(
    changes: tree.Expr, item: Name, items: Sequences, places: Ints, lengths: Ints, scope: Scope
) -> Ints:
    """How many of each iteration's next items leave its total as it is. The last is not counted."""
    owners, indices = expand_ranges(places, lengths)
    ahead = scope.nested(owners)
    ahead.bindings[item] = singles(items.items.take(indices))
    hits = np.flatnonzero(holds(changes, ahead))
    hits = hits[run_starts(owners[hits])]
    skipped = lengths - 1
    skipped[owners[hits]] = indices[hits] - places[owners[hits]]
    return skipped
