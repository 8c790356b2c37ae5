"""A limit on the time of a whole answer. A socket's timeout starts again with every byte.

It is checked at the socket, since headers, chunk sizes and compressed data that yields nothing can
all trickle in without a byte of the body being delivered.
"""

import http.client
import io
import time
from functools import lru_cache
from typing import Any

from requests.adapters import HTTPAdapter

from pagebase.errors import InputError

_TIMEOUTS_PER_ANSWER = 10


class TooSlowError(InputError):
    def __init__(self) -> None:
        super().__init__("the server is sending it too slowly; --timeout waits longer")


class DeadlineAdapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **keywords: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **keywords)
        pool.ConnectionCls = _with_deadline(type(pool).ConnectionCls)
        return pool


@lru_cache(16)
def _with_deadline(connection: type) -> type:
    return type(connection.__name__, (connection,), {"response_class": _Response})


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: Any, *arguments: Any, **keywords: Any) -> None:
        super().__init__(sock, *arguments, **keywords)
        seconds = sock.gettimeout() * _TIMEOUTS_PER_ANSWER
        self.fp = io.BufferedReader(_Expiring(self.fp.detach(), seconds))


class _Expiring(io.RawIOBase):
    def __init__(self, raw: Any, seconds: float) -> None:
        self._raw = raw
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        if time.monotonic() > self._deadline:
            raise TooSlowError
        return self._raw.readinto(buffer)

    def close(self) -> None:
        self._raw.close()
        super().close()
