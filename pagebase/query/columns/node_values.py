"""The string values and names of the nodes of one segment."""

from collections.abc import Callable

import numpy as np

from pagebase.query.columns import texts
from pagebase.query.columns.column import Strings, assemble
from pagebase.store.arrays import Ints, Mask, slices_of, texts_from
from pagebase.store.nodes import Kind, NodeName
from pagebase.store.segment import Segment


def text_bounds(segment: Segment, rows: Ints) -> tuple[Ints, Ints]:
    """Where the text of each document, element or text node lies in the heap."""
    content = segment.column("content")
    return content.take(rows), content.take(segment.ends(rows))


def string_values(segment: Segment, rows: Ints) -> Strings:
    kinds = segment.kinds(rows)
    lowest, highest = kinds.min(), kinds.max()
    if highest <= Kind.TEXT:
        return Strings(slices_of(segment.column("heap"), *text_bounds(segment, rows)))
    if lowest >= Kind.ATTRIBUTE:
        return Strings(segment.values, segment.column("content").take(rows))
    if lowest > Kind.TEXT and highest < Kind.ATTRIBUTE:
        return Strings(segment.remarks, segment.column("remark_rows").searchsorted(rows))
    groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
    values = assemble([(group, string_values(segment, rows[group])) for group in groups])
    assert isinstance(values, Strings)
    return values


def contain_text(segment: Segment, rows: Ints, needle: str) -> Mask:
    """Scans the heap in place, unless the nodes' own text is a small part of it."""
    if segment.kinds(rows).max() <= Kind.TEXT:
        starts, stops = text_bounds(segment, rows)
        if (stops - starts).sum() * 4 > stops.max() - starts.min():
            return texts.first_within(segment.column("heap"), starts, stops, needle.encode())[1]
    return string_values(segment, rows).measure(lambda values: texts.contains(values, needle))


def name_parts(
    segment: Segment, rows: Ints, part: Callable[[NodeName], str] = lambda name: name.lexical
) -> Strings:
    return Strings(texts_from(map(part, segment.names)), segment.name_codes(rows))
