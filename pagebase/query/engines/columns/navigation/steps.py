"""One axis step, with its predicates, from many context nodes."""

import time
from itertools import compress, takewhile

import numpy as np

from pagebase.arrays import Ints, distinct_values, sorted_distinct
from pagebase.query.engines.columns.navigation import narrowing
from pagebase.query.engines.columns.navigation.attribute_index import ValueTest
from pagebase.query.engines.columns.navigation.axes import (
    AXES,
    NESTING_AXES,
    REVERSE_AXES,
    descendants_of_all,
)
from pagebase.query.engines.columns.navigation.axis_result import AxisResult
from pagebase.query.engines.columns.navigation.document_order import in_document_order
from pagebase.query.engines.columns.navigation.nesting import Nesting, without_shared_ancestors
from pagebase.query.engines.columns.navigation.predicates import fixed_loop, holds_for_each, select
from pagebase.query.engines.columns.navigation.refining import refine
from pagebase.query.engines.columns.navigation.slices import Need, Slices
from pagebase.query.engines.columns.plan.nodes import AnyName
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.matching import match, pattern_of
from pagebase.query.engines.columns.values.sequences import Sequences, empties
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import FOCUS, free_variables
from pagebase.query.language.syntax import tree

_NARROWED_AXES = frozenset({"child", "descendant", "following", "preceding"})

_Predicates = list[tree.Expr]


def take_step(contexts: Sequences, step: tree.Step, scope: Scope) -> Sequences:
    forest, started = scope.run.forest, time.perf_counter()
    ids = forest.ids_of(contexts.items)
    if not len(ids):
        return empties(scope.size)
    tests, counting, rest = _split(step, scope)
    if scope.size == 1 and not counting and step.axis != "preceding":
        reach, used_index = _reach(sorted_distinct(ids), step, tests, scope, as_one=True)
        result = in_document_order(1, np.zeros(len(reach.pool), np.int64), reach.pool, forest)
    else:
        if not contexts.has_several:
            counting, rest = counting + rest, []
        need = Need.ORDER if counting or not contexts.has_several else Need.SET
        slices, used_index = _slices(contexts, ids, step, tests, counting, scope, need)
        result = _merged(slices, contexts, ids, step, forest, is_whole=not counting)
    for predicate in rest:
        result = select(result, predicate, scope)
    _note(step, used_index, len(result.items), started, scope)
    return result


def slices_from(contexts: Sequences, step: tree.Step, scope: Scope, need: Need) -> Slices:
    """A sequence for each context, of which there is at least one."""
    ids, started = scope.run.forest.ids_of(contexts.items), time.perf_counter()
    tests, counting, rest = _split(step, scope)
    need = Need.ORDER if counting else need
    slices, used_index = _slices(contexts, ids, step, tests, counting + rest, scope, need)
    _note(step, used_index, int(slices.counts.sum()), started, scope)
    return slices


def _note(step: tree.Step, used_index: bool, count: int, started: float, scope: Scope) -> None:
    method = f"{step.axis} step" + " by attribute index" * used_index
    scope.run.trace.add(method, step.span, count, started)


def _split(step: tree.Step, scope: Scope) -> tuple[_Predicates, _Predicates, _Predicates]:
    """The tests that are the same in all iterations, all up to the last position, and the rest."""
    predicates = step.predicates
    tests = list(takewhile(lambda it: is_plain_test(it) and fixed_loop(it, scope), predicates))
    stop = len(predicates)
    while stop > len(tests) and is_plain_test(predicates[stop - 1]):
        stop -= 1
    return tests, list(predicates[len(tests) : stop]), list(predicates[stop:])


def _slices(
    contexts: Sequences,
    ids: Ints,
    step: tree.Step,
    tests: _Predicates,
    others: _Predicates,
    scope: Scope,
    need: Need,
) -> tuple[Slices, bool]:
    # Other axes give a context that recurs the same range anyway.
    distinct, places = distinct_values(ids) if step.axis == "child" else (ids, None)
    reach, used_index = _reach(distinct, step, tests, scope)
    if step.axis == "preceding":
        slices = Nesting(reach.pool, scope.run.forest).preceding(ids, need)
    elif step.axis in NESTING_AXES:
        nesting = Nesting(reach.pool, scope.run.forest)
        slices = nesting.ancestors(ids, with_self=step.axis != "ancestor")
    else:
        slices = Slices(Nodes(reach.pool), reach.starts, reach.stops)
        slices = slices if places is None else slices.take(places)
    inner = scope if contexts.is_single or not others else scope.nested(contexts.iterations)
    for predicate in others:
        slices = refine(slices, predicate, inner, backwards=step.axis in REVERSE_AXES)
    return slices, used_index


