"""Where output goes: a stream, a terminal, or a file that is replaced all at once."""

import fcntl
import io
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any

from pagebase.errors import OutputError, UsageError
from pagebase.rows.formats.options import Piece
from pagebase.store import disk
from pagebase.store.catalog.file import is_reserved

# What a terminal would obey: control characters, and overrides of the writing direction.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_OPEN_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr)|(/dev|/proc/\w+)/fd/\d+")
_SECONDS_TO_LOCK = 60


def printable(text: str) -> str:
    """The text, with what a terminal would obey spelled out as an escape."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def terminal_width(stream: IO[Any]) -> int | None:
    return shutil.get_terminal_size().columns if stream.isatty() else None


def as_text(piece: Piece) -> str:
    return piece if isinstance(piece, str) else str(piece, "utf-8")


def _as_bytes(piece: Piece) -> bytes | memoryview:
    return piece.encode() if isinstance(piece, str) else piece


def write_text(stream: IO[Any], pieces: Iterable[Piece], *, bom: bool = False) -> None:
    """Writes UTF-8, whatever the stream's own encoding and line ends."""
    if stream.isatty():
        pieces = map(printable, map(as_text, pieces))
    if bom:
        pieces = chain(["\ufeff"], pieces)
    stream.flush()
    stream = getattr(stream, "buffer", stream)
    stream.writelines(map(as_text if isinstance(stream, io.TextIOBase) else _as_bytes, pieces))
    stream.flush()


def for_bytes(stream: IO[Any], format: str) -> IO[bytes]:
    """The stream as a binary format needs it."""
    if stream.isatty():
        raise UsageError(f"{format} is not for a terminal; give -o FILE.{format}, or use a pipe")
    stream.flush()
    stream = getattr(stream, "buffer", stream)
    if isinstance(stream, io.TextIOBase):
        raise UsageError(f"{format} is not text; write it to a file or to an io.BytesIO")
    return stream


@contextmanager
def opened(target: str | os.PathLike[str] | IO[Any]) -> Iterator[IO[Any]]:
    """A stream to the target. A file keeps its old content unless the block ends well."""
    is_path = isinstance(target, str | os.PathLike)
    try:
        if not isinstance(target, str | os.PathLike):
            yield target
        else:
            path = Path(target)
            if is_reserved(path):
                raise OutputError(f"{target} is part of a database; write to another file")
            with path.open("ab") if _is_stream(path) else _replacing(path) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        place = target if is_path else "the result"
        raise OutputError(f"cannot write {place}: {error.strerror or error}") from error


def _is_stream(path: Path) -> bool:
    """/dev/stdout counts even when it leads to a file, which the shell may be appending to."""
    is_device_or_pipe = path.exists() and not path.is_file()
    return is_device_or_pipe or bool(_OPEN_DESCRIPTOR.fullmatch(str(path)))


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("the file is read-only")
    _remove_abandoned_drafts(path.parent)
    draft = path.with_name(f".pagebase-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):  # Where there are no locks, no draft is removed either.
                fcntl.flock(stream, fcntl.LOCK_EX)
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            disk.sync_file(stream.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A writer locks its draft just after making it, and the lock ends if it is killed."""
    for draft in folder.glob(f".pagebase-{'[0-9a-f]' * 16}.tmp"):
        with suppress(OSError):
            if S_ISREG((status := draft.lstat()).st_mode) and (
                status.st_size or status.st_mtime < time.time() - _SECONDS_TO_LOCK
            ):
                with draft.open("rb") as stream:
                    fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    draft.unlink()
