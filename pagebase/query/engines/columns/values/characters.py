"""Kernels that treat each character by itself. They ask about each distinct character once."""

from collections.abc import Callable

import numpy as np

from pagebase.arrays import (
    Bytes,
    Ints,
    Mask,
    Texts,
    buffers_of,
    encode_texts,
    expand_ranges,
    slices_of,
    take_texts,
    texts_from,
    texts_from_buffers,
)
from pagebase.query.engines.columns.values.texts import spliced

_ASCII = [chr(code) for code in range(128)]
_FIRST_BYTES_OF_WIDTHS = (0xC0, 0xE0, 0xF0)


def _looked_up(data: Bytes, table: bytes) -> Bytes:
    """Several times as quick as indexing an array."""
    return np.frombuffer(bytearray(data.data).translate(table), np.uint8)


def _beyond_ascii(data: Bytes) -> tuple[Ints, Ints, Ints, Texts]:
    """Where each such character starts and stops, and its index among the distinct ones."""
    starts = np.flatnonzero(data >= _FIRST_BYTES_OF_WIDTHS[0])
    stops = starts + 1 + np.searchsorted(_FIRST_BYTES_OF_WIDTHS, data.take(starts), "right")
    return starts, stops, *encode_texts(slices_of(data, starts, stops))


def map_characters(texts: Texts, change: Callable[[str], str]) -> Texts:
    offsets, data = buffers_of(texts)
    starts, stops, codes, distinct = _beyond_ascii(data)
    old = distinct.to_pylist()
    new, in_ascii = list(map(change, old)), list(map(change, _ASCII))
    changes = np.array([a != b for a, b in zip(old, new, strict=True)], np.bool_).take(codes)
    starts, stops, codes = starts[changes], stops[changes], codes[changes]
    is_resized = [len(each.encode()) != 1 for each in in_ascii]
    if any(is_resized):
        more = np.flatnonzero(_looked_up(data, bytes(is_resized).ljust(256, b"\0")).view(np.bool_))
        order = np.append(starts, more).argsort(kind="stable")
        starts, stops = np.append(starts, more)[order], np.append(stops, more + 1)[order]
        codes = np.append(codes, data.take(more).astype(np.int64) + len(new))[order]
    table = bytes(0 if is_resized[code] else ord(it) for code, it in enumerate(in_ascii))
    mapped = texts_from_buffers(offsets, _looked_up(data, table + bytes(range(128, 256))))
    return spliced(mapped, starts, stops, take_texts(texts_from(new + in_ascii), codes))


def find_characters(
    texts: Texts, passes: Callable[[Texts], Mask], *, as_runs: bool
) -> tuple[Ints, Ints]:
    """The bounds, in the texts' bytes, of each character that passes, or of each run of them."""
    offsets, data = buffers_of(texts)
    table = passes(texts_from(_ASCII)).tobytes().ljust(256, b"\0")
    is_inside = _looked_up(data, table).view(np.bool_)
    starts, stops, codes, distinct = _beyond_ascii(data)
    passing = passes(distinct).take(codes) if len(distinct) else np.zeros(0, np.bool_)
    starts, widths = starts[passing], (stops - starts)[passing]
    if not as_runs:
        is_inside[starts] = True
        firsts = np.flatnonzero(is_inside)
        ends = firsts + 1
        ends[firsts.searchsorted(starts)] = starts + widths
        return firsts, ends
    is_inside[expand_ranges(starts, widths)[1]] = True
    continues = np.zeros(len(data) + 1, np.bool_)
    np.logical_and(is_inside[1:], is_inside[:-1], out=continues[1:-1])
    continues[offsets] = False
    return np.flatnonzero(is_inside > continues[:-1]), np.flatnonzero(is_inside > continues[1:]) + 1
