"""The index of derived trees. Each segment has a twin for each derivation, with the same slots.

A twin is built when a query first reads it, and is saved beside its segment's file if it has one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import xxhash

from pagebase.arrays import Ints
from pagebase.errors import DamagedSegmentError, QueryError
from pagebase.store.index.deferred import SegmentCache
from pagebase.store.index.segment import Segment
from pagebase.store.index.segment_files import save_twin, twin_path

_UNUSED_SLOT = b"<unused/>"
_ROWS_PER_BYTE = 8
_ROWS_PER_PAGE = 100_000
_MOST_ROWS = 2**31


class DerivedSegment:
    """Stands for a Segment. `row_count` is the room for its rows, so that it is known at once.

    `method` tells derivations apart. `trees` gives the XML of each of some versions.
    """

    path = None

    def __init__(
        self,
        original: Path | None,
        slots: Ints,
        xml_size: int,
        method: str,
        trees: Callable[[Sequence[int]], list[bytes]],
        cache: SegmentCache,
    ) -> None:
        self.row_count = min(_MOST_ROWS, _ROWS_PER_BYTE * xml_size + _ROWS_PER_PAGE * len(slots))
        self._key = xxhash.xxh3_64_intdigest(method.encode() + slots.tobytes())
        self._original = original
        self._slots = slots
        self._trees = trees
        self._cache = cache
        self._lock = Lock()
        self._segment: Segment | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.built().__reduce__()

    def built(self) -> Segment:
        with self._lock:
            if self._segment is None:
                segment = self._cache.get((self._key,))
                if segment is None or not segment.is_as_opened():
                    segment = self._from_file() or self._indexed()
                if segment.row_count > self.row_count:
                    raise QueryError("the data that these pages hold is too large to index")
                self._segment = segment
            return self._segment

    def _from_file(self) -> Segment | None:
        if self._original:
            with suppress(DamagedSegmentError):
                segment = Segment.open(twin_path(self._original, self._key))
                segment.verify()
                self._cache.put((self._key,), segment, 0)
                return segment
        return None

    def _indexed(self) -> Segment:
        from pagebase.store.index.indexer import index_pages

        trees = iter(self._trees(self._slots[self._slots > 0].tolist()))
        pages = [next(trees) if version else _UNUSED_SLOT for version in self._slots.tolist()]
        segment = index_pages(pages)
        if self._original:
            save_twin(self._original, self._key, segment)
            if saved := self._from_file():
                return saved
        self._cache.put((self._key,), segment, sum(map(len, pages)))
        return segment
