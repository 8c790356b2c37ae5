"""The parts on disk. Each is a folder that gets its name only when it is whole.

Whoever writes or deletes a part holds the lock on `search`. Readers take none: a part that goes
while it is being opened counts as missing. Every file is checked before it is used, so none needs
to survive a power cut.
"""

import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebase.store import disk
from pagebase.store.catalog.file import CATALOG, SEARCH
from pagebase.store.fulltext.part import PageText, Part, build_part, open_part

_LAYOUT = 3
"""Raise it whenever a page would be indexed otherwise, so that parts are built again."""
_DRAFT = "draft"
_COLUMNS = "columns.npy"
_CHECKSUMS = "checksums.json"
_SECONDS_BETWEEN_TRIES = 0.05


class PartOnDisk(NamedTuple):
    part: Part
    stamps: dict[Path, tuple[int, int]]

    def is_as_opened(self) -> bool:
        try:
            return all(_stamp(path) == stamp for path, stamp in self.stamps.items())
        except OSError:
            return False


class PartFolder:
    def __init__(self, database: Path) -> None:
        self.path = database / SEARCH

    @contextmanager
    def locked(self, check: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Waits for other builders until `check` raises, and deletes what a killed one left."""
        self.path.mkdir(exist_ok=True)
        with ExitStack() as held:
            while True:
                with suppress(BlockingIOError):
                    held.enter_context(disk.locked(self.path, wait=False))
                    break
                check()
                time.sleep(_SECONDS_BETWEEN_TRIES)
            self.delete(_DRAFT)
            yield

    def names(self) -> list[str]:
        try:
            return sorted(each.name for each in self.path.iterdir() if each.name != _DRAFT)
        except OSError:
            return []

    def open(self, name: str) -> PartOnDisk | None:
        """None if it is gone, damaged or in another layout."""
        folder = self.path / name
        try:
            files = _files_in(folder)
            stamps = {file: _stamp(file) for file in (*files, folder / _CHECKSUMS)}
            if (folder / _CHECKSUMS).read_bytes() != _checksums(files):
                return None
            table = np.load(folder / _COLUMNS)
            columns = {column: table[column].copy() for column in table.dtype.names}
            # tantivy makes a lock file even to read, which a read-only database cannot take.
            with tempfile.TemporaryDirectory() as links:
                for file in files:
                    Path(links, file.name).symlink_to(file)
                return PartOnDisk(open_part(Path(links), columns), stamps)
        except (OSError, ValueError):
            return None

    def write(self, pages: Iterable[PageText], columns: Mapping[str, NDArray[Any]]) -> None:
        """For use within `locked`."""
        draft = self.path / _DRAFT
        draft.mkdir()
        try:
            own = build_part(pages, columns, draft).columns
            types = np.dtype([(name, column.dtype) for name, column in own.items()])
            table = np.rec.fromarrays(list(own.values()), types)
            np.save(draft / _COLUMNS, table)
            (draft / _CHECKSUMS).write_bytes(_checksums(_files_in(draft)))
            # They hold the pages' text, so they are for those who may read the catalog.
            mode = (self.path.parent / CATALOG).stat().st_mode & 0o666
            for file in draft.iterdir():
                file.chmod(mode)
            draft.rename(self.path / os.urandom(16).hex())
        finally:
            self.delete(_DRAFT)

    def delete(self, name: str) -> None:
        """For use within `locked`."""
        path = self.path / name
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _files_in(folder: Path) -> list[Path]:
    names = sorted(file.name for file in folder.iterdir())
    return [folder / name for name in names if name != _CHECKSUMS and not name.startswith(".")]


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _checksums(files: list[Path]) -> bytes:
    sums = dict.fromkeys((file.name for file in files), 0)
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 18):
                sums[file.name] = zlib.crc32(block, sums[file.name])
    return json.dumps({"layout": _LAYOUT, "files": sums}).encode()
