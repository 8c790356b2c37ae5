"""Streams that cannot seek: making one of pieces, and looking at the start of one."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from pagebase.ingest.inputs import START_BYTES

_PIECE_BYTES = 1 << 16


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._piece = memoryview(b"")
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A generator that has failed would seem to have ended.
        if self._error:
            raise self._error
        try:
            piece = self._piece or memoryview(next(self._pieces, b""))
        except Exception as error:
            self._error = error
            raise
        size = min(len(buffer), len(piece))
        buffer[:size], self._piece = piece[:size], piece[size:]
        return size


def stream_of(pieces: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Pieces(pieces))


def peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still begins with them."""
    # One read at a time, so that what lies before a fault is still delivered.
    read = getattr(stream, "read1", stream.read)
    start, fault = b"", None
    try:
        while len(start) < START_BYTES and (more := read(START_BYTES - len(start))):
            start += more
    except Exception as error:
        if not start:
            raise
        fault = error

    def pieces() -> Iterator[bytes]:
        yield start
        if fault:
            raise fault
        if len(start) == START_BYTES:
            yield from iter(partial(read, _PIECE_BYTES), b"")

    return start, stream_of(pieces())
