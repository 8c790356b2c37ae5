"""One axis step, with its predicates, from many context nodes."""

import time
from itertools import compress, takewhile

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.evaluator import holds
from pagebase.query.engines.columns.navigation import narrowing
from pagebase.query.engines.columns.navigation.attribute_index import ValueTest
from pagebase.query.engines.columns.navigation.axes import AXES, REVERSE_AXES
from pagebase.query.engines.columns.navigation.axis_result import AxisResult
from pagebase.query.engines.columns.navigation.document_order import in_document_order
from pagebase.query.engines.columns.navigation.predicates import fixed_index, select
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


def _is_fixed_test(predicate: tree.Expr, scope: Scope) -> bool:
    """Whether a predicate is a test whose variables are the same in all iterations."""
    home = scope if scope.size == 1 else scope.home_of(free_variables(predicate) - {FOCUS})
    return home.size == 1 and is_plain_test(predicate)


def take_step(contexts: Sequences, step: tree.Step, scope: Scope) -> Sequences:
    forest, started = scope.run.forest, time.perf_counter()
    ids = forest.ids_of(contexts.items)
    if not len(ids):
        return empties(scope.size)
    tests = list(takewhile(lambda each: _is_fixed_test(each, scope), step.predicates))
    rest = list(step.predicates[len(tests) :])
    reach, used_index = _reach(ids, step, tests, scope)
    backwards = step.axis in REVERSE_AXES

    if rest and (fixed := fixed_index(rest[0])):
        if step.axis != "preceding":
            reach, rest = reach.nth(fixed[0], from_end=fixed[1] != backwards), rest[1:]
        elif fixed == (0, False):
            reach, rest = _nearest_preceding(reach, ids, forest), rest[1:]

    if step.axis == "preceding" or not all(map(is_plain_test, rest)):
        owners, nodes = reach.pairs()
        each = Sequences(len(ids), owners, Nodes(nodes))
        if step.axis == "preceding":
            each = each.keep(forest.ends(nodes) <= ids.take(owners))
        for predicate in rest:
            each = select(each, predicate, scope.nested(contexts.iterations), backwards=backwards)
        iterations = contexts.iterations.take(each.iterations)
        result = in_document_order(scope.size, iterations, forest.ids_of(each.items), forest)
    else:
        if contexts.is_single:
            iterations, nodes = reach.pairs()
            result = Sequences(scope.size, iterations, Nodes(nodes))
        else:
            if not reach.is_tiled:
                reach = reach.without_repeats(contexts.iterations)
            result = in_document_order(scope.size, *reach.pairs(contexts.iterations), forest)
        for predicate in rest:
            result = select(result, predicate, scope)
    method = f"{step.axis} step" + " by attribute index" * used_index
    scope.run.trace.add(method, step.span, len(result.items), started)
    return result


def _reach(
    ids: Ints, step: tree.Step, tests: list[tree.Expr], scope: Scope
) -> tuple[AxisResult, bool]:
    """What the axis reaches and the tests pass, and whether the index helped."""
    pattern = pattern_of(step.test, step.axis)
    fixed = scope.home_of({name for test in tests for name in free_variables(test)} - {FOCUS})
    fixed = scope if scope.size == 1 else fixed
    indexed = narrowing.indexed_tests(tests, fixed) if step.axis != "attribute" else []
    # The index lists no attribute, and an attribute may be its own descendant-or-self::node().
    can_narrow = step.axis in _NARROWED_AXES or (
        step.axis == "descendant-or-self" and isinstance(step.test, tree.NameTest | AnyName)
    )
    groups, order = scope.run.forest.split(ids)
    parts, passed, used_index = [], [], False
    for segment, base, rows in groups:
        nodes, known = match(segment, pattern), set[int]()
        if indexed and can_narrow:
            nodes, exact = narrowing.narrow(segment, rows, nodes, indexed)
            known.add(id(exact and exact.predicate))
        reach = AXES[step.axis](segment, rows, nodes).trimmed()
        for predicate, method in indexed:
            if id(predicate) not in known and isinstance(method, ValueTest) and len(reach.pool):
                if passing := method.passing(segment, len(reach.pool)):
                    reach = reach.keep(passing.holds_for(reach.pool))
                    known.add(id(predicate))
        parts.append(reach._replace(pool=np.add(reach.pool, base, dtype=np.int64)))
        passed.append(known)
        used_index |= nodes.is_narrowed
    reach = AxisResult.join(parts)
    if order is not None:
        reach = AxisResult(reach.pool, reach.starts.take(order), reach.stops.take(order))
    lengths = [len(part.pool) for part in parts]
    passes = None
    for test in tests:
        is_open = [id(test) not in known for known in passed]
        if not any(compress(lengths, is_open)):
            continue
        if passes is None and all(is_open):
            passes = holds(test, fixed.focused_on(Nodes(reach.pool))).copy()
        else:
            passes = np.ones(len(reach.pool), np.bool_) if passes is None else passes
            untested = np.flatnonzero(passes & np.repeat(is_open, lengths))
            passes[untested] = holds(test, fixed.focused_on(Nodes(reach.pool.take(untested))))
    return reach if passes is None else reach.keep(passes), used_index


def _nearest_preceding(reach: AxisResult, ids: Ints, forest: Forest) -> AxisResult:
    """Steps back over each context's ancestors."""
    stops = reach.stops.copy()
    pending = np.flatnonzero(stops > reach.starts)
    while len(pending):
        pending = pending[forest.ends(reach.pool[stops[pending] - 1]) > ids[pending]]
        stops[pending] -= 1
        pending = pending[stops[pending] > reach.starts[pending]]
    return AxisResult(reach.pool, reach.starts, stops).nth(0, from_end=True)
