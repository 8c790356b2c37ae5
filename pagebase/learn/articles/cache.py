"""Gets each version's extract: from the catalog, or else by reading the page, on all cores."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from importlib.metadata import version as installed_version
from itertools import islice
from typing import NamedTuple

import zstandard

from pagebase.deadline import Deadline
from pagebase.errors import StoreError
from pagebase.extras import needs_extra
from pagebase.processes.parent import WorkerEndedError, WorkerPool
from pagebase.store.catalog import articles
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store
from pagebase.threads import CORES

_REVISION = 1
"""Raise it whenever a page would give another extract, so that kept ones are made again."""
_BATCH_BYTES = 1 << 20
_BATCH_PAGES = 32
_SECONDS_BETWEEN_COMMITS = 2
_SECONDS_BETWEEN_CHECKS = 0.05


class StoredPage(NamedTuple):
    version: int
    collection: str
    url: str
    size: int


def packed_extracts(
    store: Store, snapshot: Snapshot, pages: Sequence[StoredPage], deadline: Deadline
) -> dict[int, bytes]:
    """By version. New ones are kept as they come, so that an interrupted call is not in vain."""
    method = _method()
    kept = articles.kept_extracts(snapshot.select, [page.version for page in pages], method)
    extracts = {version: packed for version, packed in kept.items() if _is_intact(packed)}
    batches = list(_batches([page for page in pages if page.version not in extracts]))
    fresh: dict[int, bytes] = {}
    committed = time.monotonic()
    try:
        with closing(_read(snapshot, batches, deadline)) as answers:
            for batch, packed in zip(batches, answers, strict=True):
                made = dict(zip((page.version for page in batch), packed, strict=True))
                extracts |= made
                fresh |= made
                if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                    _keep(store, fresh, method)
                    fresh, committed = {}, time.monotonic()
    finally:
        _keep(store, fresh, method)
    return extracts


def _method() -> str:
    with needs_extra("articles", "extracting articles"):
        return f"{_REVISION} with trafilatura {installed_version('trafilatura')}"


def _is_intact(packed: bytes) -> bool:
    with suppress(zstandard.ZstdError):
        return bool(zstandard.decompress(packed))
    return False


def _keep(store: Store, extracts: Mapping[int, bytes], method: str) -> None:
    # A database that is read-only or full gives the same rows, only not faster the next time.
    if extracts:
        with suppress(StoreError):
            articles.keep_extracts(store.catalog, extracts, method)


def _batches(pages: Sequence[StoredPage]) -> Iterator[list[StoredPage]]:
    batch: list[StoredPage] = []
    for page in pages:
        batch.append(page)
        if len(batch) == _BATCH_PAGES or sum(each.size for each in batch) >= _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _read(
    snapshot: Snapshot, batches: list[list[StoredPage]], deadline: Deadline
) -> Generator[list[bytes], None, None]:
    """Each batch's packed extracts, in order."""
    inputs = ([(page.url, snapshot.xml(page.version)) for page in batch] for batch in batches)
    if sum(page.size for batch in batches for page in batch) < _BATCH_BYTES and len(batches) < 3:
        for pages in inputs:
            deadline.check()
            yield _read_batch(pages)
        return
    count = min(CORES, len(batches))
    with closing(WorkerPool(count)) as workers:
        running: deque[Future[list[bytes]]] = deque()
        for batch in batches:
            for pages in islice(inputs, 4 * count - len(running)):
                running.append(workers.submit(_read_batch, pages))
            yield _result(running.popleft(), batch, deadline)


def _read_batch(pages: list[tuple[str, bytes]]) -> list[bytes]:
    with needs_extra("articles", "extracting articles"):
        from pagebase.learn.articles.extraction import extract_page

    return [extract_page(url, xml).pack() for url, xml in pages]


def _result(
    future: Future[list[bytes]], batch: list[StoredPage], deadline: Deadline
) -> list[bytes]:
    deadline.check()
    while wait([future], _SECONDS_BETWEEN_CHECKS).not_done:
        deadline.check()
    try:
        return future.result()
    except WorkerEndedError as error:
        raise StoreError(
            f"{error}, while extracting the articles from {batch[0].url} to {batch[-1].url}. "
            "Earlier pages are kept; the same command again goes on from there"
        ) from None
