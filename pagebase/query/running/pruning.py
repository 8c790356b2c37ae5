"""Rules out, with the index, the pages that cannot change the answer of a query bound for Saxon.

A page adds nothing to `collection()//table[@id = 'x']/f(.)` unless it has such a table.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

import numpy as np

from pagebase.arrays import NO_INTS, Ints
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.nodes import PAGE_SOURCES, is_page_source
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.extended import bound_variables
from pagebase.query.language.syntax.names import FN, Name
from pagebase.query.running.probes import is_abbreviation, probe, stages

_LIST_PAGES = {*PAGE_SOURCES, Name(FN, "uri-collection"), Name(FN, "function-lookup")}
_COUNTERS = {Name(FN, "position"), Name(FN, "last")}


class _EveryPageMatters(Exception):
    pass


def pages_that_matter(query: Query, versions_in: Callable[[Query], Ints]) -> Ints | None:
    """Their versions, or None if the index can rule out none."""
    if any(_lists_pages(node) for module in query.libraries for node in tree.walk(module)):
        return None
    try:
        found = list(_Search(query, versions_in).uses_in(query.main))
    except _EveryPageMatters:
        return None
    return np.unique(np.concatenate([NO_INTS, *found])) if found else None


def _lists_pages(node: tree.Syntax) -> bool:
    return isinstance(node, tree.Call | extended.FunctionReference) and node.name in _LIST_PAGES


def _stays_in_page(stage: tree.Expr) -> bool:
    """Whether the last part of a stage looks at each page by itself."""
    match stage:
        case tree.Path(_, right):
            return _is_navigation(right)
        case tree.Filter(_, predicate):
            is_test = isinstance(
                predicate, tree.GeneralComparison | tree.Logical
            ) or _is_navigation(predicate)
            calls = (node.name for node in tree.walk(predicate) if isinstance(node, tree.Call))
            return is_test and _COUNTERS.isdisjoint(calls)
    return is_page_source(stage)


def _is_navigation(expr: tree.Expr) -> bool:
    match expr:
        case tree.Path(left, right) | tree.SetOperation(_, left, right):
            return _is_navigation(left) and _is_navigation(right)
    return isinstance(expr, tree.Step | tree.ContextItem)


class _Search:
    def __init__(self, query: Query, versions_in: Callable[[Query], Ints]) -> None:
        self._query = query
        self._versions_in = versions_in
        # A probe knows global variables only, and would mistake a local one for its namesake.
        self._local_names = {name for node in tree.walk(query.main) for name in _bound_by(node)}

    def uses_in(self, node: tree.Syntax) -> Iterator[Ints]:
        """For each place that lists pages, the versions that can make a difference there."""
        if _lists_pages(node):
            raise _EveryPageMatters
        start, probes = None, list[tree.Expr]()
        if isinstance(node, tree.Path | tree.Filter):
            start, probes = _path_probes(node)
        elif isinstance(node, tree.Flwor):
            start, probes = _loop_probes(node)
        if start is None or (versions := self._first_answer(probes)) is None:
            for child in tree.children(node):
                yield from self.uses_in(child)
            return
        yield versions
        yield from self.uses_in(_without(start, node))

    def _first_answer(self, probes: list[tree.Expr]) -> Ints | None:
        for body in reversed(probes):
            if _free_variables(body) & self._local_names:
                continue
            try:
                return self._versions_in(probe(self._query, body))
            except Declined:
                continue
        return None


def _bound_by(node: tree.Syntax) -> Iterable[Name]:
    match node:
        case tree.Clause():
            return bound_variables([node])
        case tree.Parameter(name) | extended.Case(variable=Name() as name):
            return [name]
    return []


def _free_variables(node: tree.Syntax) -> set[Name]:
    """Those that it may read from outside. A clause binds for the clauses and result after it."""
    if isinstance(node, tree.Variable):
        return {node.name}
    free: set[Name] = set()
    for child in reversed(list(tree.children(node))):
        if isinstance(child, tree.Clause):
            free.difference_update(_bound_by(child))
        free |= _free_variables(child)
    return free


def _without(source: tree.Expr, node: tree.Syntax) -> tree.Syntax:
    if node is source:
        return tree.Sequence(tuple(getattr(source, "arguments", ())))
    return tree.map_children(node, lambda child: _without(source, child))


def _path_probes(path: tree.Expr) -> tuple[tree.Expr | None, list[tree.Expr]]:
    """The call that a path starts from, and its beginnings, shortest first."""
    beginnings = list(takewhile(lambda pair: _stays_in_page(pair[0]), stages(path)))
    if not beginnings:
        return None, []
    source = beginnings[0][0]
    return source, [stage for stage, added in beginnings[1:] if not is_abbreviation(added)]


def _loop_probes(flwor: tree.Flwor) -> tuple[tree.Expr | None, list[tree.Expr]]:
    """The same for a loop: which nodes of its first `for` outlive the clauses that follow."""
    first = flwor.clauses[0]
    if not isinstance(first, tree.For) or first.position or first.allowing_empty:
        return None, []
    if not all(_stays_in_page(stage) for stage, _ in stages(first.source)):
        return None, []
    node = tree.Variable(first.variable)
    probes: list[tree.Expr] = []
    for count, clause in enumerate(flwor.clauses[1:], start=2):
        rebinds = first.variable in _bound_by(clause)
        if rebinds or not isinstance(clause, tree.For | tree.Let | tree.Where):
            break
        if not isinstance(clause, tree.Let):
            probes.append(tree.Flwor(flwor.clauses[:count], node))
    return next(stages(first.source))[0], probes
