"""A limit on the time of a whole answer. A socket's timeout starts again with every byte.

It is checked at the socket, since headers, chunk sizes and compressed data that yields nothing can
all trickle in without a byte of the body being delivered.
"""

import io
import time
from typing import Any

from pagebase.errors import InputError

_TIMEOUTS_PER_ANSWER = 10
_SLOWEST_BYTES_PER_SECOND = 20_000


class TooSlowError(InputError):
    def __init__(self) -> None:
        super().__init__("the server is sending it too slowly; --timeout waits longer")


class TimeLimitedStream(io.RawIOBase):
    def __init__(self, raw: Any, timeout: float) -> None:
        self._raw = raw
        self._deadline = time.monotonic() + timeout * _TIMEOUTS_PER_ANSWER

    def allow(self, size: int) -> None:
        """Adds the time for so many bytes of a file, which may be of any length."""
        self._deadline += size / _SLOWEST_BYTES_PER_SECOND

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        if time.monotonic() > self._deadline:
            raise TooSlowError
        return self._raw.readinto(buffer)

    def close(self) -> None:
        self._raw.close()
        super().close()
