"""Starts a step from the index, where that lists fewer nodes than the axis would reach.

`//section[div[@class = 'note']]` goes up from the few notes, not down from the many sections.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pagebase.arrays import NO_INTS, Ints, sorted_distinct
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.navigation.attribute_index import (
    ValueTest,
    constant_texts,
    value_test,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.matching import NodeMatch, Pattern, match, pattern_of
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.analysis.variables import (
    CONTEXT_ITEM,
    FOCUS,
    free_variables,
)
from pagebase.query.language.syntax import tree
from pagebase.store.index.digests import digest_of
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

_FEWEST_CANDIDATES: Threshold = 100
_DIGESTS = 256


@dataclass
class _TextTest:
    """The node's string value is one text."""

    digest: int


@dataclass
class _ChildTest:
    pattern: Pattern
    inner: "list[IndexedTest]"
    is_whole: bool
    """Whether the child has no predicate but the one in `inner`, or none at all."""


_Method = ValueTest | _TextTest | _ChildTest


class IndexedTest(NamedTuple):
    predicate: tree.Expr
    method: _Method


class _Listing(NamedTuple):
    length: int
    rows: Callable[[], Ints]
    """The nodes that may pass, whatever their name, in any order and perhaps repeated."""
    is_exact: bool


def indexed_tests(predicates: Sequence[tree.Expr], fixed: Scope) -> list[IndexedTest]:
    methods = ((each, value_test(each, fixed) or _other_test(each, fixed)) for each in predicates)
    return [IndexedTest(predicate, method) for predicate, method in methods if method]


def _other_test(predicate: tree.Expr, fixed: Scope) -> _Method | None:
    match predicate:
        case tree.Step("child", tree.NameTest() | tree.KindTest("text") as test, predicates):
            inner = indexed_tests([each for each in predicates if is_plain_test(each)], fixed)
            return _ChildTest(pattern_of(test), inner, len(predicates) == len(inner) <= 1)
        case tree.GeneralComparison("=", nodes, value) if FOCUS not in free_variables(value):
            if not (text := _text_test(value, fixed)):
                return None
            if nodes == CONTEXT_ITEM:
                return text
            if isinstance(nodes, tree.Step) and (child := _other_test(nodes, fixed)):
                assert isinstance(child, _ChildTest)
                return _ChildTest(
                    child.pattern, [*child.inner, IndexedTest(predicate, text)], False
                )
    return None


def _text_test(value: tree.Expr, fixed: Scope) -> _TextTest | None:
    try:
        texts = constant_texts(value, fixed)
    except Failed:
        return None
    return _TextTest(digest_of(texts[0])) if texts and len(texts) == 1 and texts[0] else None


def narrow(
    segment: Segment, contexts: Ints, nodes: NodeMatch, tests: Sequence[IndexedTest]
) -> tuple[NodeMatch, IndexedTest | None]:
    """Fewer nodes, if an index helps, and the test that all of them are then known to pass."""
    named = _count(segment, nodes)
    if named < _FEWEST_CANDIDATES:
        return nodes, None
    candidates = min(named, _count_below(segment, contexts, nodes))
    if candidates < _FEWEST_CANDIDATES or not (
        best := _shortest(segment, nodes, tests, candidates)
    ):
        return nodes, None
    test, listing = best
    return nodes.narrowed(_among(segment, listing, nodes)), test if listing.is_exact else None


def _count_below(segment: Segment, contexts: Ints, nodes: NodeMatch) -> float:
    """About how many of the nodes lie in these subtrees."""
    if segment.kinds(contexts[0]) == Kind.DOCUMENT:
        return _count(segment, nodes) * len(contexts) / segment.page_count
    firsts = contexts[:: len(contexts) // 32 + 1]
    stops = segment.ends(firsts)
    if (rows := nodes.rows) is None:
        return int((stops - firsts).sum()) / 3 * len(contexts) / len(firsts)
    firsts, stops = (rows.searchsorted(each.astype(rows.dtype)) for each in (firsts, stops))
    return int((stops - firsts).sum()) * len(contexts) / len(firsts)


def _count(segment: Segment, nodes: NodeMatch) -> int:
    return segment.row_count // 3 if nodes.rows is None else len(nodes.rows)


def _among(segment: Segment, listing: _Listing, nodes: NodeMatch) -> Ints:
    if not listing.length and listing.is_exact:
        return NO_INTS
    rows = listing.rows()
    return sorted_distinct(rows[nodes.as_child.take(segment.name_codes(rows))])


def _shortest(
    segment: Segment, nodes: NodeMatch, tests: Sequence[IndexedTest], candidates: float
) -> tuple[IndexedTest, _Listing] | None:
    """A listed row costs about as much as a tested one."""
    best = None
    for test in tests:
        listing = _listing(segment, nodes, test.method, candidates)
        if listing and listing.length <= candidates:
            best, candidates = (test, listing), listing.length
    return best


def _listing(
    segment: Segment, nodes: NodeMatch, method: _Method, candidates: float
) -> _Listing | None:
    if isinstance(method, ValueTest):
        if not (passing := method.passing(segment, candidates)):
            return None
        attributes = passing.attributes
        return _Listing(passing.attribute_count, lambda: segment.parents(attributes()), True)
    if isinstance(method, _TextTest):
        # Comments and instructions have no digest.
        if nodes.as_child[segment.first_remark_code :].any():
            return None
        digests, wanted = segment.column("digest"), method.digest
        return _Listing(len(digests) // _DIGESTS, lambda: np.flatnonzero(digests == wanted), False)
    children = match(segment, method.pattern)
    count = _count(segment, children)
    if count and (best := _shortest(segment, children, method.inner, min(candidates, count))):
        inner = best[1]
        return _Listing(
            inner.length,
            lambda: _parents(segment, _among(segment, inner, children)),
            method.is_whole and inner.is_exact,
        )
    if (rows := children.rows) is None:
        return None
    return _Listing(count, lambda: _parents(segment, rows), method.is_whole and not method.inner)


def _parents(segment: Segment, rows: Ints) -> Ints:
    """A constructed element at the top has none."""
    parents = segment.parents(rows)
    return np.asarray(parents[parents != rows])
