"""The folder of segment files: writing, opening and deleting them.

Whoever may need a file that the catalog does not name holds a shared lock on the folder: a
loader until it commits, a reader until it has mapped its files. Files are chosen for deletion
only while nobody holds that lock.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from pagebase import forks
from pagebase.errors import DamagedSegmentError
from pagebase.store import disk
from pagebase.store.catalog.file import SEGMENTS
from pagebase.store.catalog.segment_list import Entry

if TYPE_CHECKING:
    from pagebase.store.index.segment import Segment

_NAME = re.compile(r"[0-9a-f]{32}(?:-[0-9a-f]{16})?\.arrow")


def write_segment(database: Path, pages: Sequence[bytes]) -> str:
    """Indexes canonical XML into a durable file, and returns its name, which is never reused."""
    from pagebase.store.index.indexer import index_pages

    return save_segment(database, index_pages(pages))


def save_segment(database: Path, segment: Segment) -> str:
    path = _new_path(database)
    with disk.store_errors(database):
        try:
            segment.write(path)
        except OSError:
            path.unlink(missing_ok=True)
            raise
        disk.sync(path.parent)
    return path.name


def twin_path(original: Path, key: int) -> Path:
    """Of a segment of derived trees. It is swept with the original."""
    return original.with_stem(f"{original.stem}-{key:016x}")


def save_twin(original: Path, key: int, segment: Segment) -> None:
    """If it can. What was derived from erased pages must not outlive their segment."""
    draft = _new_path(original.parent.parent)
    with suppress(OSError), disk.locked(original.parent, shared=True):
        try:
            segment.write(draft)
            draft.replace(twin_path(original, key))
        finally:
            draft.unlink(missing_ok=True)
            if not original.exists():
                twin_path(original, key).unlink(missing_ok=True)


class SegmentFiles:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._folder = _folder_of(database)
        self._lock = Lock()
        self._open: dict[str, Segment] = {}
        forks.renew_in_children(self, SegmentFiles._renew_lock)

    @contextmanager
    def kept(self) -> Iterator[None]:
        """No file is deleted while this is held."""
        with ExitStack() as stack:
            with disk.store_errors(self._database):
                with suppress(OSError):
                    self._folder.mkdir(exist_ok=True)
                # A read-only copy may come without the folder.
                with suppress(FileNotFoundError):
                    stack.enter_context(disk.locked(self._folder, shared=True))
            yield

    @contextmanager
    def marker_file(self) -> Iterator[Path]:
        """An empty file by which another machine can tell that it sees this very folder.

        For use within `kept`. If it is left behind, it is swept like an abandoned segment.
        """
        path = _new_path(self._database)
        with disk.store_errors(self._database):
            path.touch()
        try:
            yield path
        finally:
            with suppress(OSError):
                path.unlink()

    def open(self, listed: Sequence[Entry]) -> list[Segment]:
        """The same objects as before, where possible. Lets go of all that are not listed."""
        from pagebase.store.index.segment import Segment

        with self._lock:
            self._open = {
                entry.name: self._open[entry.name]
                if entry.name in self._open and self._open[entry.name].is_as_opened()
                else Segment.open(self._folder / entry.name)
                for entry in listed
            }
            return list(self._open.values())

    def is_sound(self, entry: Entry) -> bool:
        """Reads the whole file as it is now on disk."""
        from pagebase.store.index.segment import Segment

        try:
            segment = Segment.open(self._folder / entry.name)
            segment.verify()
        except DamagedSegmentError:
            return False
        return segment.page_count == len(entry.slots)

    def row_counts(self, listed: Sequence[Entry], but: Container[int]) -> dict[int, int]:
        """The number of rows of each version, as far as the files can be read."""
        found: dict[int, int] = {}
        for entry in listed:
            if all(version in but for version in entry.versions):
                continue
            from pagebase.store.index.deferred import row_counts_in
            from pagebase.store.index.segment import Segment

            with suppress(DamagedSegmentError):
                counts = row_counts_in(Segment.open(self._folder / entry.name)).tolist()
                if len(counts) == len(slots := entry.slots):
                    found.update(zip(slots, counts, strict=True))
        return {version: count for version, count in found.items() if version not in but}

    def stand_in(self, entry: Entry, pages: Sequence[bytes]) -> None:
        """Uses an index in memory in place of a file that cannot be rewritten."""
        from pagebase.store.index.indexer import index_pages

        segment = index_pages(pages)
        with self._lock:
            self._open[entry.name] = segment

    def forget(self, name: str) -> None:
        with self._lock:
            self._open.pop(name, None)

    def sweep(self, listed: Callable[[], Sequence[Entry]]) -> None:
        """Deletes replaced and abandoned files; or nothing, if someone may need them."""
        with suppress(OSError):
            with disk.locked(self._folder, wait=False):
                needed = {entry.name for entry in listed()}
                paths = self._folder.iterdir()
                unneeded = [it for it in paths if f"{it.name[:32]}.arrow" not in needed]
            for path in unneeded:
                if _NAME.fullmatch(path.name):
                    path.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            self._open = {}

    def _renew_lock(self) -> None:
        self._lock = Lock()


def _new_path(database: Path) -> Path:
    return _folder_of(database) / f"{os.urandom(16).hex()}.arrow"


def _folder_of(database: Path) -> Path:
    return database / SEGMENTS
