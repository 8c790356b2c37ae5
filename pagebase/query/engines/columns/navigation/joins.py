"""`source[key = $value]` inside a loop: the source is read once, and matched by hashing."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, expand_ranges, run_starts, stable_order
from pagebase.query.engines.columns.declined import check_size
from pagebase.query.engines.columns.evaluator import (
    Constant,
    evaluate,
    evaluate_atoms,
    holds,
    shared_loop,
)
from pagebase.query.engines.columns.navigation.predicates import select
from pagebase.query.engines.columns.plan.filters import filtered
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    Nodes,
    Scalars,
    Strings,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import are_joinable, join_keys
from pagebase.query.engines.columns.values.sequences import Sequences, empties, whole
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import FOCUS, free_variables
from pagebase.query.language.syntax import tree


class _Condition(NamedTuple):
    test: tree.Binary
    key: tree.Expr
    """The side that depends on the item, and on no variable that changes in the loop."""
    probe: tree.Expr
    """The side that does not depend on the item."""


def _condition(test: tree.Expr, scope: Scope) -> _Condition | None:
    is_equality = isinstance(test, tree.GeneralComparison | tree.ValueComparison)
    if not (isinstance(test, tree.Binary) and is_equality and test.operator in ("=", "eq")):
        return None
    for key, probe in ((test.left, test.right), (test.right, test.left)):
        key_needs, probe_needs = free_variables(key), free_variables(probe)
        if FOCUS in key_needs and FOCUS not in probe_needs:
            if scope.home_of(key_needs - {FOCUS}).size == 1 < scope.home_of(probe_needs).size:
                return _Condition(test, key, probe)
    return None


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


def _split(expr: tree.Expr, scope: Scope) -> tuple[tree.Expr, _Condition | None, list[tree.Expr]]:
    """The source with the tests that need no loop variable, a join condition, and the rest."""
    source, tests = _peel(expr)
    condition, rest = None, list[tree.Expr]()
    for test in tests:
        if not (condition or rest) and scope.home_of(free_variables(test) - {FOCUS}).size == 1:
            source = filtered(source, test)
        elif condition or not (condition := _condition(test, scope)):
            rest.append(test)
    return source, condition, rest


def join_shared(expr: tree.Expr, scope: Scope) -> Sequences | None:
    """For a source whose variables change less often than the loop goes round."""
    if scope.size < 2:
        return None
    source, condition, rest = _split(expr, scope)
    if not (condition or rest) or not (shared := shared_loop(source, scope)):
        return None
    if condition:
        return _join(source, condition, rest, *shared, scope)
    return _pair_all(evaluate(source, shared[0]), shared[1], rest, scope)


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


def join_by_context(contexts: Sequences, step: tree.Step, scope: Scope) -> Sequences | None:
    """For a step whose iterations turn out to start from the same few nodes."""
    if scope.size < 2 or not (contexts.is_single and isinstance(contexts.items, Nodes)):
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
    condition: _Condition,
    rest: Sequence[tree.Expr],
    outer: Scope,
    places: Ints,
    scope: Scope,
) -> Sequences | None:
    """`source` is evaluated in `outer`, whose iteration `places[i]` serves this loop's i."""
    forest, started = scope.run.forest, time.perf_counter()
    probes = evaluate_atoms(condition.probe, scope)
    if not len(probes.items):
        return empties(scope.size)
    if isinstance(condition.key, tree.Step) and condition.key.axis == "attribute":
        if types_of(probes.items) <= AS_WRITTEN:
            # Lets the attribute index skip the elements that no iteration asks for.
            wanted = Constant(whole(Strings(text_of(probes.items).distinct()[1])))
            source = filtered(source, tree.GeneralComparison("=", condition.key, wanted))
    candidates = evaluate(source, outer)
    key_home = scope.home_of(free_variables(condition.key) - {FOCUS})
    keys = atomize(evaluate(condition.key, key_home.focused_on(candidates.items)), forest)
    if not are_joinable(keys.items, probes.items):
        return None
    if condition.test.operator == "eq" and (keys.has_several or probes.has_several):
        return None

    key_codes, probe_codes = join_keys(
        keys.items,
        candidates.iterations.take(keys.iterations),
        probes.items,
        places.take(probes.iterations),
    )
    order = stable_order(key_codes)
    key_codes = key_codes.take(order)
    firsts = key_codes.searchsorted(probe_codes)
    counts = key_codes.searchsorted(probe_codes, "right") - firsts
    check_size(counts.sum())
    probe_numbers, sorted_keys = expand_ranges(firsts, counts)
    iterations = probes.iterations.take(probe_numbers)
    matched = keys.iterations.take(order.take(sorted_keys))
    if keys.has_several or probes.has_several:
        pairs = np.sort(iterations * keys.size + matched)
        iterations, matched = np.divmod(pairs[run_starts(pairs)], max(keys.size, 1))
    result = Sequences(scope.size, iterations, candidates.items.take(matched))
    scope.run.trace.add("hash join", condition.test.span, len(matched), started)
    for test in rest:
        result = select(result, test, scope)
    return result
