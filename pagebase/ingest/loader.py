"""Loading: cut the inputs into batches, prepare them on all cores or a cluster, commit in order."""

from __future__ import annotations

import hashlib
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pagebase import times
from pagebase.errors import StoreError, UsageError
from pagebase.ingest.batch import Batch, Prepared, prepare, with_files
from pagebase.ingest.cleaning.decoding import any_codec
from pagebase.ingest.file_writer import UNREADABLE_PDF, FileReport, FileWriter
from pagebase.ingest.inputs import Capture, Failure, FileCapture, Guess, Revisit, Skipped, SplitEnd
from pagebase.ingest.sources import pruning
from pagebase.ingest.sources.reading import Sources
from pagebase.store.catalog.file_history import Labels, StoredFile
from pagebase.store.catalog.history import Outcome, Sighting, StoredVersion
from pagebase.store.catalog.segment_list import LARGEST_BYTES, SEGMENT_BYTES, SMALL_BYTES
from pagebase.store.store import Store
from pagebase.threads import CORES

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pagebase.cluster import Cluster

Progress: TypeAlias = Callable[[int, int | None], None]

# Even an empty page costs time and memory, so it fills a batch as if it had this size.
_LEAST_PAGE_BYTES = 1024
_BATCHES_PER_WORKER = 2
# The scheduler holds each batch until it is done, and one client commits no faster than this.
_MOST_BATCHES_ON_CLUSTER = 16
_REVISITS_PER_COMMIT = 200
# Slow downloads are committed as they come, so an interruption loses little.
BATCH_SECONDS = 2


class _Cut(NamedTuple):
    """Where a batch ends."""

    size: int
    least_page_size: int = _LEAST_PAGE_BYTES
    seconds: float = BATCH_SECONDS


# Splitting is for little memory: one process, and batches just large enough not to be merged.
_RECORDS = _Cut(SMALL_BYTES + (SMALL_BYTES >> 4), least_page_size=80, seconds=30)


