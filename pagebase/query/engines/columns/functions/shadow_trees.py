"""The kernel of pb:composed-content in text.xqm: text in the order that slots give it.

Few pages have a shadow root, so these are walked a node at a time.
"""

from collections.abc import Iterator

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.query.engines.columns.functions.hidden import hiding_places, listed_elements, rows_of
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.matching import match
from pagebase.query.engines.columns.values.node_values import string_values
from pagebase.query.language import library
from pagebase.store.index.nodes import TEXT_CODE, Kind
from pagebase.store.index.segment import Segment

EDGE = -1


def has_shadow_roots(segment: Segment) -> bool:
    return bool(match(segment, (Kind.ATTRIBUTE, "", "shadowrootmode")).codes)


def are_composed(segment: Segment, tops: Ints) -> Mask:
    """Whether each may hold a shadow root or one of its slots."""
    marks = np.union1d(rows_of(segment, "template"), rows_of(segment, "slot"))
    return np.asarray(marks.searchsorted(tops) < marks.searchsorted(segment.ends(tops)))


def composed_content(segment: Segment, tops: Ints, scope: Scope) -> Iterator[list[int]]:
    """For each top: the rows of its texts, with an EDGE wherever a block starts or ends."""
    page, roots = None, segment.column("roots")
    for top, root in zip(tops.tolist(), roots[segment.slots(tops)].tolist(), strict=True):
        scope.run.deadline.check()
        if page is None or page.root != root:
            page = _Page(segment, root, scope)
        yield page.content(top)


class _Page:
    def __init__(self, segment: Segment, root: int, scope: Scope) -> None:
        self.root = root
        rows = np.arange(root, segment.ends(np.array([root]))[0])
        codes, parents = segment.name_codes(rows), segment.parents(rows)

        def rows_where(holds: Mask) -> list[int]:
            return list(rows[holds].tolist())

        def named(kind: Kind, local: str | None) -> Mask:
            uri = "" if kind == Kind.ATTRIBUTE else None
            return match(segment, (kind, uri, local)).by_code.take(codes)

        def values_of(local: str) -> dict[int, str]:
            found = named(Kind.ATTRIBUTE, local)
            values = string_values(segment, rows[found]).tolist() if found.any() else []
            return dict(zip(parents[found].tolist(), values, strict=True))

        is_text, is_code = codes == TEXT_CODE, listed_elements(segment, "code-elements")
        self._texts = set(rows_where(is_text))
        self._unseen = {
            *rows[hiding_places(segment, rows, codes, scope)].tolist(),
            *rows_where(is_text & is_code.take(segment.name_codes(parents))),
        }
        self._blocks = set(rows_where(listed_elements(segment, "block-elements").take(codes)))
        self._parents = dict(zip(rows.tolist(), parents.tolist(), strict=True))
        self._children: dict[int, list[int]] = {}
        for row in rows_where(is_text | named(Kind.ELEMENT, None)):
            self._children.setdefault(self._parents[row], []).append(row)

        modes = rows[named(Kind.ATTRIBUTE, "shadowrootmode")]
        if len(modes):
            pattern = library.constant("text", "shadow-root-mode")
            modes = modes[matches(scope, string_values(segment, modes), pattern, "i")]
        shadows = np.intersect1d(segment.parents(modes), rows[named(Kind.ELEMENT, "template")])
        slots = rows_where(named(Kind.ELEMENT, "slot"))
        self._compose(shadows.tolist(), slots, values_of("name"), values_of("slot"))

    def _compose(
        self, shadows: list[int], slots: list[int], names: dict[int, str], wanted: dict[int, str]
    ) -> None:
        """Gives each slot its host's children, and each host its shadow root."""
        assigned: dict[tuple[int, str], list[int]] = {}
        is_shadow = set(shadows)
        for shadow in shadows:
            for child in self._children[self._parents[shadow]]:
                if child not in is_shadow:
                    assigned.setdefault((shadow, wanted.get(child, "")), []).append(child)
        for slot in slots:
            around = self._parents[slot]
            while around != self.root and around not in is_shadow:
                around = self._parents[around]
            if children := assigned.pop((around, names.get(slot, "")), None):
                self._children[slot] = children
        for shadow in reversed(shadows):
            self._children[self._parents[shadow]] = [shadow]

    def content(self, top: int) -> list[int]:
        found, pending = [], self._children.get(top, [])[::-1]
        while pending:
            if (row := pending.pop()) in self._unseen:
                continue
            if row == EDGE or row in self._texts:
                found.append(row)
            else:
                edge = [EDGE] * (row in self._blocks)
                pending += [*edge, *reversed(self._children.get(row, [])), *edge]
        return found
