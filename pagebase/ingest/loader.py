"""Loading: cut the inputs into batches, prepare them on all cores, commit them in order."""

from __future__ import annotations

import math
import os
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias

from pagebase.errors import UsageError
from pagebase.ingest.batch import Batch, Prepared, prepare
from pagebase.ingest.cleaning.decoding import any_codec
from pagebase.ingest.inputs import Capture, Failure, Skipped
from pagebase.ingest.sources import Sources
from pagebase.store import times
from pagebase.store.history import Outcome, Sighting
from pagebase.store.segment_list import SEGMENT_BYTES, SMALL_BYTES
from pagebase.store.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Future

Progress: TypeAlias = Callable[[int, int], None]

# Even an empty page costs time and memory, so it fills a batch as if it had this size.
_LEAST_PAGE_BYTES = 1024
_BATCHES_PER_WORKER = 2


@dataclass(frozen=True)
class AddReport:
    """What became of each input.

    `older` counts captures that went straight into history. `removed` names the stored pages
    that answered 404 or 410. `skipped` counts, by reason, what was not meant to be loaded.
    """

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    older: int = 0
    removed: tuple[str, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    failed: tuple[Failure, ...] = ()


class Loader:
    """One load. `at`, if given, overrides each capture's own time."""

    def __init__(
        self,
        store: Store,
        collection: str,
        *,
        encoding: str | None,
        at: datetime | None,
        progress: Progress | None,
    ) -> None:
        if not collection or not collection.isprintable() or collection != collection.strip():
            raise UsageError(
                f"{collection!r} cannot name a collection: use printable characters, "
                "with no space at either end"
            )
        if encoding is not None and any_codec(encoding) is None:
            raise UsageError(
                f"--encoding takes a label such as utf-8, windows-1252 or gbk, not {encoding!r}"
            )
        self._store = store
        self._collection = collection
        self._encoding = encoding
        self._fetched = None if at is None else times.to_microseconds(at)
        self._progress = progress
        self._outcomes: Counter[Outcome] = Counter()
        self._skipped: Counter[str] = Counter()
        self._removed: list[str] = []
        self._failed: list[Failure] = []

    def load(self, sources: Sources) -> AddReport:
        self._store.catalog.create()
        total, done = sources.page_count, 0
        with self._store.loading(), closing(_prepare_all(self._batches(sources))) as prepared:
            self._report(done, total)
            for batch, result in prepared:
                self._commit(batch, result)
                done += len(batch.captures)
                self._report(done, total)
        return AddReport(
            added=self._outcomes["added"],
            changed=self._outcomes["changed"],
            unchanged=self._outcomes["unchanged"],
            older=self._outcomes["older"],
            removed=tuple(self._removed),
            skipped=dict(self._skipped),
            failed=tuple(self._failed),
        )

    def _report(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    def _batches(self, sources: Sources) -> Iterator[Batch]:
        for captures in _in_batches(self._captures(sources), _batch_bytes(sources.known_bytes)):
            pages = [(capture.url, capture.fetched) for capture in captures]
            standing = self._store.standing(self._collection, pages)
            yield Batch(self._store.folder, captures, standing, self._encoding)

    def _captures(self, sources: Sources) -> Iterator[Capture]:
        for found in sources:
            if isinstance(found, Skipped):
                self._skipped[found.reason] += 1
            elif isinstance(found, Failure):
                self._failed.append(found)
            else:
                yield found if self._fetched is None else found._replace(fetched=self._fetched)

    def _commit(self, batch: Batch, prepared: Prepared) -> None:
        sightings = [result for result in prepared.results if isinstance(result, Sighting)]
        outcomes = iter(self._store.commit(self._collection, sightings, prepared.segment))
        for capture, result in zip(batch.captures, prepared.results, strict=True):
            if isinstance(result, Failure):
                self._failed.append(result)
                continue
            outcome = next(outcomes)
            self._outcomes[outcome] += 1
            if outcome == "removed":
                self._removed.append(capture.url)
            elif outcome == "absent":
                self._failed.append(Failure(capture.label, f"the server answered {capture.status}"))


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _batch_bytes(total: int) -> int:
    """At most a segment's size, and such that every core gets the same number of batches."""
    if total <= SEGMENT_BYTES:
        return SEGMENT_BYTES
    cores = core_count()
    count = math.ceil(total / SEGMENT_BYTES / cores) * cores
    return max(math.ceil(total / count), SMALL_BYTES)


def _in_batches(captures: Iterable[Capture], batch_bytes: int) -> Iterator[list[Capture]]:
    batch: list[Capture] = []
    size = 0
    for capture in captures:
        batch.append(capture)
        size += max(capture.size, _LEAST_PAGE_BYTES)
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare_all(batches: Iterator[Batch]) -> Generator[tuple[Batch, Prepared], None, None]:
    """In input order. A single batch, or a single core, starts no process."""
    first = list(islice(batches, core_count()))
    if len(first) < 2:
        yield from ((batch, prepare(batch)) for batch in chain(first, batches))
        return
    from pagebase.ingest.workers import Workers

    in_flight: deque[tuple[Batch, Future[Prepared]]] = deque()
    with closing(Workers(len(first))) as workers:
        for batch in chain(first, batches):
            in_flight.append((batch, workers.submit(batch)))
            if len(in_flight) > len(first) * _BATCHES_PER_WORKER:
                oldest, future = in_flight.popleft()
                yield oldest, future.result()
        for oldest, future in in_flight:
            yield oldest, future.result()
