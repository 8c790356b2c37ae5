"""Starts a step from the index, where that lists fewer nodes than the axis would reach.

`//section[div[@class = 'note']]` goes up from the few notes, not down from the many sections.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pagebase.query.columns.attribute_index import ValueTest, value_test
from pagebase.query.columns.matching import Match, Pattern, match, pattern_of
from pagebase.query.columns.plan.nodes import is_plain_test
from pagebase.query.columns.scope import Scope
from pagebase.query.syntax import tree
from pagebase.store.arrays import Ints, sorted_distinct
from pagebase.store.segment import Segment

_FEWEST_CANDIDATES = 100
_MOST_LISTED = 1
"""Rows from the index for each candidate. A listed row costs about as much as a tested one."""


@dataclass
class _ChildTest:
    pattern: Pattern
    inner: "list[IndexedTest]"
    is_whole: bool
    """Whether the child has no predicate but the one in `inner`, or none at all."""


class IndexedTest(NamedTuple):
    predicate: tree.Expr
    method: ValueTest | _ChildTest


class _Listing(NamedTuple):
    length: int
    children: Callable[[], Ints]
    """Attributes or children of the nodes that may pass, in any order."""
    is_exact: bool


def indexed_tests(predicates: Sequence[tree.Expr], fixed: Scope) -> list[IndexedTest]:
    methods = ((each, value_test(each, fixed) or _child_test(each, fixed)) for each in predicates)
    return [IndexedTest(predicate, method) for predicate, method in methods if method]


def _child_test(predicate: tree.Expr, fixed: Scope) -> _ChildTest | None:
    match predicate:
        case tree.Step("child", tree.NameTest(_, str()) as test, predicates):
            inner = indexed_tests([each for each in predicates if is_plain_test(each)], fixed)
            return _ChildTest(pattern_of(test), inner, len(predicates) == len(inner) <= 1)
    return None


def narrow(
    segment: Segment, contexts: Ints, nodes: Match, tests: Sequence[IndexedTest]
) -> tuple[Match, IndexedTest | None]:
    """Fewer nodes, if an index helps, and the test that all of them are then known to pass."""
    named = segment.row_count // 3 if nodes.rows is None else len(nodes.rows)
    if named < _FEWEST_CANDIDATES:
        return nodes, None
    sample = contexts[:: len(contexts) // 64 + 1]
    reached = int((segment.ends(sample) - sample).sum()) * len(contexts) / len(sample)
    candidates = named * min(1, reached / segment.row_count)
    if candidates < _FEWEST_CANDIDATES or not (best := _shortest(segment, tests, candidates)):
        return nodes, None
    test, listing = best
    return nodes.narrowed(_parents(segment, listing, nodes)), test if listing.is_exact else None


def _parents(segment: Segment, listing: _Listing, nodes: Match) -> Ints:
    parents = segment.parents(listing.children())
    return sorted_distinct(parents[nodes.as_child.take(segment.name_codes(parents))])


def _shortest(
    segment: Segment, tests: Sequence[IndexedTest], candidates: float
) -> tuple[IndexedTest, _Listing] | None:
    best = None
    for test in tests:
        listing = _listing(segment, test.method, candidates)
        if listing and listing.length <= (best[1].length if best else candidates * _MOST_LISTED):
            best, candidates = (test, listing), min(candidates, listing.length)
    return best


def _listing(
    segment: Segment, method: ValueTest | _ChildTest, candidates: float
) -> _Listing | None:
    if isinstance(method, ValueTest):
        passing = method.passing(segment, candidates)
        return passing and _Listing(passing.attribute_count, passing.attributes, True)
    children = match(segment, method.pattern)
    if (rows := children.rows) is None:
        return None
    if len(rows) and (best := _shortest(segment, method.inner, min(candidates, len(rows)))):
        inner = best[1]
        is_exact = method.is_whole and inner.is_exact
        return _Listing(inner.length, lambda: _parents(segment, inner, children), is_exact)
    return _Listing(len(rows), lambda: np.asarray(rows), method.is_whole and not method.inner)
