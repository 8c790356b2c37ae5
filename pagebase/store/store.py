"""A database folder: snapshots for readers, commits for loaders, and the upkeep of segments."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagebase import forks, times
from pagebase.errors import StoreError
from pagebase.store import disk
from pagebase.store.catalog import frames, history, segment_list
from pagebase.store.catalog.content import Content
from pagebase.store.catalog.file import Catalog
from pagebase.store.catalog.history import Outcome, Sighting, StoredVersion
from pagebase.store.catalog.schema import HAS_XML
from pagebase.store.catalog.segment_list import Entry
from pagebase.store.index.segment_files import SegmentFiles, write_segment

if TYPE_CHECKING:
    from pagebase.store.fulltext.index import FullTextIndex
    from pagebase.store.index.segment import Segment
    from pagebase.store.snapshot import Snapshot

_UNUSED_SLOT = b"<unused/>"


class Store:
    """Touches nothing on disk until it is used. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.catalog = Catalog(self.folder)
        self.files = SegmentFiles(self.folder)
        self._memo: tuple[int | None, dict[Hashable, Any]] = (None, {})

    @cached_property
    def full_text(self) -> FullTextIndex:
        from pagebase.store.fulltext.index import FullTextIndex

        return FullTextIndex(self.folder, self.catalog, self.snapshot)

    def close(self) -> None:
        self.__dict__.pop("full_text", None)
        self.files.close()
        self.catalog.close()

    @contextmanager
    def snapshot(
        self, *, as_of: datetime | None = None, collection: str | None = None
    ) -> Iterator[Snapshot]:
        from pagebase.store.snapshot import Snapshot

        with self.catalog.reading() as connection, ExitStack() as files_kept:
            files_kept.enter_context(self.files.kept())
            segments: list[Segment] = []

            def open_segments(listed: Sequence[Entry]) -> list[Segment]:
                segments[:] = self.files.open(listed)
                files_kept.close()  # A mapped file outlives its name.
                return segments

            memo = self._memo_for(connection)
            snapshot = Snapshot(
                self.folder, connection, memo, open_segments, as_of, collection, self.catalog
            )
            try:
                yield snapshot
            finally:
                snapshot.close()
                for segment in segments:
                    segment.confirm()

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Surrounds the writing of segments and their commits, and tidies up afterwards."""
        self.catalog.require_writable()
        try:
            with self.catalog.pinned(), self.files.kept():
                yield
            # The pages are safe by now. A rebuild that fails is tried again by the next load.
            with suppress(StoreError):
                for run in segment_list.due_for_rebuilding(self._outline()):
                    with suppress(StoreError):
                        self.reindex(run)
        finally:
            with suppress(StoreError):
                self.sweep()

    def versions_at(
        self, collection: str, pages: Sequence[tuple[str, int | None]]
    ) -> list[StoredVersion | None]:
        """For each URL and time (None for the latest), the version that was current then."""
        with self.catalog.querying() as connection:
            return [
                history.version_at(
                    connection, collection, url, times.END_OF_TIME if moment is None else moment
                )
                for url, moment in pages
            ]

    def commit(
        self,
        collection: str,
        sightings: Sequence[Sighting],
        segment: str | None,
        also: Callable[[sqlite3.Connection], None] = lambda _: None,
    ) -> list[Outcome]:
        """Records a batch in one transaction, with whatever `also` writes.

        `segment` has a slot for each sighting that brings new Content with XML, in the same order.
        """
        with self.catalog.writing() as connection:
            now = times.now()
            [(last,)] = connection.execute("SELECT coalesce(max(number), 0) FROM versions")
            recorded = [history.record(connection, collection, seen, now) for seen in sightings]
            slots = [
                result.version
                for seen, result in zip(sightings, recorded, strict=True)
                if isinstance(seen.content, Content) and seen.content.xml_size
            ]
            made = _versions_after(connection, last)
            if made != [version for version in slots if version]:
                # A page went back to content that was stored already, so no loader indexed it.
                pages = [frames.read(connection, version)[0] for version in made]
                segment, slots = write_segment(self.folder, pages), made
            if segment:
                segment_list.insert(connection, segment, slots)
            also(connection)
        return [result.outcome for result in recorded]

    def repair(self, segment: str) -> None:
        """Rebuilds that segment, and any other that is damaged; in memory if it cannot write."""
        self.files.forget(segment)
        for entry in self.damaged_segments():
            try:
                self.catalog.require_writable()
                self.reindex([entry])
            except StoreError:
                if pages := self._pages_in([entry], entry.slots):
                    self.files.stand_in(entry, pages)
        self.sweep()

    def damaged_segments(self) -> list[Entry]:
        self.catalog.require()
        with self.files.kept():
            return [entry for entry in self.segment_entries() if not self.files.is_sound(entry)]

    def reindex(self, run: Sequence[Entry]) -> None:
        """Replaces neighbouring segments with one of their current versions, built from the XML.

        Writers wait only for the swap. If one of them changed the run first, nothing happens.
        """
        with self.files.kept():
            with self.catalog.querying() as connection:
                versions = segment_list.current_in(connection, run)
            if (pages := self._pages_in(run, versions)) is None:
                return
            name = write_segment(self.folder, pages) if pages else ""
            row_counts = self.files.row_counts(run, but=set(versions))
            with self.catalog.writing() as connection:
                if _still_listed(connection, run):
                    segment_list.delete(connection, run)
                    segment_list.insert(connection, name, versions)
                    segment_list.note_row_counts(connection, row_counts)

    def sweep(self) -> None:
        self.files.sweep(self._outline)

    def segment_entries(self) -> list[Entry]:
        with self.catalog.querying() as connection:
            return segment_list.entries(connection)

    def _outline(self) -> list[Entry]:
        with self.catalog.querying() as connection:
            return segment_list.outline(connection)

    def _pages_in(self, run: Sequence[Entry], slots: Sequence[int]) -> list[bytes] | None:
        with self.catalog.querying() as connection:
            if not _still_listed(connection, run):
                return None
            return [
                frames.read(connection, version)[0] if version else _UNUSED_SLOT
                for version in slots
            ]

    def _memo_for(self, connection: sqlite3.Connection) -> dict[Hashable, Any]:
        with disk.store_errors(self.folder), forks.delayed:
            [(generation,)] = connection.execute("SELECT generation FROM state")
        remembered, memo = self._memo
        if generation != remembered:
            memo = {}
            self._memo = (generation, memo)
        return memo


def _versions_after(connection: sqlite3.Connection, last: int) -> list[int]:
    rows = connection.execute(
        f"SELECT number FROM versions WHERE number > ? AND {HAS_XML} ORDER BY number", (last,)
    )
    return [number for (number,) in rows]


def _still_listed(connection: sqlite3.Connection, run: Sequence[Entry]) -> bool:
    return all(segment_list.is_listed(connection, entry) for entry in run)