def _merged(
    slices: Slices,
    contexts: Sequences,
    ids: Ints,
    step: tree.Step,
    forest: Forest,
    *,
    is_whole: bool,
) -> Sequences:
    """For each iteration, all that its contexts reach."""
    if not contexts.has_several:
        return slices.listed().collect(contexts.iterations, contexts.size)
    if not slices.locate:
        reach = AxisResult(forest.ids_of(slices.items), slices.starts, slices.stops)
        reach = reach if reach.is_tiled else reach.without_repeats(contexts.iterations)
        return in_document_order(contexts.size, *reach.pairs(contexts.iterations), forest)
    if is_whole and step.axis != "preceding" and slices.overlap:
        slices = without_shared_ancestors(slices, ids, contexts.iterations)
    each = slices.listed()
    iterations = contexts.iterations.take(each.iterations)
    return in_document_order(contexts.size, iterations, forest.ids_of(each.items), forest)


def _reach(
    ids: Ints, step: tree.Step, tests: _Predicates, scope: Scope, *, as_one: bool = False
) -> tuple[AxisResult, bool]:
    """What the axis reaches and the tests pass, and whether the index helped.

    With `as_one`, only the pool counts.
    """
    pattern = pattern_of(step.test, step.axis)
    fixed = scope
    if tests and scope.size > 1:
        fixed = scope.home_of({name for test in tests for name in free_variables(test)} - {FOCUS})
    indexed = narrowing.indexed_tests(tests, fixed) if tests and step.axis != "attribute" else []
    # The index lists no attribute, and an attribute may be its own descendant-or-self::node().
    can_narrow = step.axis in _NARROWED_AXES or (
        step.axis == "descendant-or-self" and isinstance(step.test, tree.NameTest | AnyName)
    )
    walk = descendants_of_all if as_one and step.axis == "descendant" else AXES[step.axis]
    has_ranges = not as_one and step.axis not in NESTING_AXES
    groups, order = scope.run.forest.split(ids, ascend=as_one or step.axis == "child")
    parts, passed, used_index = [], [], False
    for segment, base, rows in groups:
        nodes, known = match(segment, pattern), set[int]()
        if indexed and can_narrow:
            nodes, exact = narrowing.narrow(segment, rows, nodes, indexed)
            known.add(id(exact and exact.predicate))
        if not nodes.codes or (can_narrow and nodes.rows is not None and not len(nodes.rows)):
            reach = AxisResult.of_none(len(rows) if has_ranges else 1)
        else:
            reach = walk(segment, rows, nodes).trimmed()
            reach = reach if has_ranges else AxisResult.of_all(reach.pool)
        for predicate, method in indexed:
            if id(predicate) not in known and isinstance(method, ValueTest) and len(reach.pool):
                if passing := method.passing(segment, len(reach.pool)):
                    reach = reach.keep(passing.holds_for(reach.pool))
                    known.add(id(predicate))
        parts.append(AxisResult(np.add(reach.pool, base, dtype=np.int64), *reach[1:]))
        passed.append(known)
        used_index |= nodes.is_narrowed
    reach = AxisResult.join(parts)
    if order is not None and has_ranges:
        reach = AxisResult(reach.pool, reach.starts.take(order), reach.stops.take(order))
    lengths = [len(part.pool) for part in parts] if tests else []
    passes = None
    for test in tests:
        is_open = [id(test) not in known for known in passed]
        if not any(compress(lengths, is_open)):
            continue
        if passes is None and all(is_open):
            passes = holds_for_each(test, Nodes(reach.pool), fixed).copy()
        else:
            passes = np.ones(len(reach.pool), np.bool_) if passes is None else passes
            untested = np.flatnonzero(passes & np.repeat(is_open, lengths))
            passes[untested] = holds_for_each(test, Nodes(reach.pool.take(untested)), fixed)
    return reach if passes is None else reach.keep(passes), used_index
