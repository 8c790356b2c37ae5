"""The string values and names of the nodes of one segment."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import (
    Bytes,
    Ints,
    Mask,
    Texts,
    slices_of,
    sorted_distinct,
    texts_from,
    texts_from_buffers,
)
from pagebase.query.engines.columns.declined import check_bytes
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import (
    STRING,
    UNTYPED,
    Column,
    Strings,
    assemble,
    map_types,
)
from pagebase.store.index.nodes import Kind, NodeName
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

_BYTES_PER_SLICE: Threshold = 32


def text_bounds(segment: Segment, rows: Ints) -> tuple[Ints, Ints]:
    """Where the text of each document, element or text node lies in the heap."""
    content = segment.column("content")
    return content.take(rows), content.take(segment.ends(rows))


def value_buffers(segment: Segment, first: int, stop: int) -> tuple[Ints, Bytes]:
    """The offsets of just these attribute values, and their bytes. No others are decompressed."""
    offsets = segment.column_covering("value_offsets", np.array([first]), np.array([stop + 1]))
    offsets = offsets[first : stop + 1]
    return offsets, segment.column_covering("value_data", offsets[:1], offsets[-1:])


def values_between(segment: Segment, first: int, stop: int) -> Texts:
    return texts_from_buffers(*value_buffers(segment, first, stop))


def _are_in_heap(segment: Segment, rows: Ints) -> bool:
    return bool(segment.name_codes(rows).max() < segment.first_remark_code)


def typed_values(segment: Segment, rows: Ints) -> Column:
    """Untyped, except that a comment's or an instruction's is a string."""
    codes = segment.name_codes(rows)
    if codes.max() < segment.first_remark_code:
        starts, stops = text_bounds(segment, rows)
        check_bytes((stops - starts).sum())
        heap = segment.column_covering("heap", starts, stops)
        return Strings(slices_of(heap, starts, stops), None, UNTYPED)
    if codes.min() >= segment.first_attached_code:
        codes = segment.column("content").take(rows)
        first = codes.min()
        return Strings(
            values_between(segment, int(first), int(codes.max()) + 1), codes - first, UNTYPED
        )
    kinds = segment.name_kinds.take(codes)
    if kinds.min() > Kind.TEXT and kinds.max() < Kind.ATTRIBUTE:
        return Strings(segment.remarks, segment.column("remark_rows").searchsorted(rows))
    groups = [np.flatnonzero(kinds == kind) for kind in sorted_distinct(kinds)]
    return assemble([(group, typed_values(segment, rows[group])) for group in groups])


def string_values(segment: Segment, rows: Ints) -> Strings:
    values = map_types(typed_values(segment, rows), lambda part: part.typed(STRING))
    assert isinstance(values, Strings)
    return values


def contain_text(segment: Segment, rows: Ints, needle: str) -> Mask:
    """Scans the heap in place, unless the nodes' own text is a small part of it."""
    if _are_in_heap(segment, rows):
        starts, stops = text_bounds(segment, rows)
        if _is_much(starts, stops):
            return texts.first_within(segment.column("heap"), starts, stops, needle.encode())[1]
    return string_values(segment, rows).measure(lambda values: texts.contains(values, needle))


def equal_text(segment: Segment, rows: Ints, wanted: list[str]) -> Mask:
    """Copies only the text that has the right length."""
    is_equal = np.ones(len(rows), np.bool_)
    if _are_in_heap(segment, rows):
        starts, stops = text_bounds(segment, rows)
        is_equal[:] = False
        for length in {len(text.encode()) for text in wanted}:
            is_equal |= stops - starts == length
        rows = rows[is_equal]
    if len(rows):
        is_equal[is_equal] = string_values(segment, rows).measure(partial(texts.is_among, wanted))
    return is_equal


def text_lengths(segment: Segment, rows: Ints) -> Ints:
    """In characters: the bytes, less those that continue a character."""
    if _are_in_heap(segment, rows):
        starts, stops = text_bounds(segment, rows)
        if _is_much(starts, stops):
            low = starts.min()
            # As signed numbers, continuation bytes are the lowest.
            following = np.flatnonzero(
                segment.column("heap")[low : stops.max()].view(np.int8) < -64
            )
            extra = following.searchsorted(stops - low) - following.searchsorted(starts - low)
            return np.asarray(stops - starts - extra)
    return string_values(segment, rows).measure(pc.utf8_length)


def _is_much(starts: Ints, stops: Ints) -> bool:
    """Whether copying these slices would cost more than a scan of all that lies between them."""
    copied = (stops - starts).sum() + _BYTES_PER_SLICE * len(starts)
    return bool(copied * 4 > stops.max() - starts.min())


_name_texts: WeakKeyDictionary[Segment, dict[Callable[[NodeName], str], Texts]]
_name_texts = WeakKeyDictionary()


def name_parts(
    segment: Segment, rows: Ints, part: Callable[[NodeName], str] = lambda name: name.lexical
) -> Strings:
    """Its texts are kept with the segment, so `part` is a function that lasts."""
    known = _name_texts.setdefault(segment, {})
    if part not in known:
        known[part] = texts_from(map(part, segment.names))
    return Strings(known[part], segment.name_codes(rows))


namespace_uris = partial(name_parts, part=lambda name: name.uri)
