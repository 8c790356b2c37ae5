"""Data that is computed from one version alone: once, on first use, and on all cores.

The catalog keeps it. A database that is read-only, full or busy gives the same values, only not
faster the next time.
"""

import json
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from itertools import islice
from threading import Lock
from typing import NamedTuple

import zstandard

from pagebase.errors import StoreError
from pagebase.processes.parent import WorkerEndedError, WorkerPool
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.file import Catalog
from pagebase.threads import CORES

_BATCH_BYTES = 1 << 20
_BATCH_PAGES = 32
_LEAST_PAGE_BYTES = _BATCH_BYTES // _BATCH_PAGES // 2
_SECONDS_BETWEEN_COMMITS = 2
_SECONDS_BETWEEN_CHECKS = 0.05
_TRIES_FOR_LOCK = 10

_Input = tuple[str, bytes, bytes | None]


class Derivation(NamedTuple):
    """`compute` takes a version's URL, its XML and its value of `beside`, an SQL expression. It
    runs in a worker too, and gives a zstd frame. Values of another `method` are computed again.
    """

    name: str
    method: str
    compute: Callable[[str, bytes, bytes | None], bytes]
    bytes_worth_workers: int
    """About what one core reads while workers start."""
    beside: str = "NULL"


class _Page(NamedTuple):
    version: int
    url: str
    size: int


class Deriver:
    """For one snapshot, whose threads may share it. With no catalog, nothing is kept."""

    def __init__(
        self, select: Select, xml: Callable[[int], bytes], catalog: Catalog | None
    ) -> None:
        self._select = select
        self._xml = xml
        self._catalog = catalog
        self._lock = Lock()
        self._workers: WorkerPool | None = None
        self._bytes_read = 0

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def frames(
        self, derivation: Derivation, versions: Sequence[int], check: Callable[[], None]
    ) -> dict[int, bytes]:
        """By version. New ones are kept as they come, so that a call cut short is not in vain."""
        kept = self._select(
            "SELECT version, derived.value FROM json_each(:numbers) AS asked"
            " CROSS JOIN derived ON version = asked.value AND name = :name WHERE method = :method",
            numbers=json.dumps(versions),
            name=derivation.name,
            method=derivation.method,
        )
        frames = {version: frame for version, frame in kept if _is_intact(frame)}
        batches = list(_batches(self._pages([each for each in versions if each not in frames])))
        fresh: dict[int, bytes] = {}
        committed = time.monotonic()
        try:
            with closing(self._computed(derivation, batches, check)) as answers:
                for batch, answer in zip(batches, answers, strict=True):
                    made = dict(zip((page.version for page in batch), answer, strict=True))
                    frames |= made
                    fresh |= made
                    if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                        self._keep(derivation, fresh)
                        fresh, committed = {}, time.monotonic()
        finally:
            self._keep(derivation, fresh)
        return frames

    def _pages(self, versions: list[int]) -> list[_Page]:
        rows = self._select(
            "SELECT number, url, xml_size FROM json_each(:numbers)"
            " JOIN versions ON number = value JOIN pages ON page = pages.id ORDER BY number",
            numbers=json.dumps(versions),
        )
        return list(map(_Page._make, rows))

    def _inputs(self, derivation: Derivation, batch: list[_Page]) -> list[_Input]:
        statement = f"SELECT {derivation.beside} FROM versions WHERE number = :version"
        return [
            (url, self._xml(version), self._select(statement, version=version)[0][0])
            for version, url, _ in batch
        ]

    def _computed(
        self, derivation: Derivation, batches: list[list[_Page]], check: Callable[[], None]
    ) -> Generator[list[bytes], None, None]:
        """Each batch's frames, in order."""
        inputs = (self._inputs(derivation, batch) for batch in batches)
        if (workers := self._workers_for(derivation, batches)) is None:
            for pages in inputs:
                check()
                yield _compute(derivation, pages)
            return
        running: deque[Future[list[bytes]]] = deque()
        for batch in batches:
            for pages in islice(inputs, 4 * CORES - len(running)):
                running.append(workers.submit(_compute, derivation, pages))
            yield _result(running.popleft(), derivation, batch, check)

    def _workers_for(self, derivation: Derivation, batches: list[list[_Page]]) -> WorkerPool | None:
        with self._lock:
            pages = (page for batch in batches for page in batch)
            self._bytes_read += sum(max(page.size, _LEAST_PAGE_BYTES) for page in pages)
            is_worth_it = self._bytes_read >= derivation.bytes_worth_workers
            if is_worth_it and batches and self._catalog and not self._workers:
                self._workers = WorkerPool(min(CORES, self._bytes_read // _BATCH_BYTES + 1))
            return self._workers

    def _keep(self, derivation: Derivation, frames: dict[int, bytes]) -> None:
        """Leaves out any version that has been erased meanwhile. A reader never waits for long."""
        if not (frames and self._catalog):
            return
        rows = [(derivation.name, derivation.method, it, number) for number, it in frames.items()]
        with self._lock, suppress(StoreError):
            for _ in range(_TRIES_FOR_LOCK):
                if not self._catalog.is_being_written():
                    with self._catalog.writing() as connection:
                        connection.executemany(
                            "INSERT OR REPLACE INTO derived"
                            " SELECT number, ?, ?, ? FROM versions WHERE number = ?",
                            rows,
                        )
                    return
                time.sleep(_SECONDS_BETWEEN_CHECKS)


def _is_intact(frame: bytes) -> bool:
    with suppress(zstandard.ZstdError, TypeError):
        return bool(zstandard.decompress(frame))
    return False


def _batches(pages: Sequence[_Page]) -> Iterator[list[_Page]]:
    batch: list[_Page] = []
    for page in pages:
        batch.append(page)
        if len(batch) == _BATCH_PAGES or sum(each.size for each in batch) >= _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _compute(derivation: Derivation, pages: list[_Input]) -> list[bytes]:
    return [derivation.compute(*page) for page in pages]


def _result(
    future: Future[list[bytes]],
    derivation: Derivation,
    batch: list[_Page],
    check: Callable[[], None],
) -> list[bytes]:
    check()
    while wait([future], _SECONDS_BETWEEN_CHECKS).not_done:
        check()
    try:
        return future.result()
    except WorkerEndedError as error:
        raise StoreError(
            f"{error}, while reading the {derivation.name} of the pages from {batch[0].url} to "
            f"{batch[-1].url}. Earlier pages are kept; the same command again goes on from there"
        ) from None
