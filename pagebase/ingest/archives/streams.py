"""Looking at the start of a stream that may not be able to seek."""

import io
from typing import IO, Any

from pagebase.ingest.inputs import START_BYTES


class _Rejoined(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start = start
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One read at a time, so that what lies before a damaged part is still delivered.
        read = getattr(self._rest, "read1", self._rest.read)
        data, self._start = self._start[: len(buffer)], self._start[len(buffer) :]
        data = data or read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still begins with them."""
    start = stream.read(START_BYTES)
    return start, io.BufferedReader(_Rejoined(start, stream))
