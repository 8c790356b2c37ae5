"""Segments for old versions, which no file indexes. Each is built when a query first reads it.

The catalog knows how many rows each such version has, so their nodes can be numbered beforehand.
"""

from __future__ import annotations

import os
import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import IO, NamedTuple

import numpy as np

from pagebase import forks
from pagebase.arrays import Ints, cuts_by_weight, offsets_of
from pagebase.errors import StoreError
from pagebase.store.index.segment import Segment
from pagebase.threads import CORES

SEGMENT_BYTES = 1 << 20
"""Of XML. Small, so that reading the versions of one page indexes few others."""
PART_BYTES = 16 << 20
"""What one core works on at a time. The cache has room for two of these for each core."""
CACHE_BYTES = 2 * max(CORES, 3) * PART_BYTES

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

    def put(self, key: _Key, segment: Segment, size: int) -> None:
        with self._lock:
            if key not in self._segments:
                self._segments[key] = segment, size
                self._size += size
            while self._size > CACHE_BYTES and len(self._segments) > 1:
                self._size -= self._segments.popitem(last=False)[1][1]

    def _renew_lock(self) -> None:
        self._lock = Lock()


class Spill:
    """A temporary file with no name, for segments that a query reads again after the cache."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._places: dict[_Key, tuple[int, int]] = {}
        self._end = 0
        self._lock = Lock()

    def get(self, key: _Key) -> Segment | None:
        if self._file is None or key not in self._places:
            return None
        segment: Segment = pickle.loads(os.pread(self._file.fileno(), *self._places[key]))
        return segment

    def put(self, key: _Key, segment: Segment) -> None:
        import tempfile

        packed = pickle.dumps(segment, pickle.HIGHEST_PROTOCOL)
        with self._lock, suppress(OSError):  # Without room, it is built again.
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (see close)
            if os.pwrite(self._file.fileno(), packed, self._end) == len(packed):
                self._places[key] = len(packed), self._end
                self._end += len(packed)

    def close(self) -> None:
        if self._file:
            self._file.close()


class Source(NamedTuple):
    """Where deferred segments come from and go to. `check` raises if the query must stop."""

    xml: Callable[[int], bytes]
    check: Callable[[], None]
    cache: SegmentCache
    spill: Spill
    builds_before_spill: int


class DeferredSegment:
    """Stands for a Segment. `row_counts` is aligned with `versions`, and 0 where not known."""

    path = None

    def __init__(self, source: Source, versions: Ints, row_counts: Ints, xml_size: int) -> None:
        self.xml_size = xml_size
        self._source = source
        self._key: _Key = tuple(versions.tolist())
        self._offsets = offsets_of(row_counts) if row_counts.all() else None
        self._builds = 0
        self._lock = Lock()

    def __reduce__(self) -> tuple[Callable[..., Segment], tuple[object]]:
        """Whoever receives it builds it."""
        return _indexed, (self._pages(),)

    @cached_property
    def roots(self) -> Ints:
        return self.built().column("roots") if self._offsets is None else self._offsets[:-1]

    @cached_property
    def row_count(self) -> int:
        if self._offsets is None:
            self._offsets = offsets_of(row_counts_in(self.built()))
        return int(self._offsets[-1])

    def built(self) -> Segment:
        source = self._source
        with self._lock:
            if (segment := source.cache.get(self._key)) is None:
                source.check()
                segment = source.spill.get(self._key) or self._build()
                source.cache.put(self._key, segment, self.xml_size)
            return segment

    def _pages(self) -> list[bytes]:
        return [self._source.xml(version) for version in self._key]

    def _build(self) -> Segment:
        segment = _indexed(self._pages())
        if (
            self._offsets is not None
            and (self._offsets[1:] != row_counts_in(segment).cumsum()).any()
        ):
            raise StoreError(
                f"the catalog is damaged: it miscounts the nodes of a version from {self._key[0]} "
                f"to {self._key[-1]}. Restore it from a backup"
            )
        self._builds += 1
        if self._builds > self._source.builds_before_spill:
            self._source.spill.put(self._key, segment)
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
    source: Callable[[int], Source],
) -> Sequence[tuple[Segment | DeferredSegment, Ints]]:
    """The listed segments with their slots, and deferred ones for the versions that they lack.

    Versions must ascend through the list, so a segment is left out if a lacking version belongs
    amid its own. `describe` gives the XML sizes and row counts that the catalog has of some
    versions, and `source` takes their total size.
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
    shared = source(int(sizes.sum()))
    made = [
        (
            DeferredSegment(shared, deferred[run], row_counts[run], int(sizes[run].sum())),
            deferred[run],
        )
        for run in _runs(sizes, deferred.searchsorted([slots.max() for _, slots in kept]))
    ]
    return sorted([*kept, *made], key=lambda pair: int(pair[1].max()))


def _runs(sizes: Ints, breaks: Ints) -> Iterator[slice]:
    cuts = np.unique([0, *cuts_by_weight(sizes, SEGMENT_BYTES), *breaks, len(sizes)]).tolist()
    return map(slice, cuts, cuts[1:])
