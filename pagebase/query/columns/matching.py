"""Which rows of a segment pass a step's node test."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from pagebase.query.syntax.tree import KindTest, NameTest
from pagebase.store.arrays import Ints, Mask, expand_ranges, run_starts
from pagebase.store.nodes import TEXT_CODE, Kind, NodeName
from pagebase.store.segment import Segment

KINDS = {
    "document-node": Kind.DOCUMENT,
    "element": Kind.ELEMENT,
    "text": Kind.TEXT,
    "comment": Kind.COMMENT,
    "processing-instruction": Kind.INSTRUCTION,
    "attribute": Kind.ATTRIBUTE,
}
_MOST_LISTS_MERGED = 4
_MOST_TESTS_KEPT = 1000

Pattern = tuple[int | None, str | None, str | None]
"""A kind, a namespace and a local name. None matches any."""


def pattern_of(test: NameTest | KindTest, axis: str = "child") -> Pattern:
    if isinstance(test, NameTest):
        return Kind.ATTRIBUTE if axis == "attribute" else Kind.ELEMENT, test.uri, test.local
    if test.name is None:
        return KINDS.get(test.kind), None, None
    return KINDS[test.kind], test.name.uri, test.name.local


def _fits(name: NodeName, pattern: Pattern) -> bool:
    kind, uri, local = pattern
    return (
        local in (None, name.local)
        and uri in (None, name.uri)
        and kind in (None, name.kind)
        and name.kind != Kind.NAMESPACE
    )


@dataclass(frozen=True)
class Match:
    by_code: Mask
    """Which name codes pass."""
    as_child: Mask
    """The same without attributes, which most axes never reach."""
    rows: Ints | None
    """The sorted rows that pass `as_child`, where an index lists them."""
    is_narrowed: bool = False
    """Whether a predicate has cut `rows` down, so that the name alone does not decide."""

    def narrowed(self, rows: Ints) -> "Match":
        return Match(self.by_code, self.as_child, rows, is_narrowed=True)

    def rows_covering(self, segment: Segment, starts: Ints, stops: Ints) -> Ints:
        """Sorted rows that pass, among them all those in the ranges."""
        if self.rows is not None:
            return self.rows
        low, high = int(starts.min()), int(stops.max())
        if (stops - starts).sum() * 4 > high - low:
            return np.flatnonzero(self.as_child.take(segment.column("name")[low:high])) + low
        _, rows = expand_ranges(starts, stops - starts)
        rows = np.sort(rows[self.as_child.take(segment.name_codes(rows))])
        return rows[run_starts(rows)]


_matches: WeakKeyDictionary[Segment, dict[Pattern, tuple[Mask, Mask, list[int]]]] = (
    WeakKeyDictionary()
)


def match(segment: Segment, pattern: Pattern) -> Match:
    known = _matches.setdefault(segment, {})
    if (found := known.get(pattern)) is None:
        if len(known) > _MOST_TESTS_KEPT:
            known.clear()
        by_code = np.array([_fits(name, pattern) for name in segment.names])
        as_child = by_code & ~segment.name_is_attached
        found = known[pattern] = by_code, as_child, np.flatnonzero(as_child).tolist()
    by_code, as_child, codes = found
    if len(codes) == 1 and codes[0] != TEXT_CODE:
        return Match(by_code, as_child, segment.rows_named(codes[0]))
    if len(codes) > _MOST_LISTS_MERGED or TEXT_CODE in codes:
        return Match(by_code, as_child, None)
    lists = [np.empty(0, np.int32), *map(segment.rows_named, codes)]
    return Match(by_code, as_child, np.sort(np.concatenate(lists)))
