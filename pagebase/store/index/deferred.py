"""Segments for old versions, which no file indexes. Each is built when a query first reads it.

The catalog knows how many rows each such version has, so their nodes can be numbered beforehand.
"""

from __future__ import annotations

import os
import pickle
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from threading import Lock
from typing import IO

import numpy as np

from pagebase import forks
from pagebase.arrays import Ints, cuts_by_weight, offsets_of
from pagebase.errors import StoreError
from pagebase.store.index.segment import Segment
from pagebase.threads import CORES

SEGMENT_BYTES = 1 << 20
"""Of XML. Small, so that reading the versions of one page indexes few others."""
_SMALLEST_ALONE = SEGMENT_BYTES // 4
PART_BYTES = 16 << 20
"""What one core works on at a time. The cache has room for two of these for each core."""
CACHE_BYTES = 2 * max(CORES, 3) * PART_BYTES
SPILL_BYTES = 256 << 20
"""Of disk, for history that a query has read once and may never read again."""

_Key = tuple[int, ...]


class SegmentCache:
    """The segments that were used last, by their versions. Snapshots of one generation share it."""

    def __init__(self) -> None:
        self._segments: OrderedDict[_Key, tuple[Segment, int]] = OrderedDict()
        self._size = 0
        self._renew_lock()
        forks.renew_in_children(self, SegmentCache._renew_lock)

    def get(self, key: _Key) -> Segment | None:
        with self._lock:
            if key not in self._segments:
                return None
            self._segments.move_to_end(key)
            return self._segments[key][0]

    def put(self, key: _Key, segment: Segment, size: int) -> list[tuple[_Key, Segment]]:
        """Returns those that had to make room."""
        evicted = []
        with self._lock:
            if key not in self._segments:
                self._segments[key] = segment, size
                self._size += size
            while self._size > CACHE_BYTES and len(self._segments) > 1:
                oldest, (dropped, freed) = self._segments.popitem(last=False)
                self._size -= freed
                evicted.append((oldest, dropped))
        return evicted

    def _renew_lock(self) -> None:
        self._lock = Lock()


class Builder:
    """Builds the deferred segments of one query. `check` raises if the query must stop.

    What the cache drops goes to a temporary file with no name. All history may be too much for the
    disk, and most queries pass over it once. So past SPILL_BYTES, unless it `keeps_all`, the file
    takes only segments that were needed twice.
    """

    def __init__(
        self,
        xml: Callable[[int], bytes],
        check: Callable[[], None],
        cache: SegmentCache,
        *,
        keeps_all: bool,
    ) -> None:
        self._xml = xml
        self._check = check
        self._cache = cache
        self._keeps_all = keeps_all
        self._builds: Counter[_Key] = Counter()
        self._file: IO[bytes] | None = None
        self._places: dict[_Key, tuple[int, int]] = {}
        self._end = 0
        self._lock = Lock()

    def pages(self, key: _Key) -> list[bytes]:
        return [self._xml(version) for version in key]

    def segment(self, key: _Key, size: int) -> Segment:
        if (segment := self._cache.get(key)) is None:
            self._check()
            if self._file and key in self._places:
                segment = pickle.loads(os.pread(self._file.fileno(), *self._places[key]))
            else:
                segment = _indexed(self.pages(key))
                self._builds[key] += 1
            for evicted in self._cache.put(key, segment, size):
                self._spill(*evicted)
        return segment

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _spill(self, key: _Key, segment: Segment) -> None:
        import tempfile

        has_room = self._keeps_all or self._end < SPILL_BYTES or self._builds[key] > 1
        if key in self._places or not has_room:
            return
        packed = pickle.dumps(segment, pickle.HIGHEST_PROTOCOL)
        with self._lock, suppress(OSError):  # On a full disk, it is built again.
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (see close)
            if os.pwrite(self._file.fileno(), packed, self._end) == len(packed):
                self._places[key] = len(packed), self._end
                self._end += len(packed)


class DeferredSegment:
    """Stands for a Segment. `row_counts` is aligned with `versions`, and 0 where not known."""

    path = None

    def __init__(self, builder: Builder, versions: Ints, row_counts: Ints, xml_size: int) -> None:
        self.xml_size = xml_size
        self._builder = builder
        self._key: _Key = tuple(versions.tolist())
        if not row_counts.all():
            row_counts = row_counts_in(builder.segment(self._key, xml_size))
        self.roots = offsets_of(row_counts)[:-1]
        self.row_count = int(row_counts.sum())
        self._lock = Lock()

    def __reduce__(self) -> tuple[Callable[..., Segment], tuple[object]]:
        """Whoever receives it builds it."""
        return _indexed, (self._builder.pages(self._key),)

    def built(self) -> Segment:
        with self._lock:
            segment = self._builder.segment(self._key, self.xml_size)
        if segment.row_count != self.row_count or (segment.column("roots") != self.roots).any():
            raise StoreError(
                f"the catalog is damaged: it miscounts the nodes of a version from {self._key[0]} "
                f"to {self._key[-1]}. Restore it from a backup"
            )
        return segment


def _indexed(pages: Sequence[bytes]) -> Segment:
    from pagebase.store.index.indexer import index_pages

    return index_pages(pages)


def row_counts_in(segment: Segment) -> Ints:
    """One for each slot."""
    return np.diff(segment.column("roots").astype(np.int64), append=segment.row_count)


def covering(
    needed: Ints,
    listed: Sequence[tuple[Segment, Ints]],
    describe: Callable[[Ints], tuple[Ints, Ints]],
    builder: Builder,
) -> Sequence[tuple[Segment | DeferredSegment, Ints]]:
    """The listed segments with their slots, and deferred ones for the versions that they lack.

    Versions must ascend through the list, so a segment is left out if a lacking version belongs
    amid its own. `describe` gives the XML sizes and row counts that the catalog has for them.
    """
    held = [slots[slots > 0] for _, slots in listed]
    lacking = np.setdiff1d(needed, np.concatenate([needed[:0], *held]), assume_unique=True)
    if not len(lacking):
        return listed
    is_kept = [lacking.searchsorted(own[0]) == lacking.searchsorted(own[-1]) for own in held]
    kept = [pair for pair, keeps in zip(listed, is_kept, strict=True) if keeps]
    left_out = [pair for pair, keeps in zip(listed, is_kept, strict=True) if not keeps]
    reused = [np.isin(slots, needed) for _, slots in left_out]
    deferred = np.sort(
        np.concatenate([lacking, *(s[own] for (_, s), own in zip(left_out, reused, strict=True))])
    )
    sizes, row_counts = describe(deferred)
    for (segment, slots), own in zip(left_out, reused, strict=True):
        row_counts[deferred.searchsorted(slots[own])] = row_counts_in(segment)[own]
    made = []
    for run in _runs(sizes, deferred.searchsorted([slots.max() for _, slots in kept])):
        stand_in = DeferredSegment(builder, deferred[run], row_counts[run], int(sizes[run].sum()))
        made.append((stand_in, deferred[run]))
    return sorted([*kept, *made], key=lambda pair: int(pair[1].max()))


def _runs(sizes: Ints, breaks: Ints) -> Iterator[slice]:
    alone = np.flatnonzero(sizes >= _SMALLEST_ALONE)
    by_size = cuts_by_weight(sizes, SEGMENT_BYTES)
    cuts = np.unique(np.concatenate([[0, len(sizes)], by_size, alone, alone + 1, breaks])).tolist()
    return map(slice, cuts, cuts[1:])
