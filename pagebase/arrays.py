"""Array operations that the indexer and the column engine share.

Values cross between NumPy and Arrow as buffers. `pyarrow.array` and `pyarrow.scalar` would import
pandas wherever it is installed, which costs more than most queries.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pagebase import compute as pc

Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Texts: TypeAlias = Any  # a pyarrow.LargeStringArray without nulls

NO_INTS: Ints = np.empty(0, np.int64)


def to_arrow(array: NDArray[Any]) -> Any:
    if array.dtype == np.bool_:
        kind, data = pa.bool_(), np.packbits(array, bitorder="little")
    else:
        kind, data = pa.from_numpy_dtype(array.dtype), np.ascontiguousarray(array)
    return pa.Array.from_buffers(kind, len(array), [None, pa.py_buffer(data)])


def to_numpy(array: Any) -> NDArray[Any]:
    """A view of an Arrow array of numbers, or a copy of one of booleans. Nulls are not allowed."""
    if array.type == pa.bool_():
        return to_numpy(pc.cast(array, pa.uint8())).view(np.bool_)
    return np.from_dlpack(array) if len(array) else np.empty(0, array.type.to_pandas_dtype())


def texts_from_buffers(offsets: Ints, data: Bytes | bytes) -> Texts:
    if first := offsets[0]:  # Some of Arrow's kernels, such as ascii_lower, assume that it is zero.
        offsets, data = offsets - first, data[first:]
    buffers = [None, pa.py_buffer(np.ascontiguousarray(offsets, np.int64)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def texts_from(strings: Iterable[str]) -> Texts:
    encoded = [string.encode() for string in strings]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return texts_from_buffers(offsets_of(lengths), b"".join(encoded))


def buffers_of(texts: Texts) -> tuple[Ints, Bytes]:
    """The offsets, from zero, and just the bytes that they cover."""
    if not len(texts):
        return np.zeros(1, np.int64), np.empty(0, np.uint8)
    _, offset_buffer, data_buffer = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1, texts.offset * 8)
    data = np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]
    return (offsets - offsets[0] if offsets[0] else offsets), data


def take_texts(texts: Texts, indices: Ints) -> Texts:
    return pc.take(texts, to_arrow(indices))


def slices_of(data: Bytes, starts: Ints, stops: Ints) -> Texts:
    """`data[start:stop]` for each pair. The slices may overlap and come in any order."""
    if not len(starts):
        return texts_from(())
    # Every second entry of this view is a slice. The entries between them are never read.
    bounds = np.zeros(2 * len(starts) + 2, np.int64)
    bounds[1:-1:2], bounds[2::2] = starts, stops
    # Arrow makes room for the result by the view's mean length, which it takes from the last bound.
    bounds[-1] = min(len(data), 2 * int((stops - starts).sum()) + 8 * len(starts))
    return take_texts(texts_from_buffers(bounds, data), np.arange(1, 2 * len(starts), 2))


def encode_texts(texts: Texts) -> tuple[Ints, Texts]:
    """A code for each text, and the distinct texts in order of first appearance."""
    encoded = pc.dictionary_encode(texts)
    return to_numpy(encoded.indices).astype(np.int64), encoded.dictionary


def offsets_of(lengths: Ints) -> Ints:
    """Where each of consecutive runs starts, and lastly where they all end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def expand_ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Every member of every range, in order: (index of its range, member)."""
    if not len(counts) or counts.max() <= 1:
        owners = np.flatnonzero(counts)
        return owners, starts[owners].astype(np.int64, copy=False)
    owners = np.repeat(np.arange(len(counts)), counts)
    members = (starts - offsets_of(counts)[:-1])[owners]
    members += np.arange(len(owners))
    return owners, members


def run_starts(values: NDArray[Any]) -> Mask:
    """Marks each value that differs from the one before it."""
    starts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def stable_order(codes: Ints) -> Ints:
    """The stable sorting order of non-negative codes."""
    highest = int(codes.max(initial=0))
    if highest < 1 << 16:
        return codes.astype(np.min_scalar_type(highest), copy=False).argsort(kind="stable")
    bits = len(codes).bit_length()
    if highest.bit_length() + bits > 62:
        return codes.argsort(kind="stable")
    # A plain sort of numbers is several times as quick as finding their order.
    keys = codes.astype(np.int64) << bits
    keys |= np.arange(len(codes))
    keys.sort()
    return keys & ((1 << bits) - 1)


def sorting_order(texts: Texts) -> Ints:
    """By code point."""
    return to_numpy(pc.array_sort_indices(texts)).astype(np.int64)


def sorted_distinct(values: Ints) -> Ints:
    if (values[1:] > values[:-1]).all():
        return values
    values = np.sort(values)
    return values[run_starts(values)]


def cuts_by_weight(weights: Ints, limit: int) -> Ints:
    """Where to split a list, so that no piece weighs much more than the limit but for one item."""
    return np.flatnonzero(run_starts((weights.cumsum() - weights) // limit))[1:]


def distinct_values(values: Ints) -> tuple[Ints, Ints | None]:
    """The values sorted and each once, and the place of each among those; None if its own."""
    if (values[1:] > values[:-1]).all():
        return values, None
    # The stable sort merges runs that are sorted already.
    order = values.argsort(kind="stable")
    is_new = run_starts(values := values.take(order))
    places = np.empty(len(values), np.int64)
    places[order] = is_new.cumsum() - 1
    return values[is_new], places
