"""Which rows of a segment pass a step's node test."""

from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from pagebase.arrays import Ints, Mask, expand_ranges, sorted_distinct
from pagebase.query.engines.columns.plan.nodes import AnyName
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.texts import is_among
from pagebase.query.language.syntax.tree import KindTest, NameTest
from pagebase.store.index.nodes import TEXT_CODE, Kind, NodeName
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

KINDS = {
    "document-node": Kind.DOCUMENT,
    "element": Kind.ELEMENT,
    "text": Kind.TEXT,
    "comment": Kind.COMMENT,
    "processing-instruction": Kind.INSTRUCTION,
    "attribute": Kind.ATTRIBUTE,
}
_MOST_LISTS_MERGED: Threshold = 8
_MOST_TESTS_KEPT: Threshold = 1000

Pattern: TypeAlias = "tuple[int | None, str | None, str | None] | frozenset[Pattern]"
"""A kind, a namespace and a local name, where None matches any; or a choice of patterns."""


def pattern_of(test: NameTest | KindTest, axis: str = "child") -> Pattern:
    if isinstance(test, AnyName):
        return frozenset(pattern_of(each, axis) for each in test.tests)
    if isinstance(test, NameTest):
        return Kind.ATTRIBUTE if axis == "attribute" else Kind.ELEMENT, test.uri, test.local
    if test.name is None:
        return KINDS.get(test.kind), None, None
    return KINDS[test.kind], test.name.uri, test.name.local


def _fits(name: NodeName, pattern: Pattern) -> bool:
    if isinstance(pattern, frozenset):
        return any(_fits(name, each) for each in pattern)
    kind, uri, local = pattern
    return (
        local in (None, name.local)
        and uri in (None, name.uri)
        and kind in (None, name.kind)
        and name.kind != Kind.NAMESPACE
    )


class NodeMatch(NamedTuple):
    codes: list[int]
    """The name codes that pass."""
    by_code: Mask
    """The same, as a mask."""
    as_child: Mask
    """The same without attributes, which most axes never reach."""
    rows: Ints | None
    """The sorted rows that pass `as_child`, where an index lists them."""
    is_narrowed: bool = False
    """Whether a predicate has cut `rows` down, so that the name alone does not decide."""

    def narrowed(self, rows: Ints) -> "NodeMatch":
        return NodeMatch(self.codes, self.by_code, self.as_child, rows, is_narrowed=True)

    def rows_covering(self, segment: Segment, starts: Ints, stops: Ints) -> Ints:
        """Sorted rows that pass, among them all those in the ranges."""
        if self.rows is not None:
            return self.rows
        low, high = int(starts.min()), int(stops.max())
        if (stops - starts).sum() * 4 > high - low:
            rows = np.flatnonzero(self._passing(segment, segment.column("name")[low:high]))
            rows += low
            return rows
        _, rows = expand_ranges(starts, stops - starts)
        return sorted_distinct(rows[self._passing(segment, segment.name_codes(rows))])

    def _passing(self, segment: Segment, codes: Ints) -> Mask:
        """A wildcard's codes are a range, and comparing is far quicker than looking up."""
        own = [code for code in self.codes if code < segment.first_attached_code]
        if own and own[-1] - own[0] == len(own) - 1:
            return np.asarray(codes - own[0] < len(own))
        return self.as_child.take(codes)


_matches: WeakKeyDictionary[Segment, dict[Pattern, NodeMatch]] = WeakKeyDictionary()


def match(segment: Segment, pattern: Pattern) -> NodeMatch:
    known = _matches.get(segment) or _matches.setdefault(segment, {})
    if (found := known.get(pattern)) is None:
        if len(known) > _MOST_TESTS_KEPT:
            known.clear()
        found = known[pattern] = _match(segment, pattern)
    return found


def _match(segment: Segment, pattern: Pattern) -> NodeMatch:
    by_code = np.array([_fits(name, pattern) for name in segment.names])
    as_child = by_code & ~segment.name_is_attached
    listed = np.flatnonzero(as_child).tolist()
    rows = None
    if len(listed) <= _MOST_LISTS_MERGED and TEXT_CODE not in listed:
        lists = [segment.rows_named(code) for code in listed] or [np.empty(0, np.int32)]
        rows = lists[0] if len(lists) == 1 else np.sort(np.concatenate(lists), kind="stable")
    return NodeMatch(np.flatnonzero(by_code).tolist(), by_code, as_child, rows)


def constructed_match(nodes: Constructed, test: KindTest) -> Mask | bool:
    """Which pass a type's test. Their names tell, so they need no index."""
    if KINDS.get(test.kind, nodes.kind) != nodes.kind:
        return False
    if test.name is None:
        return True
    assert nodes.construction.uris
    uri, local = test.name.uri, test.name.local
    has_local = nodes.names.measure(
        lambda names: np.array([name.rpartition(":")[2] == local for name in names.to_pylist()])
    )
    uris = nodes.construction.uris.take(nodes.places)
    return np.asarray(has_local & uris.measure(lambda own: is_among([uri], own)))
