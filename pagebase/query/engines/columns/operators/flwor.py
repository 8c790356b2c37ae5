"""FLWOR expressions. Each clause turns one loop, the stream of tuples, into another."""

import time
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from pagebase.arrays import Ints, expand_ranges, stable_order
from pagebase.query.engines.columns.evaluator import (
    evaluate,
    evaluate_atoms,
    evaluates,
    holds,
    shared_loop,
)
from pagebase.query.engines.columns.operators.parts import in_each_part, values_of_parts
from pagebase.query.engines.columns.plan.nodes import Limit, PageLocal, PageLocalClauses
from pagebase.query.engines.columns.scope import Lazy, Scope
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import Column, Scalars
from pagebase.query.engines.columns.values.sequences import (
    Sequences,
    integers,
    singles,
    stack,
    whole,
)
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import bound_by, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import Window
from pagebase.query.language.syntax.names import Name


@evaluates(tree.Flwor)
def _flwor(expr: tree.Flwor, scope: Scope) -> Sequences:
    tuples = stream(expr.clauses, scope)
    result = evaluate(expr.result, tuples)
    return result if tuples is scope else result.collect(tuples.map_to(scope), scope.size)


def in_parts(expr: tree.Expr, scope: Scope) -> Iterator[Column]:
    """A whole query's value, part by part where it is page-local."""
    if isinstance(expr, PageLocal):
        return (part.items for part in values_of_parts(expr, scope))
    if isinstance(expr, tree.Flwor) and all(isinstance(each, tree.Let) for each in expr.clauses):
        return in_parts(expr.result, stream(expr.clauses, scope))
    return iter([evaluate(expr, scope).items])


@evaluates(Limit)
def _limit(expr: Limit, scope: Scope) -> Sequences:
    if scope.size > 1 or not isinstance(expr.flwor, tree.Flwor):
        return evaluate(expr.flwor, scope)
    tuples = stream(expr.flwor.clauses, scope)
    # A tuple may give no item, in which case the first few do not suffice.
    for size in (min(expr.count, tuples.size), tuples.size):
        items = evaluate(expr.flwor.result, tuples.nested(np.arange(size))).items
        if len(items) >= expr.count or size == tuples.size:
            break
    return whole(items)


def stream(clauses: Sequence[tree.Clause], base: Scope) -> Scope:
    tuples, variables = base, list[Name]()
    for clause in clauses:
        if not tuples.size:
            break
        match clause:
            case tree.For():
                tuples = _for(clause, tuples)
            case Window():
                from pagebase.query.engines.columns.operators.windows import windows

                tuples = windows(clause, tuples)
            case tree.Let():
                bind_lazily(clause, tuples)
            case tree.Where():
                tuples = tuples.nested(np.flatnonzero(holds(clause.condition, tuples)))
            case tree.Count():
                numbered = Sequences(base.size, tuples.map_to(base), Scalars(tuples.outer, ""))
                tuples.bindings[clause.variable] = integers(numbered.positions())
            case tree.OrderBy():
                tuples = _order(clause, tuples, base)
            case tree.GroupBy():
                tuples = _group(clause, tuples, base, variables)
            case PageLocalClauses():
                tuples = _page_local(clause, tuples)
        variables += bound_by(clause)
    return tuples


def _for(clause: tree.For, tuples: Scope) -> Scope:
    source = evaluate(clause.source, tuples)
    if not clause.allowing_empty:
        inner = tuples.nested(source.iterations)
        inner.bindings[clause.variable] = singles(source.items)
        if clause.position:
            inner.bindings[clause.position] = integers(source.positions())
        return inner
    is_filled = source.any_of()
    outer, positions = expand_ranges(is_filled.astype(np.int64), np.maximum(source.counts, 1))
    inner = tuples.nested(outer)
    inner.bindings[clause.variable] = Sequences(inner.size, np.flatnonzero(positions), source.items)
    if clause.position:
        inner.bindings[clause.position] = integers(positions)
    return inner


def bind_lazily(clause: tree.Let, tuples: Scope) -> None:
    """Binds in the outermost loop that will do, so that what uses the value can be hoisted too."""
    shared = shared_loop(clause.value, tuples)
    home = tuples.home_of(free_variables(clause.value)) if shared else tuples
    used = shared[0].outer if shared and shared[0] is not home else None

    def value(home: Scope) -> Sequences:
        if used is None:
            return evaluate(clause.value, home)
        return evaluate(clause.value, home.nested(used)).collect(used, home.size)

    home.bindings[clause.variable] = lazy = Lazy(value, expr=clause.value if used is None else None)
    lazy.definition = None if constructs(clause.value) else clause.value


def _exports(clause: PageLocalClauses, part: Scope) -> tuple[Ints, list[Sequences]]:
    tuples = stream(clause.clauses, part)
    return tuples.map_to(part), [evaluate(tree.Variable(name), tuples) for name in clause.exports]


def _page_local(clause: PageLocalClauses, base: Scope) -> Scope:
    parts = list(in_each_part(clause, base, _exports))
    tuples = base.nested(np.concatenate([outer for outer, _ in parts]))
    for index, name in enumerate(clause.exports):
        tuples.bindings[name] = stack([values[index] for _, values in parts])
    return tuples


def _order(clause: tree.OrderBy, tuples: Scope, base: Scope) -> Scope:
    values = [evaluate_atoms(key.value, tuples) for key in clause.keys]
    started = time.perf_counter()
    columns = [_sort_codes(key, value) for key, value in zip(clause.keys, values, strict=True)]
    order = np.arange(tuples.size)
    for codes in [*reversed(columns), *[tuples.map_to(base)] * (base.size > 1)]:
        order = order.take(stable_order(codes.take(order)))
    tuples.run.trace.add("sort", clause.span, tuples.size, started)
    return tuples.nested(order)


def _sort_codes(key: tree.OrderKey, value: Sequences) -> Ints:
    """The empty sequence lies at one end, with NaN next to it."""
    ranks, bound = keys.ranks(value.optional().items)
    highest = bound + 3
    codes = np.full(value.size, highest if key.empty_greatest else 0)
    codes[value.iterations] = np.where(
        keys.is_nan(value.items), highest - 1 if key.empty_greatest else 1, ranks + 2
    )
    return highest - codes if key.descending else codes


def _group(clause: tree.GroupBy, tuples: Scope, base: Scope, variables: list[Name]) -> Scope:
    values = {
        key.variable: atomize(tuples.lookup(key.variable), tuples.run.forest).optional()
        for key in clause.keys
    }
    started = time.perf_counter()
    groups = outer = tuples.map_to(base)
    for value in values.values():
        present, bound = keys.equality_codes(value.items)
        codes = present
        if not value.is_single:
            codes = np.full(tuples.size, bound)
            codes[value.iterations] = present
        groups, firsts = keys.first_appearances(groups * (bound + 1) + codes)
    grouped = base.nested(outer.take(firsts))
    order = cache(lambda: stable_order(groups))

    def members(name: Name, grouped: Scope) -> Sequences:
        return tuples.lookup(name).gather(order()).collect(groups.take(order()), grouped.size)

    def member_count(name: Name) -> Ints:
        lengths = tuples.length_of(name)
        weights = None if (lengths == 1).all() else lengths
        return np.bincount(groups, weights, len(firsts)).astype(np.int64)

    for name in set(variables) - set(values):
        grouped.bindings[name] = Lazy(partial(members, name), partial(member_count, name))
    for name, value in values.items():
        grouped.bindings[name] = value.gather(firsts)
    tuples.run.trace.add("group", clause.span, grouped.size, started)
    return grouped
