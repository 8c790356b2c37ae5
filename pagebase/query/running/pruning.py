"""Rules out, with the index, the pages that cannot change the answer of a query bound for Saxon.

A page adds nothing to `collection()//table[@id = 'x']/f(.)` unless it has such a table.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np

from pagebase.arrays import NO_INTS, Ints
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.analysis.page_locality import (
    MAY_LIST_PAGES,
    gives_own_nodes,
    is_plain_loop,
    substituted,
)
from pagebase.query.language.analysis.variables import bound_by, free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.running.probes import is_abbreviation, probe, stages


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
    return function_of(node) in MAY_LIST_PAGES


class _Search:
    def __init__(self, query: Query, versions_in: Callable[[Query], Ints]) -> None:
        self._query = query
        self._versions_in = versions_in
        # A probe knows global variables only, and would mistake a local one for its namesake.
        self._local_names = {name for node in tree.walk(query.main) for name in bound_by(node)}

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
        arguments = tree.Sequence(getattr(start, "arguments", ()))
        yield from self.uses_in(substituted(node, start, arguments))

    def _first_answer(self, probes: list[tree.Expr]) -> Ints | None:
        for body in reversed(probes):
            if free_variables(body) & self._local_names:
                continue
            try:
                return self._versions_in(probe(self._query, body))
            except Declined:
                continue
        return None


def _path_probes(path: tree.Expr) -> tuple[tree.Expr | None, list[tree.Expr]]:
    """The call that a path starts from, and its beginnings, shortest first."""
    beginnings = list(takewhile(lambda pair: gives_own_nodes(pair[0]), stages(path)))
    if not beginnings:
        return None, []
    source = beginnings[0][0]
    return source, [stage for stage, added in beginnings[1:] if not is_abbreviation(added)]


def _loop_probes(flwor: tree.Flwor) -> tuple[tree.Expr | None, list[tree.Expr]]:
    """The same for a loop: which nodes of its first `for` outlive the clauses that follow."""
    first = flwor.clauses[0]
    if not (is_plain_loop(first) and gives_own_nodes(first.source)):
        return None, []
    node = tree.Variable(first.variable)
    probes: list[tree.Expr] = []
    for count, clause in enumerate(flwor.clauses[1:], start=2):
        rebinds = first.variable in bound_by(clause)
        if rebinds or not isinstance(clause, tree.For | tree.Let | tree.Where):
            break
        if not isinstance(clause, tree.Let):
            probes.append(tree.Flwor(flwor.clauses[:count], node))
    return next(stages(first.source))[0], probes
