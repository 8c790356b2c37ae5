"""A list that moves to a temporary file as it outgrows memory."""

import os
import pickle
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Generic, TypeVar

from pagebase.errors import OutputError

_T = TypeVar("_T")

MEMORY_BYTES = 128 << 20
_SAMPLE = 16
_BYTES_PER_OBJECT = 200


class Spool(Generic[_T]):
    """Is filled once, in batches, and can then be read any number of times."""

    def __init__(self, batches: Iterable[list[_T]], *, spills: bool = True) -> None:
        self._held: list[list[_T]] = []
        self._file: IO[bytes] | None = None
        self._spans: list[tuple[int, int]] = []
        self._length = size = 0
        for batch in filter(None, batches):
            self._length += len(batch)
            size += _estimated_bytes(batch) if spills else 0
            if size <= MEMORY_BYTES:
                self._held.append(batch)
            else:
                self._spill(batch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[_T]:
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[_T]]:
        yield from self._held
        for offset, length in self._spans:
            assert self._file
            yield pickle.loads(os.pread(self._file.fileno(), length, offset))

    def _spill(self, batch: list[_T]) -> None:
        import tempfile

        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            offset = self._file.tell()
            with open(self._file.fileno(), "wb", closefd=False) as buffered:
                pickle.dump(batch, buffered)
            self._spans.append((offset, self._file.tell() - offset))
        except OSError as error:
            raise OutputError(
                f"cannot keep a large result in {tempfile.gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with more room"
            ) from None


def _estimated_bytes(batch: list[_T]) -> int:
    sample = batch[:: len(batch) // _SAMPLE + 1]
    return len(batch) * (len(pickle.dumps(sample)) // len(sample) + _BYTES_PER_OBJECT)
