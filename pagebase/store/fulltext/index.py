"""Keeps parts for the versions that searches need, and lets go of the rest.

New versions get a new part, which takes in the smaller ones, so that parts stay few. A part may
hold versions that a snapshot cannot see; ranking.py leaves those out.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebase import forks, threads
from pagebase.arrays import cuts_by_weight
from pagebase.errors import StoreError
from pagebase.store import disk
from pagebase.store.catalog.file import Catalog
from pagebase.store.catalog.schema import HAS_XML
from pagebase.store.fulltext.folder import PartFolder, PartOnDisk
from pagebase.store.fulltext.part import PageText, Part, build_part
from pagebase.store.fulltext.ranking import Corpus
from pagebase.store.snapshot import Snapshot, Versions

PART_BYTES = 128 << 20
"""Of XML. It bounds the work that a kill loses, and that one update may take."""
_READ_BYTES = 8 << 20
_SECONDS_BETWEEN_TRIES = 0.05
_FACTS = np.dtype([("version", np.int64), ("digest", np.int64), ("size", np.int64)])


@dataclass(frozen=True)
class Indexing:
    """What building needs from its caller. `check` raises if the search must stop."""

    read: Callable[[Snapshot], list[PageText]]
    """The text of each current page of a snapshot, in order."""
    check: Callable[[], None]
    progress: Callable[[int, int | None], None]


class _Covered(NamedTuple):
    corpus: Corpus
    on_disk: list[PartOnDisk]


class FullTextIndex:
    """Threads may share one. What cannot be written is kept in memory."""

    def __init__(
        self,
        database: Path,
        catalog: Catalog,
        snapshot: Callable[[], AbstractContextManager[Snapshot]],
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._latest_snapshot = snapshot
        self._folder = PartFolder(database)
        self._on_disk: dict[str, PartOnDisk] = {}
        self._in_memory: list[Part] = []
        self._latest: tuple[Versions, _Covered] | None = None
        self._renew_lock()
        forks.renew_in_children(self, FullTextIndex._renew_lock)

    def corpus(self, snapshot: Snapshot, indexing: Indexing) -> Corpus:
        """The snapshot's current pages, however it is narrowed. Indexes those that need it."""
        snapshot = snapshot.whole()
        versions, latest = snapshot.current(), self._latest
        # Snapshots of one state of the catalog share this array.
        if latest and latest[0] is versions and all(it.is_as_opened() for it in latest[1].on_disk):
            return latest[1].corpus
        while not self._lock.acquire(timeout=_SECONDS_BETWEEN_TRIES):
            indexing.check()
        try:
            corpus = self._cover(snapshot, indexing)
            self._latest = versions, _Covered(corpus, list(self._on_disk.values()))
            return corpus
        finally:
            self._lock.release()

    def erase_outdated(self) -> None:
        """Deletes each part that holds anything but current pages."""
        # With no folder yet, a builder has still to look at the catalog.
        if not self._folder.path.is_dir():
            return
        with self._lock, disk.store_errors(self._database), self._folder.locked():
            self._latest, self._in_memory = None, []
            self._reopen()
            self._delete_damaged()
            with self._latest_snapshot() as snapshot:
                current = _facts(snapshot, snapshot.current())
            for name, (part, _) in self._on_disk.items():
                if (_places(part, current) < 0).any():
                    self._folder.delete(name)
            self._reopen()

    def erase_damaged(self) -> list[str]:
        """Their names. The next search indexes their pages again."""
        with self._lock, suppress(OSError):  # If it is read-only, searches do without them.
            if self._folder.names():
                with self._folder.locked():
                    self._reopen()
                    return self._delete_damaged()
        return []

    def _cover(self, snapshot: Snapshot, indexing: Indexing) -> Corpus:
        wanted = _facts(snapshot, snapshot.current())
        self._reopen()
        total = len(missing := self._missing(wanted))
        done = 0

        def read(facts: NDArray[Any]) -> Iterator[PageText]:
            nonlocal done
            runs = np.split(facts["version"], cuts_by_weight(facts["size"], _READ_BYTES))
            for pages in threads.in_order(indexing.read, [*map(snapshot.only, runs)], lambda: None):
                indexing.check()
                yield from pages
                done += len(pages)
                indexing.progress(min(done, total), total)

        if total:
            indexing.progress(0, total)
        while len(missing):
            if not self._extend_on_disk(wanted, read, indexing.check):
                self._extend_in_memory(wanted, read)
            missing = self._missing(wanted)
        return Corpus(wanted["version"], [(it, _places(it, wanted)) for it in self._parts()])

    def _extend_on_disk(
        self,
        wanted: NDArray[Any],
        read: Callable[[NDArray[Any]], Iterator[PageText]],
        check: Callable[[], None],
    ) -> bool:
        """Adds one part, unless another process just did. False if nothing came of it."""
        before = self._missing(wanted)
        # tantivy reports a full disk as a ValueError.
        with suppress(OSError, ValueError), ExitStack() as held:
            try:
                self._catalog.require_writable()
            except StoreError:
                return False
            held.enter_context(self._folder.locked(check))
            self._reopen()
            self._delete_damaged()
            if len(missing := self._missing(wanted)) < len(before):
                return True
            with self._latest_snapshot() as latest:
                # What `compact` has erased since the search began must not come back to the disk.
                new = _first_part(_facts(latest, missing["version"]))
                current = _facts(latest, latest.current())
                useful = np.union1d(current, _facts(latest, wanted["version"]))
            if not len(new):
                return False
            parts = {name: each.part for name, each in self._on_disk.items()}
            merged = _to_merge(parts.values(), new, useful)
            self._folder.write(*_contents(merged, useful, new, read(new)))
            for name, part in parts.items():
                if part in merged:
                    self._folder.delete(name)
            self._reopen()
        return len(self._missing(wanted)) < len(before)

    def _extend_in_memory(
        self, wanted: NDArray[Any], read: Callable[[NDArray[Any]], Iterator[PageText]]
    ) -> None:
        new = _first_part(self._missing(wanted))
        merged = _to_merge(self._in_memory, new, wanted)
        part = build_part(*_contents(merged, wanted, new, read(new)), None)
        self._in_memory = [*(each for each in self._in_memory if each not in merged), part]

    def _parts(self) -> list[Part]:
        return [*(each.part for each in self._on_disk.values()), *self._in_memory]

    def _missing(self, wanted: NDArray[Any]) -> NDArray[Any]:
        is_missing = np.ones(len(wanted) + 1, np.bool_)
        for part in self._parts():
            is_missing[_places(part, wanted)] = False
        return wanted[is_missing[:-1]]

    def _reopen(self) -> None:
        opened = {}
        for name in self._folder.names():
            known = self._on_disk.get(name)
            if each := known if known and known.is_as_opened() else self._folder.open(name):
                opened[name] = each
        self._on_disk = opened

    def _delete_damaged(self) -> list[str]:
        damaged = [name for name in self._folder.names() if name not in self._on_disk]
        for name in damaged:
            self._folder.delete(name)
        return damaged

    def _renew_lock(self) -> None:
        self._lock = Lock()


