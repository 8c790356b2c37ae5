"""Makes text from typed columns, with no Python object for a cell or a line."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import (
    NO_INTS,
    Ints,
    Mask,
    Texts,
    buffers_of,
    run_starts,
    take_texts,
    texts_from,
    texts_from_buffers,
)
from pagebase.rows.columns import Column
from pagebase.rows.items import Value, escape_attribute, escape_text
from pagebase.rows.typed import BOOLEAN, INTEGER, Typed
from pagebase.thresholds import Threshold

# Both are small enough for the work to stay in the processor's cache.
_PIECES_AT_ONCE: Threshold = 1 << 14
_SCAN_BLOCK: Threshold = 1 << 17
_SPACE = ord(" ")


def joined(parts: Sequence[str | Typed]) -> Iterator[memoryview]:
    """For each row: the constants, and between them its cells, which are strings without gaps."""
    pieces, order = _pieces(parts)
    # What is given ends with a row, so that it can be decoded and shown by itself.
    step = max(_PIECES_AT_ONCE // order.shape[1], 1)
    for start in range(0, len(order), step):
        yield buffers_of(take_texts(pieces, order[start : start + step].ravel()))[1].data


def concatenated(parts: Sequence[str | Typed]) -> Texts:
    """The same, as a text for each row."""
    pieces, order = _pieces(parts)
    offsets, data = buffers_of(take_texts(pieces, order.ravel()))
    return texts_from_buffers(offsets[:: order.shape[1]], data)


def _pieces(parts: Sequence[str | Typed]) -> tuple[Texts, Ints]:
    """All the entries and constants, and for each row the places of its own among those."""
    count = next(len(part) for part in parts if isinstance(part, Typed))
    parts = [part for part in parts if part != ""]
    entries = [texts_from([part]) if isinstance(part, str) else part.entries for part in parts]
    indices, first = np.empty((count, len(parts)), np.int32), 0
    for place, (part, own) in enumerate(zip(parts, entries, strict=True)):
        if isinstance(part, str):
            indices[:, place] = first
        else:
            indices[:, place] = (np.arange(count) if part.codes is None else part.codes) + first
        first += len(own)
    return pa.concat_arrays(entries), indices


def interleaved(cells: Iterable[Typed], separator: str) -> list[str | Typed]:
    return [part for column in cells for part in (separator, column)][1:]


def spelled(cells: Column, gap: str) -> Typed | None:
    """The cells as strings, if Arrow can give the text of their values."""
    if not (column := cells.typed):
        return None
    if column.tag in (INTEGER, BOOLEAN):
        return column.with_texts(pc.cast(column.entries, pa.large_string()), gap)
    return column.with_texts(column.entries, gap) if column.holds_text else None


def converted(cells: Column, texts_of: Callable[[list[Value]], Iterable[str]]) -> Typed:
    """The cells as strings, by way of Python's values."""
    if not (column := cells.typed):
        return Typed.of_texts(texts_of(cells.values()))
    [gap] = texts_of([None])
    return column.with_texts(texts_from(texts_of(column.entry_values())), gap)


def holding(texts: Texts, characters: str, *, controls: bool = False) -> Ints:
    """The places of the texts with one of these ASCII characters, or one below the space."""
    offsets, data = buffers_of(texts)
    found = [NO_INTS]
    for start in range(0, len(data), _SCAN_BLOCK):
        block = data[start : start + _SCAN_BLOCK]
        is_wanted = block < (_SPACE if controls else 0)
        for code in characters.encode():
            is_wanted |= block == code
        found.append(is_wanted.nonzero()[0] + start)
    owners = offsets.searchsorted(np.concatenate(found), "right") - 1
    return owners[run_starts(owners)]


def starting_with(texts: Texts, characters: Iterable[str]) -> Ints:
    """The places of the texts whose first byte is the first of one of these characters."""
    offsets, data = buffers_of(texts)
    if not len(data):
        return NO_INTS
    is_wanted = np.zeros(256, np.bool_)
    is_wanted[[each.encode()[0] for each in characters]] = True
    return np.flatnonzero(is_wanted.take(data.take(offsets[:-1], mode="clip")) & ~are_empty(texts))


def are_empty(texts: Texts) -> Mask:
    offsets = buffers_of(texts)[0]
    is_empty: Mask = offsets[1:] == offsets[:-1]
    return is_empty


def replacing(replacements: Mapping[str, str], around: str = "") -> Callable[[Texts], Texts]:
    """The kernel that makes these replacements in turn, and puts `around` on either side."""

    def replace(texts: Texts) -> Texts:
        data = buffers_of(texts)[1]
        for old, new in replacements.items():
            if (data == ord(old)).any():
                texts = pc.replace_substring(texts, old, new)
        side, nothing = texts_from([around, ""])
        return pc.binary_join_element_wise(side, texts, side, nothing) if around else texts

    return replace


def xml_escaped(cells: Typed, *, in_attribute: bool = False) -> Typed:
    escape = escape_attribute if in_attribute else escape_text
    escapes = {each: escape(each) for each in '&<>\r"\t\n' if escape(each) != each}
    return cells.rewritten(holding(cells.entries, "".join(escapes)), replacing(escapes))


def one_by_one(change: Callable[[str], str]) -> Callable[[Texts], Texts]:
    """For the few texts that need more than a kernel does."""
    return lambda texts: texts_from(map(change, texts.to_pylist()))
