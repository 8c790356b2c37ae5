"""Keeps SQLite's log safe when the system drops SQLite's own locks.

SQLite takes POSIX locks. A process loses those when it closes any descriptor of the file, as a
copy of the folder does, and a forked child never has them. Another process then takes itself for
the only user, and deletes or overwrites the log. So each process also takes "open file
description" locks on the same bytes, which conflict with SQLite's and last until it lifts them.

| File | Bytes | Held | So that nobody |
|---|---|---|---|
| catalog | SQLite's shared range | while connected | deletes the log |
| catalog | the byte after it | during the first open and the last close | opens or closes too |
| `-shm` | SQLite's "dead man's switch" | while connected | resets the log's index |
| `-shm` | SQLite's last read mark | while reading | restarts the log, or checkpoints |

The offsets are part of the file format: https://sqlite.org/walformat.html
Callers hold `forks.lock`.
"""

import fcntl
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

FileId: TypeAlias = tuple[int, int]


class _Bytes(NamedTuple):
    start: int
    length: int


_SHARED_RANGE = _Bytes(0x40000002, 510)
_DOOR = _Bytes(0x40000200, 1)
_LAST_READ_MARK = _Bytes(127, 1)
_DEAD_MANS_SWITCH = _Bytes(128, 1)
_FRAME_COUNT = _Bytes(16, 4)

# F_OFD_SETLK and F_OFD_SETLKW, which a Python that was built on an old system does not name.
_TRY, _WAIT = (90, 91) if sys.platform == "darwin" else (37, 38)


def file_id(file: str | os.PathLike[str] | int) -> FileId | None:
    """Unique for as long as the file is kept open."""
    try:
        status = os.stat(file)  # noqa: PTH116 (also takes a descriptor)
    except OSError:
        return None
    return status.st_dev, status.st_ino


class LogGuard:
    """One for all of a process's connections to a catalog."""

    def __init__(self, catalog: str) -> None:
        self._path = catalog
        self._catalog = os.open(catalog, os.O_RDWR)
        self._index: int | None = None
        self.catalog_id = file_id(self._catalog)
        self._log_files: dict[str, FileId | None] = {}
        self._readers = 0
        self.is_shared_by_fork = False

    def catalog_changed(self) -> int:
        return os.fstat(self._catalog).st_ctime_ns

    def is_current(self) -> bool:
        """Whether the log's paths still lead to the files that are open."""
        return all(file_id(path) == opened for path, opened in self._log_files.items())

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Surrounds the first connection's first read, in which SQLite opens the log."""
        with self._door():
            yield
            _lock(self._catalog, fcntl.F_RDLCK, _SHARED_RANGE)
            self._index = os.open(f"{self._path}-shm", os.O_RDWR)
            _lock(self._index, fcntl.F_RDLCK, _DEAD_MANS_SWITCH)
            self._log_files[f"{self._path}-shm"] = file_id(self._index)
            self._log_files[f"{self._path}-wal"] = file_id(f"{self._path}-wal")

    @contextmanager
    def closing(self) -> Iterator[None]:
        """Surrounds the last close, in which SQLite deletes a log that nobody else uses."""
        try:
            if self.is_shared_by_fork:  # Its locks end when the other process closes it too.
                yield
            else:
                with self._door():
                    # SQLite would take either lock for another user's, and keep the log.
                    _lock(self._catalog, fcntl.F_UNLCK, _SHARED_RANGE)
                    if self._index is not None:
                        _lock(self._index, fcntl.F_UNLCK, _DEAD_MANS_SWITCH)
                    yield
        finally:
            os.close(self._catalog)
            if self._index is not None:
                os.close(self._index)

    def begin_reading(self) -> None:
        assert self._index is not None
        if not self._readers:
            _lock(self._index, fcntl.F_RDLCK, _LAST_READ_MARK)
        self._readers += 1

    def end_reading(self) -> None:
        assert self._index is not None
        self._readers -= 1
        if not self._readers:
            _lock(self._index, fcntl.F_UNLCK, _LAST_READ_MARK)

    def has_readers(self) -> bool:
        """In any process."""
        assert self._index is not None
        if self._readers:
            return True
        try:
            _lock(self._index, fcntl.F_WRLCK, _LAST_READ_MARK, _TRY)
        except (BlockingIOError, PermissionError):
            return True
        _lock(self._index, fcntl.F_UNLCK, _LAST_READ_MARK)
        return False

    def pages_in_log(self) -> int:
        assert self._index is not None
        count = os.pread(self._index, _FRAME_COUNT.length, _FRAME_COUNT.start)
        return int.from_bytes(count, sys.byteorder)

    @contextmanager
    def _door(self) -> Iterator[None]:
        _lock(self._catalog, fcntl.F_WRLCK, _DOOR)
        try:
            yield
        finally:
            _lock(self._catalog, fcntl.F_UNLCK, _DOOR)


def _lock(descriptor: int, kind: int, where: _Bytes, command: int = _WAIT) -> None:
    if sys.platform == "darwin":
        request = struct.pack("qqihh", *where, 0, kind, os.SEEK_SET)
    else:
        request = struct.pack("hhqqi4x", kind, os.SEEK_SET, *where, 0)
    fcntl.fcntl(descriptor, command, request)