@dataclass(frozen=True)
class AddReport:
    """What became of each input.

    `older` counts captures that went straight into history. `missing` names the stored pages of a
    folder whose files are gone. `removed` names the pages that answered 404 or 410, the records
    that a file no longer has, and with `prune` the missing pages. `skipped` counts, by reason,
    what was not meant to be loaded. `guessed_encodings` gives the encoding of each input that
    declares none and was not read as UTF-8. `shells` names some pages that look empty
    without their scripts. `files` counts assets and files.
    """

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    older: int = 0
    removed: tuple[str, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    failed: tuple[Failure, ...] = ()
    missing: tuple[str, ...] = ()
    guessed_encodings: dict[str, str] = field(default_factory=dict)
    files: FileReport = field(default_factory=FileReport)
    shells: tuple[str, ...] = ()


def check_options(collection: str, encoding: str | None, timeout: float) -> None:
    """Those that `add` and `crawl` share."""
    if not collection or not collection.isprintable() or collection != collection.strip():
        raise UsageError(
            f"{collection!r} cannot name a collection: use printable characters, "
            "with no space at either end"
        )
    if encoding is not None and any_codec(encoding) is None:
        raise UsageError(
            f"--encoding takes a label such as utf-8, windows-1252 or gbk, not {encoding!r}"
        )
    if not 0 < timeout < 1e6:
        raise UsageError("--timeout takes a number of seconds above 0")


class Loader:
    """One load."""

    def __init__(
        self,
        store: Store,
        collection: str,
        *,
        encoding: str | None,
        progress: Progress | None,
        cluster: Cluster | None = None,
        prune: bool = False,
    ) -> None:
        self._prune = prune
        self._keeps_files = False
        self._kept_as_files: set[str] = set()
        self._cluster = cluster
        self._store = store
        self._collection = collection
        self._encoding = encoding
        self._progress = progress
        self._outcomes: Counter[Outcome] = Counter()
        self._skipped: Counter[str] = Counter()
        self._removed: list[str] = []
        self._failed: list[Failure] = []
        self._revisits: list[Revisit] = []
        self._revisited_files: set[str] = set()
        self._splits: list[SplitEnd] = []
        self._shells: list[str] = []
        self._guesses: dict[str, str] = {}
        self._started = times.now()
        self.files = FileWriter(store, collection)

    def load(self, sources: Sources) -> AddReport:
        self._store.catalog.create()
        self._keeps_files = sources.keeper is not None
        sizes = sources.expected_sizes()
        # An archive's members wait in this process, where files wait on disk.
        largest = LARGEST_BYTES if sources.is_counted() else SEGMENT_BYTES
        cores = self._cluster.threads if self._cluster else CORES
        weight = sum(max(size, _LEAST_PAGE_BYTES) for size in sizes)
        workers, batch_bytes = _share_out(weight, largest, cores)
        workers, cut = (1, _RECORDS) if sources.splits else (workers, _Cut(batch_bytes))
        total = len(sizes) if sources.is_counted() else None
        batches = map(self._batch, _in_batches(self._captures(sources), cut))
        done = 0
        prepared = (
            _prepare_on(self._cluster, batches, self._store)
            if self._cluster
            else _prepare_all(batches, workers)
        )
        with self._store.loading(), closing(prepared):
            self._report(done, total)
            for batch, result in prepared:
                self._commit(batch, result)
                done += len(batch.captures)
                del batch, result  # Or they would stay in memory beside the next.
                self._report(done, total)
            self.files.flush()
            self._commit_revisits()
            missing = self._remove_what_is_gone(sources)
            self.files.flush()
        self._outcomes += self.files.page_outcomes
        return AddReport(
            added=self._outcomes["added"],
            changed=self._outcomes["changed"],
            unchanged=self._outcomes["unchanged"],
            older=self._outcomes["older"],
            removed=tuple(self._removed),
            skipped=dict(self._skipped),
            failed=tuple(self._failed),
            missing=tuple(missing),
            guessed_encodings=self._guesses,
            shells=tuple(self._shells),
            files=self.files.report(),
        )

    def _report(self, done: int, total: int | None) -> None:
        if self._progress:
            self._progress(done, total)

    def _batch(self, captures: list[Capture]) -> Batch:
        pages = [(capture.url, capture.fetched) for capture in captures]
        stored = self._store.versions_at(self._collection, pages)
        return Batch(self._store.folder, captures, stored, self._encoding)

    def _captures(self, sources: Sources) -> Iterator[Capture]:
        for found in sources:
            if isinstance(found, Skipped):
                self._skipped[found.reason] += 1
            elif isinstance(found, Failure):
                self._failed.append(found)
            elif isinstance(found, FileCapture):
                self.files.add(found)
                self._kept_as_files.update([found.label] if found.is_page else [])
            elif isinstance(found, Revisit):
                self._revisits.append(found)
            elif isinstance(found, SplitEnd):
                self._splits.append(found)
            elif isinstance(found, Guess):
                self._guesses[found.source] = found.encoding
            else:
                yield found

    def _remove_what_is_gone(self, sources: Sources) -> list[str]:
        """In one transaction, after all else is stored. Returns the pages whose files are gone."""
        name, at, accepts = self._collection, sources.at, sources.filter.accepts
        with self._store.catalog.reading() as connection:
            without_files = dict.fromkeys(
                url
                for folder in sources.folders
                for url in pruning.pages_without_files(connection, name, folder, at)
            )
            gone = [
                removal
                for split in self._splits
                for removal in pruning.surplus_records(connection, name, split, at)
                if accepts(removal.url)
            ]
        missing = list(filter(accepts, without_files))
        if self._prune:
            gone += (Sighting(url, None, at) for url in missing)
        if gone:
            outcomes = zip(gone, self._store.commit(name, gone, None), strict=True)
            self._removed += (it.url for it, outcome in outcomes if outcome == "removed")
        if self._prune:
            for file in self.files.where("path IS NOT NULL"):
                if accepts(file.url) and any(
                    pruning.is_without_file(file, it, at) for it in sources.folders
                ):
                    self.files.add(FileCapture(file.url, file.url, None, at, Labels()))
        return missing

    def _commit_revisits(self) -> None:
        """Last of all, when the captures that they refer to are stored."""
        for start in range(0, len(self._revisits), _REVISITS_PER_COMMIT):
            revisits = self._revisits[start : start + _REVISITS_PER_COMMIT]
            sightings = [found for found in map(self._resolve, revisits) if found]
            self._outcomes.update(self._store.commit(self._collection, sightings, None))

    def _resolve(self, revisit: Revisit) -> Sighting | None:
        if revisit.is_redirect and revisit.like_url in self._revisited_files:
            self.files.flush()
            self._revisited_files.clear()
        [like] = self._store.versions_at(self._collection, [(revisit.like_url, revisit.like_time)])
        is_page = like and like.digest and not revisit.is_redirect and self._is_meant(revisit, like)
        file = self.files.stored(revisit.like_url, revisit.like_time) if self._keeps_files else None
        if file and self._is_meant(revisit, file):
            known = file.labels._replace(path=revisit.file)
            if revisit.is_redirect:
                known = known._replace(location=file.url)
            else:
                self._revisited_files.add(revisit.url)
            self.files.add(
                FileCapture(revisit.url, revisit.url, file, revisit.fetched, known, True)
            )
        elif not (is_page or revisit.is_redirect):
            self._skipped["revisiting a capture that is not stored"] += 1
        if like and is_page:
            labels = (revisit.fetched, like.status, like.content_type, revisit.file)
            return Sighting(revisit.url, like.number, *labels)
        return None

    def _is_meant(self, revisit: Revisit, like: StoredVersion | StoredFile) -> bool:
        if revisit.sha1 is None:
            # A capture dated in the future is stored with the time of its load.
            return like.checked >= min(revisit.seen_since or 0, self._started)
        hasher = hashlib.sha1(usedforsecurity=False)
        if isinstance(like, StoredFile):
            for piece in self.files.pieces(like):
                hasher.update(piece)
        else:
            with self._store.snapshot() as snapshot:
                hasher.update(snapshot.original(like.number))
        return hasher.digest() == revisit.sha1

    def _commit(self, batch: Batch, prepared: Prepared) -> None:
        self._shells += prepared.shells
        sightings = [result for result in prepared.results if isinstance(result, Sighting)]
        outcomes = iter(self._store.commit(self._collection, sightings, prepared.segment))
        for capture, result in zip(batch.captures, prepared.results, strict=True):
            if isinstance(result, Failure):
                if capture.label in self._kept_as_files:
                    self.files.skipped[UNREADABLE_PDF] += 1
                else:
                    self._failed.append(result)
                continue
            outcome = next(outcomes)
            self._outcomes[outcome] += 1
            if result.guessed_encoding and outcome != "unchanged":
                self._guesses[capture.label] = result.guessed_encoding
            if outcome == "removed":
                self._removed.append(capture.url)
            elif outcome == "absent":
                self._failed.append(Failure(capture.label, f"the server answered {capture.status}"))


def _share_out(total: int, largest: int, cores: int) -> tuple[int, int]:
    """The number of workers and a batch's size, such that each worker gets as many batches."""
    if total <= SEGMENT_BYTES:
        return 1, SEGMENT_BYTES
    workers = min(cores, total // SMALL_BYTES)
    batches = math.ceil(total / largest / workers) * workers
    return workers, math.ceil(total / batches)


def _in_batches(captures: Iterable[Capture], cut: _Cut) -> Iterator[list[Capture]]:
    batch: list[Capture] = []
    size, started = 0, time.monotonic()
    for capture in captures:
        batch.append(capture)
        size += max(capture.size, cut.least_page_size)
        if size >= cut.size or time.monotonic() - started > cut.seconds:
            yield batch
            batch, size, started = [], 0, time.monotonic()
    if batch:
        yield batch


def _prepare_on(
    cluster: Cluster, batches: Iterable[Batch], store: Store
) -> Generator[tuple[Batch, Prepared], None, None]:
    from pagebase.cluster import Task

    with store.files.marker_file() as marker:
        yield from cluster.in_order(
            lambda batch: Task(_prepare_on_worker, with_files(batch), files=[marker]),
            batches,
            most=_MOST_BATCHES_ON_CLUSTER,
        )


def _prepare_on_worker(batch: Batch) -> Prepared:
    from pagebase.cluster import Cancellation

    return prepare(batch, Cancellation().is_set)


def _prepare_all(
    batches: Iterable[Batch], count: int
) -> Generator[tuple[Batch, Prepared], None, None]:
    """In input order, on `count` cores. One core needs no other process."""
    if count == 1:
        yield from ((batch, prepare(batch)) for batch in batches)
        return
    from pagebase.processes.parent import WorkerEndedError, WorkerPool

    def finished(batch: Batch, future: Future[Prepared]) -> tuple[Batch, Prepared]:
        try:
            return batch, future.result()
        except WorkerEndedError as error:
            raise StoreError(
                f"a loading process ended ({error.ending}), perhaps out of memory, on the pages "
                f"from {batch.captures[0].label} to {batch.captures[-1].label}. "
                "What was committed is safe; the same command again loads the rest"
            ) from None

    in_flight: deque[tuple[Batch, Future[Prepared]]] = deque()
    with closing(WorkerPool(count)) as workers:
        for batch in batches:
            in_flight.append((batch, workers.submit(prepare, batch)))
            while in_flight and (
                in_flight[0][1].done() or len(in_flight) > count * _BATCHES_PER_WORKER
            ):
                yield finished(*in_flight.popleft())
        while in_flight:
            yield finished(*in_flight.popleft())
