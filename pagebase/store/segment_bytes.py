"""How a segment file's bytes get into memory.

Touching a mapped file that was cut short kills the process, so columns are copied as they are
first used. Copies take time and memory, so the files past a budget are used through their mapping.
"""

import os
import weakref
from pathlib import Path

import numpy as np
import pyarrow as pa

from pagebase.store.arrays import Ints

_READ_WHOLE_BYTES = 1 << 20
_BUDGET_BYTES = 512 << 20
_MOST_OPEN_FILES = 64

_open_sizes: dict[int, int] = {}


class SegmentBytes:
    def __init__(self, path: Path) -> None:
        self._descriptor: int | None = None
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            if size <= _READ_WHOLE_BYTES:
                self.buffer = pa.py_buffer(file.read())
                return
            with pa.memory_map(os.fsencode(path)) as mapping:
                self.buffer = mapping.read_buffer()
            sizes = list(_open_sizes.values())
            if len(sizes) < _MOST_OPEN_FILES and sum(sizes) + size <= _BUDGET_BYTES:
                self._descriptor = os.dup(file.fileno())
                _open_sizes[self._descriptor] = size
                weakref.finalize(self, _close, self._descriptor)

    def read(self, view: Ints) -> Ints | None:
        """A column, given as a view of `buffer`. None if the file no longer holds it."""
        if self._descriptor is None or not len(view):
            return view
        column = np.empty_like(view)
        try:
            count = os.preadv(
                self._descriptor, [column.data], view.ctypes.data - self.buffer.address
            )
        except OSError:
            return None
        column.flags.writeable = False
        return column if count == column.nbytes else None


def _close(descriptor: int) -> None:
    del _open_sizes[descriptor]
    os.close(descriptor)
