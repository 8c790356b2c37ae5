"""A typed column as the bytes that a run records. docs/views.md has the layout.

It has lengths and no offsets, since one more row would change every offset after it, and the run
would no longer compress against the one before.
"""

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import buffers_of, offsets_of, run_starts, take_texts, texts_from_buffers
from pagebase.rows.typed import SCALAR_TYPES, Tag, Typed

_NUMBER = np.dtype("<i4")
_GAP = -1


def pack(column: Typed) -> tuple[int, bytes]:
    """The number of runs of equal cells, and their bytes."""
    texts, count = pc.cast(column.entries, pa.large_string()), len(column)
    starts, is_filled = np.arange(count), np.ones(count, np.bool_)
    if column.codes is not None:
        starts = np.flatnonzero(run_starts(column.codes))
        codes = column.codes.take(starts)
        is_filled = codes < len(texts)
        texts = take_texts(texts, codes[is_filled])
    offsets, data = buffers_of(texts)
    lengths = np.full(len(starts), _GAP, _NUMBER)
    lengths[is_filled] = np.diff(offsets)
    repeats = np.diff(starts, append=count).astype(_NUMBER)
    return len(starts), b"".join([repeats.data, lengths.data, data.data])


def unpack(tag: Tag, runs: int, data: bytes) -> Typed:
    repeats, lengths = numbers = np.frombuffer(data, _NUMBER, 2 * runs).reshape(2, runs)
    is_filled = lengths != _GAP
    text = np.frombuffer(data, np.uint8, offset=numbers.nbytes)
    entries = texts_from_buffers(offsets_of(lengths[is_filled]), text)
    if tag in SCALAR_TYPES:
        entries = pc.cast(entries, SCALAR_TYPES[tag])
    column = Typed.with_gaps(tag, entries, is_filled)
    if repeats.max() == 1:
        return column
    codes = np.arange(runs) if column.codes is None else column.codes
    return Typed(tag, entries, codes.repeat(repeats))