def _facts(snapshot: Snapshot, versions: Versions) -> NDArray[Any]:
    """For those that the catalog has, ascending. The digest tells a version from one with its
    number in another catalog, such as one that was restored from a backup."""
    rows = snapshot.select(
        "SELECT number, digest, xml_size FROM json_each(:numbers) JOIN versions ON number = value"
        f" WHERE {HAS_XML}",
        numbers=str(versions.tolist()),
    )
    facts = [(number, int.from_bytes(digest[:7]), size) for number, digest, size in rows]
    return np.array(sorted(facts), _FACTS)


def _places(part: Part, facts: NDArray[Any]) -> Versions:
    """For each slot, where its version is among the facts, or -1."""
    if not len(facts):
        return np.full(len(part.versions), -1)
    places = np.minimum(facts["version"].searchsorted(part.versions), len(facts) - 1)
    found = facts[places]
    is_same = (found["version"] == part.versions) & (found["digest"] == part.columns["digest"])
    return np.where(is_same, places, -1)


def _first_part(facts: NDArray[Any]) -> NDArray[Any]:
    return facts[: np.cumsum(facts["size"]).searchsorted(PART_BYTES) + 1]


def _to_merge(parts: Iterable[Part], new: NDArray[Any], useful: NDArray[Any]) -> list[Part]:
    """Those that are mostly outdated, or at most twice as large as what has been gathered."""
    sizes = {it: int(it.columns["size"][_places(it, useful) >= 0].sum()) for it in parts}
    merged, gathered = [], int(new["size"].sum())
    for part, size in sorted(sizes.items(), key=lambda pair: pair[1]):
        is_due = size <= 2 * gathered or 2 * size < part.columns["size"].sum()
        if not size or (is_due and gathered + size <= PART_BYTES):
            merged.append(part)
            gathered += size
    return merged


def _contents(
    merged: list[Part], useful: NDArray[Any], new: NDArray[Any], texts: Iterable[PageText]
) -> tuple[Iterable[PageText], dict[str, NDArray[Any]]]:
    """The pages and the columns of a part with the new pages, and the useful ones of the others."""
    kept = {
        place: (part, slot)
        for part in merged
        for slot, place in enumerate(_places(part, useful).tolist())
        if place >= 0
    }
    facts = np.concatenate([useful[np.array([*kept], np.int64)], new])
    pages = chain((part.page(slot) for part, slot in kept.values()), texts)
    return pages, {name: facts[name].copy() for name in _FACTS.names or ()}
