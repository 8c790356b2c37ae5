"""`source[key = $value]` inside a loop: the source is read once, and matched by hashing."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.evaluator import (
    Constant,
    evaluate,
    holds,
    shared_loop,
)
from pagebase.query.engines.columns.navigation.predicates import fixed_loop, select
from pagebase.query.engines.columns.navigation.refining import (
    Condition,
    condition_of,
    matching,
    refine,
)
from pagebase.query.engines.columns.navigation.slices import Slices
from pagebase.query.engines.columns.plan.filters import filtered
from pagebase.query.engines.columns.plan.overlap import last_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    Nodes,
    Scalars,
    Strings,
    types_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, empties, whole
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import FOCUS, free_variables
from pagebase.query.language.syntax import tree


def _ends_in_test(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Filter) or bool((step := last_step(expr)) and step.predicates)


def _peel(expr: tree.Expr) -> tuple[tree.Expr, list[tree.Expr]]:
    """An expression without its last plain tests, and those tests in order."""
    match expr:
        case tree.Filter(base, test) if is_plain_test(test):
            source, tests = _peel(base)
            return source, [*tests, test]
        case tree.Path(_, tree.Step() as last):
            step, tests = _peel(last)
            return replace(expr, right=step) if tests else expr, tests
        case tree.Step(predicates=(*earlier, test)) if is_plain_test(test):
            source, tests = _peel(replace(expr, predicates=tuple(earlier)))
            return source, [*tests, test]
    return expr, []


def _split(expr: tree.Expr, scope: Scope) -> tuple[tree.Expr, Condition | None, list[tree.Expr]]:
    """The source with the tests that need no loop variable, a join condition, and the rest."""
    source, tests = _peel(expr)
    condition, rest = None, list[tree.Expr]()
    for test in tests:
        if not (condition or rest) and fixed_loop(test, scope):
            source = filtered(source, test)
        elif condition or not (condition := condition_of(test, scope)):
            rest.append(test)
    return source, condition, rest


def join_shared(expr: tree.Expr, scope: Scope) -> Slices | None:
    """For a source whose variables change less often than the loop goes round."""
    if scope.size < 2 or not _ends_in_test(expr):
        return None
    source, condition, rest = _split(expr, scope)
    if not (condition or rest) or not (shared := shared_loop(source, scope)):
        return None
    if condition:
        return _join(source, condition, rest, *shared, scope)
    return Slices.of(_pair_all(evaluate(source, shared[0]), shared[1], rest, scope))


def _pair_all(
    candidates: Sequences, places: Ints, tests: Sequence[tree.Expr], scope: Scope
) -> Sequences:
    """With no equality, every pair is tested. But what depends on the item alone is found once."""
    pairs = candidates.numbered().gather(places)
    assert isinstance(pairs.items, Scalars)
    result = pairs.with_items(candidates.items.take(pairs.items.values))
    inner = scope.over(result)
    inner.repeats = candidates.items, pairs.items.values
    result = result.keep(holds(tests[0], inner))
    for test in tests[1:]:
        result = select(result, test, scope)
    return result


def join_by_context(contexts: Sequences, step: tree.Step, scope: Scope) -> Slices | None:
    """For a step whose iterations turn out to start from the same few nodes."""
    if scope.size < 2 or not step.predicates:
        return None
    if not (contexts.is_single and isinstance(contexts.items, Nodes)):
        return None
    source, condition, rest = _split(step, scope)
    if not condition:
        return None
    fixed = scope.home_of((free_variables(source) | free_variables(condition.key)) - {FOCUS})
    distinct, places = np.unique(contexts.items.ids, return_inverse=True)
    if fixed.size > 1 or len(distinct) * 2 > scope.size:
        return None
    return _join(source, condition, rest, fixed.focused_on(Nodes(distinct)), places, scope)


def _join(
    source: tree.Expr,
    condition: Condition,
    rest: Sequence[tree.Expr],
    outer: Scope,
    places: Ints,
    scope: Scope,
) -> Slices | None:
    """`source` is evaluated in `outer`, whose iteration `places[i]` serves this loop's i."""
    started, probes = time.perf_counter(), condition.probes(scope)
    if not len(probes.items):
        return Slices.of(empties(scope.size))
    if isinstance(condition.key, tree.Step) and condition.key.axis == "attribute":
        if types_of(probes.items) <= AS_WRITTEN:
            # Lets the attribute index skip the elements that no iteration asks for.
            wanted = Constant(whole(Strings(text_of(probes.items).distinct()[1])))
            source = filtered(source, tree.GeneralComparison("=", condition.key, wanted))
    if not (found := matching(Slices.of(evaluate(source, outer), places), condition, probes)):
        return None
    scope.run.trace.add("hash join", condition.test.span, int(found.counts.sum()), started)
    for test in rest:
        found = refine(found, test, scope)
    return found
