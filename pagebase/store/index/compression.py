"""A column as zstd frames, each of one block, so that a query decompresses only what it reads.

The stored bytes are 64-bit integers and then the frames. The integers are the column's length, and
where each frame starts and the last one ends.
"""

import os
import weakref
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import zstandard

from pagebase import forks
from pagebase.arrays import Bytes, Ints, offsets_of

BLOCK_BYTES = 256 << 10
MOST_BYTES_KEPT = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 8
"""Of decompressed columns, in one process. The system cannot drop them as it does mapped files."""

_MOST_PARTIAL_READS = 32
"""After this many, a column is decompressed whole, so that later reads need not look for blocks."""
_MOST_RANGES_PER_BLOCK = 64
_SHORTEST_MATCH = 7  # Fewer, longer matches decompress faster.


class Encoding(NamedTuple):
    dtype: type[np.integer[Any]]
    as_differences: bool = False
    """For values that mostly ascend. Each block starts again from zero."""

    @property
    def block_length(self) -> int:
        return BLOCK_BYTES // np.dtype(self.dtype).itemsize


def compress(column: Ints, encoding: Encoding) -> Bytes:
    column = column.astype(encoding.dtype, copy=False)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        1, source_size=BLOCK_BYTES, min_match=_SHORTEST_MATCH
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters)
    frames = []
    for start in range(0, len(column), encoding.block_length):
        block = column[start : start + encoding.block_length]
        if encoding.as_differences:
            block = np.diff(block, prepend=encoding.dtype(0))
        frames.append(compressor.compress(block.data))
    header = np.append(len(column), offsets_of(np.array([len(frame) for frame in frames], int)))
    return np.frombuffer(b"".join([header.tobytes(), *frames]), np.uint8)


class CompressedColumn:
    """Each read gives an array of the column's full length, which is filled where it was asked for.

    Threads may share one. Reads raise ZstdError if the stored bytes are damaged.
    """

    def __init__(self, stored: Bytes, encoding: Encoding) -> None:
        self._encoding = encoding
        self._block_length = encoding.block_length
        self._length = int(stored[:8].view(np.int64)[0])
        self._block_count = -(-self._length // self._block_length)
        header_bytes = 8 * (self._block_count + 2)
        self._frame_starts = stored[8:header_bytes].view(np.int64)
        self._frames = stored[header_bytes:]
        self._partial_reads = 0
        self._lock = Lock()
        self.release()
        forks.renew_in_children(self, CompressedColumn._renew_lock)

    def release(self) -> None:
        """Forgets what was decompressed. Arrays that were handed out stay as they are."""
        self._whole: Ints | None = None
        self._partial: tuple[Ints, Ints] | None = None

    def whole(self) -> Ints:
        if (whole := self._whole) is not None:
            return whole
        return self._with_blocks(np.ones(self._block_count, np.bool_))

    def covering(self, starts: Ints, stops: Ints) -> Ints:
        """The ranges may overlap and come in any order."""
        if (whole := self._whole) is not None:
            return whole
        self._partial_reads += 1
        count = self._block_count
        if (
            self._partial_reads > _MOST_PARTIAL_READS
            or len(starts) > _MOST_RANGES_PER_BLOCK * count
        ):
            return self.whole()
        entered = np.bincount(starts // self._block_length, minlength=count)[:count]
        left = np.bincount(-(-stops // self._block_length), minlength=count)[:count]
        return self._with_blocks((entered - left).cumsum() > 0)

    def _with_blocks(self, is_wanted: Ints) -> Ints:
        with self._lock:
            if (partial := self._partial) is None:
                values = np.empty(self._length, self._encoding.dtype)
                _kept.admit(self, values.nbytes)
                partial = self._partial = values, np.ones(self._block_count, np.bool_)
            values, is_missing = partial
            edges = np.flatnonzero(np.diff(is_wanted & is_missing, prepend=False, append=False))
            for first, stop in edges.reshape(-1, 2).tolist():
                self._decompress(first, stop, values)
                is_missing[first:stop] = False
            view = values.view()
            view.flags.writeable = False
            if not is_missing.any():
                self._whole = view
            return view

    def _decompress(self, first: int, stop: int, values: Ints) -> None:
        frames = self._frames[self._frame_starts[first] : self._frame_starts[stop]]
        target = values[first * self._block_length : stop * self._block_length]
        reader = zstandard.ZstdDecompressor().stream_reader(frames.data, read_across_frames=True)
        if reader.readinto(target.view(np.uint8).data) != target.nbytes:
            raise zstandard.ZstdError("the frames end too soon")
        if self._encoding.as_differences:
            for start in range(0, len(target), self._block_length):
                block = target[start : start + self._block_length]
                block.cumsum(out=block, dtype=block.dtype)

    def _renew_lock(self) -> None:
        self._lock = Lock()


class _Kept:
    """The columns that hold decompressed values. The oldest make room for new ones."""

    def __init__(self) -> None:
        self._sizes: dict[weakref.ref[CompressedColumn], int] = {}
        self._total = 0
        self._ended: list[weakref.ref[CompressedColumn]] = []

    def admit(self, column: CompressedColumn, size: int) -> None:
        with forks.lock:
            while self._ended:
                self._total -= self._sizes.pop(self._ended.pop(), 0)
            while self._sizes and self._total + size > MOST_BYTES_KEPT:
                oldest = next(iter(self._sizes))
                self._total -= self._sizes.pop(oldest)
                if (old := oldest()) is not None:
                    old.release()
            reference = weakref.ref(column, self._ended.append)
            self._total += size - self._sizes.pop(reference, 0)
            self._sizes[reference] = size


_kept = _Kept()
