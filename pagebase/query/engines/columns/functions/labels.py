"""Rules out nodes whose text cannot be a given label, without building that text.

`//*[pb:text(.) = 'Price']` would otherwise copy each text once for every element around it. This
reads the heap in place, and for most nodes only its first byte. When in doubt it keeps the node.
"""

from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.functions.shadow_trees import has_shadow_roots
from pagebase.query.engines.columns.functions.visible_text import unseen_rows
from pagebase.query.engines.columns.plan.nodes import MayRead
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.forest import SegmentRows
from pagebase.query.engines.columns.values.node_values import contain_text, text_bounds
from pagebase.query.engines.columns.values.sequences import Sequences, booleans
from pagebase.query.language import library
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

FEWEST_ROWS: Threshold = 20_000
"""Below this, it is quicker to build the texts."""
_MOST_STEPS: Threshold = 200
_SPACE = ord(" ")
_CASE_BIT = 0x20
_LOWER_TO_ASCII = "\u0130\u212a"


class _Gaps(NamedTuple):
    """Where a segment's heap holds what no reader sees."""

    rows: Ints
    """Sorted, with one more past the last row."""
    starts: Ints
    places: Ints
    """Sorted: `starts`, and the places of invisible characters."""


_gaps: WeakKeyDictionary[Segment, _Gaps] = WeakKeyDictionary()


@evaluates(MayRead)
def _may_read(expr: MayRead, scope: Scope) -> Sequences:
    value = evaluate(expr.item, scope)
    if not (value.is_single and isinstance(value.items, Nodes)):
        return booleans(np.ones(scope.size, np.bool_))
    found = scope.run.forest.measure(value.items.ids, lambda it: _in_segment(expr, it, scope))
    return booleans(found.astype(np.bool_, copy=False))


def _in_segment(expr: MayRead, group: SegmentRows, scope: Scope) -> Mask:
    segment, _, rows = group
    is_in_heap = segment.name_codes(rows) < segment.first_remark_code
    is_visible = expr.reading == "text"
    needs_scan = (is_visible and segment not in _gaps) or expr.relation == "contains"
    least = max(FEWEST_ROWS, segment.row_count // 16) if needs_scan else FEWEST_ROWS
    # Slots show a text in another order than the heap's.
    is_in_order = is_in_heap.all() and not (is_visible and has_shadow_roots(segment))
    if not is_in_order or (segment.ends(rows) - rows).sum() < least:
        return np.ones(len(rows), np.bool_)
    if expr.reading == "lower-case":
        return _may_contain_in_any_case(segment, rows, expr.labels[0])
    if is_visible:
        gaps = _gaps.get(segment) or _gaps.setdefault(segment, _find_gaps(segment, scope))
    else:
        gaps = _Gaps(
            np.array([segment.row_count]), np.array([len(segment.column("heap"))]), NO_INTS
        )
    found = np.zeros(len(rows), np.bool_)
    for label in expr.labels:
        if expr.relation == "contains":
            found |= _may_contain(segment, rows, gaps, label)
        else:
            found |= _may_start_with(segment, rows, gaps, label, is_whole=expr.relation == "=")
    return found


def _find_gaps(segment: Segment, scope: Scope) -> _Gaps:
    rows, heap = unseen_rows(segment, scope), segment.column("heap")
    starts, stops = text_bounds(segment, rows)
    rows, starts = rows[stops > starts], starts[stops > starts]
    invisible = library.constant("text", "invisible-characters")
    places = [texts.occurrences(heap, character.encode()) for character in invisible]
    return _Gaps(
        np.append(rows, segment.row_count),
        np.append(starts, len(heap)),
        np.sort(np.concatenate([starts, *places])),
    )


def _may_contain(segment: Segment, rows: Ints, gaps: _Gaps, label: str) -> Mask:
    """A word stands whole in the heap, unless something unseen interrupts it."""
    has_gap = _holds_any(*text_bounds(segment, rows), gaps.places)
    return np.asarray(has_gap | contain_text(segment, rows, _longest_word(label)))


def _may_contain_in_any_case(segment: Segment, rows: Ints, label: str) -> Mask:
    heap, (starts, stops) = segment.column("heap"), text_bounds(segment, rows)
    word = bytes(byte | _CASE_BIT for byte in _longest_word(label).encode())
    found = texts.first_within(np.bitwise_or(heap, _CASE_BIT), starts, stops, word)[1]
    for character in _LOWER_TO_ASCII:
        found |= _holds_any(starts, stops, texts.occurrences(heap, character.encode()))
    return found


def _longest_word(label: str) -> str:
    return max(label.split(" "), key=len)


def _holds_any(starts: Ints, stops: Ints, places: Ints) -> Mask:
    return np.asarray(places.searchsorted(starts) < places.searchsorted(stops))


@cache
def _doubtful_bytes() -> Mask:
    """Those that may belong to a character which pb:text drops or turns into a space."""
    characters = (library.constant("text", f"{kind}-characters") for kind in ("space", "invisible"))
    return np.isin(np.arange(256), list("".join(characters).encode()))


def _may_start_with(segment: Segment, rows: Ints, gaps: _Gaps, label: str, is_whole: bool) -> Mask:
    """Walks all the nodes' texts a byte at a time, past spaces and gaps, while they fit."""
    # No text holds the zero at the end.
    wanted = np.frombuffer(bytes(b for b in label.encode() if b > _SPACE) + b"\0", np.uint8)
    heap, length = segment.column("heap"), len(wanted) - 1
    found = np.zeros(len(rows), np.bool_)
    at, stops = (bounds.astype(np.int64) for bounds in text_bounds(segment, rows))
    alive = np.flatnonzero(stops - at >= length)
    at, stops, matched = at[alive], stops[alive], np.zeros(len(alive), np.int64)
    gap = gaps.rows.searchsorted(rows[alive], "right")
    for _ in range(_MOST_STEPS):
        while len(met := np.flatnonzero((at >= gaps.starts[gap]) & (at < stops))):
            unseen = gaps.rows[gap[met]]
            at[met] = text_bounds(segment, unseen)[1]
            gap[met] = gaps.rows.searchsorted(segment.ends(unseen))
        has_ended = at >= stops
        byte = heap.take(at, mode="clip")
        fits = (byte == wanted[matched]) & ~has_ended
        is_through = (matched == length) & (has_ended | (not is_whole))
        found[alive[is_through | (_doubtful_bytes()[byte] & ~fits & ~has_ended)]] = True
        going = np.flatnonzero((fits | (byte <= _SPACE)) & ~has_ended & ~is_through)
        if not len(going):
            return found
        alive, at, stops, gap = alive[going], at[going] + 1, stops[going], gap[going]
        matched = matched[going] + fits[going]
    found[alive] = True
    return found
