"""A predicate on slices. They are listed only if nothing else will do."""

from typing import NamedTuple

import numpy as np

from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms
from pagebase.query.engines.columns.navigation.positions import at_positions
from pagebase.query.engines.columns.navigation.predicates import fixed_loop, holds_for_each, select
from pagebase.query.engines.columns.navigation.searches import equal_items, equality_codes
from pagebase.query.engines.columns.navigation.slices import Slices, first_failing
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import CONTEXT_ITEM, FOCUS, free_variables
from pagebase.query.language.syntax import tree

_EQUALITIES = ("=", "eq", "is")


class Condition(NamedTuple):
    """A test that a search can answer: `[@id = $x]`, `[.. is $x]` or `[. << $x]`."""

    test: tree.Binary
    key: tree.Expr
    """The side that depends on the item, and on no variable that changes in the loop."""
    key_home: Scope
    probe: tree.Expr
    """The side that does not depend on the item."""

    def probes(self, scope: Scope) -> Sequences:
        return self._values(self.probe, scope)

    def keys(self, slices: Slices) -> Sequences:
        return self._values(self.key, self.key_home.focused_on(slices.items))

    def _values(self, side: tree.Expr, scope: Scope) -> Sequences:
        is_of_nodes = isinstance(self.test, tree.NodeComparison)
        return evaluate(side, scope) if is_of_nodes else evaluate_atoms(side, scope)


def condition_of(test: tree.Expr, scope: Scope) -> Condition | None:
    if not (isinstance(test, tree.Binary) and test.operator in (*_EQUALITIES, "<<", ">>")):
        return None
    for key, probe in ((test.left, test.right), (test.right, test.left)):
        if FOCUS in free_variables(key) and FOCUS not in free_variables(probe):
            if (fixed := fixed_loop(key, scope)) and not fixed_loop(probe, scope):
                if test.operator in _EQUALITIES or key == CONTEXT_ITEM:
                    return Condition(test, key, fixed, probe)
    return None


def refine(
    slices: Slices, predicate: tree.Expr, scope: Scope, *, backwards: bool = False
) -> Slices:
    found = None
    if not is_plain_test(predicate):
        found = at_positions(slices, predicate, scope, backwards=backwards)
    elif not slices.locate and slices.overlap:
        found = _tested(slices.trimmed(), predicate, scope)
    return found or Slices.of(select(slices.listed(), predicate, scope, backwards=backwards))


def _tested(slices: Slices, test: tree.Expr, scope: Scope) -> Slices | None:
    if fixed := fixed_loop(test, scope):
        return slices.keep(holds_for_each(test, slices.items, fixed))
    if not (condition := condition_of(test, scope)):
        return None
    # Only an iteration that has items evaluates its predicate.
    inner = scope.nested(filled := np.flatnonzero(slices.counts))
    return matching(slices, condition, condition.probes(inner).collect(filled, scope.size))


def matching(slices: Slices, condition: Condition, probes: Sequences) -> Slices | None:
    """Of plain slices, the items that pass. None for values that no search can compare."""
    operator = condition.test.operator
    if not len(probes.items) or not len(slices.items):
        return slices.window(0, 0)
    if operator not in _EQUALITIES:
        return _beside(slices, condition, probes)
    keys = condition.keys(slices)
    if operator != "=" and (keys.has_several or probes.has_several):
        return None
    if not len(keys.items):
        return slices.window(0, 0)
    if operator != "is":
        codes = equality_codes(keys.items, probes.items, general=operator == "=")
    elif isinstance(keys.items, Nodes) and isinstance(probes.items, Nodes):
        codes = keys.items.ids, probes.items.ids
    else:
        return None
    return codes and equal_items(slices, keys.iterations, codes, probes)


def _beside(slices: Slices, condition: Condition, probes: Sequences) -> Slices | None:
    """The nodes before, or after, each probe."""
    nodes, limits = slices.items, probes.items
    if not (isinstance(nodes, Nodes) and isinstance(limits, Nodes)) or probes.has_several:
        return None
    is_stored = max(nodes.ids.max(), limits.ids.max()) < condition.key_home.run.forest.stored_count
    if not (is_stored and slices.are_in_document_order()):
        return None
    is_before = (condition.test.operator == "<<") == (condition.key is condition.test.left)
    asked, stops = slices.take(probes.iterations), limits.ids + (not is_before)
    cuts = first_failing(asked.starts, asked.stops, lambda some, at: nodes.ids[at] < stops[some])
    return asked.between(*((asked.starts, cuts) if is_before else (cuts, asked.stops))).spread(
        probes
    )
