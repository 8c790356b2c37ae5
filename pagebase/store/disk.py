"""Locks and durability for folders."""

import errno
import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pagebase import forks
from pagebase.errors import StoreError

_NO_ROOM = "Free some space and run the same command again; what was committed is safe"

_open_folders: set[int] = set()


@contextmanager
def locked(folder: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Holds a lock on the folder itself, which the system lifts if the process dies.

    Without `wait`, raises BlockingIOError if the lock is taken.
    """
    with _opened(folder) as descriptor:
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, mode if wait else mode | fcntl.LOCK_NB)
        try:
            yield
        finally:
            # Closing is not enough while a new process, not yet started, shares the descriptor.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def named_lock(database: Path, name: str, refusal: str | None = None) -> Iterator[None]:
    """Locks an empty folder of that name in the database, or waits until it can.

    With a `refusal` it does not wait.
    """
    with ExitStack() as held:
        with store_errors(database):
            (database / name).mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(locked(database / name, wait=refusal is None))
            except BlockingIOError:
                raise StoreError(refusal) from None
        yield


def sync(folder: Path) -> None:
    """Makes the folder's entries survive a power cut."""
    with _opened(folder) as descriptor:
        sync_file(descriptor)


def sync_file(descriptor: int) -> None:
    """Makes what was written survive a power cut. On macOS, fsync stops at the disk's cache."""
    if hasattr(fcntl, "F_FULLFSYNC"):
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise
        else:
            return
    os.fsync(descriptor)


@contextmanager
def store_errors(database: Path) -> Iterator[None]:
    """Turns the errors of SQLite and of the system into a StoreError that names the remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_INTERRUPT":
            raise KeyboardInterrupt from None
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise StoreError(
                f"the catalog in {database} is damaged ({error}): restore it from a backup"
            ) from error
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise StoreError(
                f"cannot write to {database} ({error}): is the disk full? {_NO_ROOM}"
            ) from error
        raise StoreError(f"cannot use {database}: {error}") from error
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StoreError(f"cannot write to {database}: {cause}. {_NO_ROOM}") from error
        raise StoreError(f"cannot use {database}: {cause}") from error


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    with forks.lock:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        _open_folders.add(descriptor)
    try:
        yield descriptor
    finally:
        with forks.lock:
            _open_folders.remove(descriptor)
            os.close(descriptor)


def _leave_locks_to_parent() -> None:
    """Or a child could lift its parent's lock, or keep it after the parent's death."""
    for descriptor in _open_folders:
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, descriptor, inheritable=False)
        os.close(nothing)


os.register_at_fork(after_in_child=_leave_locks_to_parent)
