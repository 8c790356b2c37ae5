"""The batches of a result, which move to a temporary file as they outgrow memory."""

import os
import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO, TypeAlias, TypeVar

from pagebase import threads
from pagebase.errors import OutputError
from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column, Objects
from pagebase.rows.items import Item, Value
from pagebase.rows.tabular import VALUE, checked_names

_T = TypeVar("_T")

MEMORY_BYTES = 128 << 20
BATCH_SIZE = 4096
"""For Python objects: few enough to stay in the processor's cache from one column to the next."""
_CELLS_AT_ONCE = 1 << 20
_SAMPLE = 16
_BYTES_PER_OBJECT = 200


@dataclass(frozen=True)
class _Spilled:
    file: IO[bytes]
    offset: int
    size: int
    length: int

    def __len__(self) -> int:
        return self.length


class Spool:
    """Is filled once, and can then be read any number of times: as items, or as batches."""

    def __init__(
        self, parts: Iterable["Batch | list[Item] | Spool"], *, spills: bool = True
    ) -> None:
        """A part that is a spool stays where it is."""
        self._kept: list[Batch | _Spilled] = []
        self._spools: list[Spool] = []  # Their files close when they are collected.
        self._file: IO[bytes] | None = None
        self._length = self._size = 0
        self._spills = spills
        waiting: list[Item] = []
        for part in parts:
            self._length += len(part)
            if isinstance(part, list):
                waiting += part
                if (cut := len(waiting) - len(waiting) % BATCH_SIZE) > 0:
                    self._add(_batches(islice(waiting, cut)))
                    del waiting[:cut]
                continue
            self._add(_batches(waiting))
            waiting = []
            if isinstance(part, Spool):
                self._spools.append(part)
                self._kept += part._kept
            else:
                self._add([part])
        self._add(_batches(waiting))

    @staticmethod
    def of(items: Iterable[Item]) -> "Spool":
        if isinstance(items, Spool):
            return items
        return Spool(_batches(items), spills=not isinstance(items, list))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(map(Batch.items, self.batches()))

    @property
    def is_in_memory(self) -> bool:
        return all(isinstance(each, Batch) for each in self._kept)

    def batches(self) -> Iterator[Batch]:
        # As a generator it keeps the spool, and so its file, for a caller that keeps neither.
        yield from map(_loaded, self._kept)

    def slice(self, start: int, stop: int) -> "Spool":
        """Reads only the batches that hold those items."""
        parts: list[Batch] = []
        first = 0
        for kept in self._kept:
            if (after := first + len(kept)) > start and first < stop and start < stop:
                parts.append(_loaded(kept).slice(max(start - first, 0), min(stop, after) - first))
            first = after
        return Spool(parts, spills=self._spills)

    def map(self, work: Callable[[Batch], _T]) -> Iterator[_T]:
        """For each batch in turn, on all cores."""
        return threads.in_order(lambda kept: work(_loaded(kept)), self._kept, lambda: None)

    @cached_property
    def names(self) -> list[str]:
        """The columns of all rows, in order of first appearance. The last row may bring one."""
        names: dict[str, None] = {}
        for index, batch in enumerate(self.batches()):
            is_new = not batch.has_columns
            names.update(dict.fromkeys(batch.columns))
            checked_names(names)
            # Parsing its elements again would take longer.
            if is_new and batch is not self._kept[index] and dict not in _kinds_of(batch):
                self._kept[index] = self._spill(batch)
        return list(names) or ([VALUE] if self else [])

    def column(self, name: str) -> list[Column]:
        """In pieces, one for each batch."""
        return [batch.column(name) for batch in self.batches()]

    def values(self, name: str) -> list[Value]:
        """With None where a row has none."""
        return list(chain.from_iterable(each.column(name).values() for each in self.batches()))

    def columns_in_batches(self) -> Iterator[list[Column]]:
        """The columns under each of `names`, for a bounded number of cells at a time."""
        step = _CELLS_AT_ONCE // (len(self.names) or 1)
        for batch in self.batches():
            if (count := len(batch)) <= step:
                yield list(map(batch.column, self.names))
                continue
            for start in range(0, count, step):
                gaps = Objects([None] * min(step, count - start))
                own = {
                    name: each.slice(start, start + step) for name, each in batch.columns.items()
                }
                yield [own.get(name, gaps) for name in self.names]

    def _add(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            self._size += _estimated_bytes(batch) if self._spills else 0
            self._kept.append(batch if self._size <= MEMORY_BYTES else self._spill(batch))

    def _spill(self, batch: Batch) -> _Spilled:
        import tempfile

        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            offset = self._file.tell()
            with open(self._file.fileno(), "wb", closefd=False) as buffered:
                pickle.dump(batch, buffered, protocol=5)
            return _Spilled(self._file, offset, self._file.tell() - offset, len(batch))
        except OSError as error:
            raise OutputError(
                f"cannot keep a large result in {tempfile.gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with more room"
            ) from None


Items: TypeAlias = list[Item] | Spool


def batches_of(items: Iterable[Item]) -> Iterator[Batch]:
    """For one pass, which needs no spool."""
    return items.batches() if isinstance(items, Spool) else _batches(items)


def _batches(items: Iterable[Item]) -> Iterator[Batch]:
    remaining = iter(items)
    while some := list(islice(remaining, BATCH_SIZE)):
        yield Batch.of(some)


def _loaded(kept: Batch | _Spilled) -> Batch:
    if isinstance(kept, Batch):
        return kept
    batch: Batch = pickle.loads(os.pread(kept.file.fileno(), kept.size, kept.offset))
    return batch


def _kinds_of(batch: Batch) -> set[type]:
    return {dict} if batch.content is None else batch.content.kinds()


def _estimated_bytes(batch: Batch) -> int:
    if batch.content is None or batch.is_flat:
        return sum(map(_column_bytes, batch.columns.values()))
    return _column_bytes(batch.content)


def _column_bytes(column: Column) -> int:
    if typed := column.typed:
        return int(typed.entries.nbytes) + (0 if typed.codes is None else typed.codes.nbytes)
    sample = column.values()[:: len(column) // _SAMPLE + 1]
    return len(column) * (len(pickle.dumps(sample)) // len(sample) + _BYTES_PER_OBJECT)
