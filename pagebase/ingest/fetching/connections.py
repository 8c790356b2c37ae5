"""Connections that send a URL as it is written, and take no broken answer for a whole one."""

import http.client
import io
import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

import requests
from requests.adapters import HTTPAdapter

from pagebase.ingest.fetching.time_limit import TimeLimitedStream
from pagebase.urls import origin_of

_INTERIM = range(102, 200)  # http.client itself passes over 100.
_HEADER_LINE = re.compile(rb"[!-9;-~]+:|\s")


class CutLineError(ConnectionError):
    """The connection closed inside the headers, or where the size of a chunk belongs."""


class ChunkSizeError(ValueError):
    """A chunk does not end where its size says."""


class ExactAdapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **keywords: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **keywords)
        pool.ConnectionCls = _exact(type(pool).ConnectionCls)
        return pool

    def request_url(self, request: requests.PreparedRequest, proxies: Any) -> str:
        """urllib3 escapes a path anew, so it gets one that is wrapped until `putrequest`."""
        url = str(request.url)
        origin = origin_of(url)
        is_for_proxy = not super().request_url(request, proxies).startswith("/")
        return f"{origin if is_for_proxy else ''}/{quote(url.removeprefix(origin), '')}"


@lru_cache(16)
def _exact(connection: Any) -> type:
    def putrequest(self: Any, method: str, url: str, *arguments: Any, **keywords: Any) -> None:
        origin, _, wrapped = url.rpartition("/")
        connection.putrequest(self, method, origin + unquote(wrapped), *arguments, **keywords)

    members = {"response_class": _Response, "putrequest": putrequest}
    return type(connection.__name__, (connection,), members)


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: Any, *arguments: Any, **keywords: Any) -> None:
        super().__init__(sock, *arguments, **keywords)
        self.time_limit = TimeLimitedStream(self.fp.detach(), sock.gettimeout())
        self.fp = self._lines = _WholeLines(self.time_limit)

    def begin(self) -> None:
        super().begin()
        while self.status in _INTERIM:
            self.headers = None  # type: ignore[assignment]
            super().begin()
        self._lines.is_in_head = False
        # http.client knows chunks only where the header names nothing else.
        codings = ",".join(self.headers.get_all("Transfer-Encoding", []))
        if codings.lower().rpartition(",")[2].strip() == "chunked" and self.length != 0:
            self.chunked, self.chunk_left, self.length = True, None, None


class _WholeLines(io.BufferedReader):
    """http.client takes the end of the connection for the end of a line, and of the headers."""

    is_in_head = True
    _last_line = b""

    def readline(self, size: int | None = -1, /) -> bytes:
        while True:
            line = super().readline(size)
            is_after_last_chunk = not self.is_in_head and self._last_line.strip() == b"0"
            if not (line.endswith(b"\n") or len(line) == size or is_after_last_chunk):
                raise CutLineError
            # At a line that is no header, http.client would drop all that follow, the length too.
            is_among_headers = self.is_in_head and self._last_line.strip()
            if not is_among_headers or _HEADER_LINE.match(line):
                self._last_line = line
                return line

    def read(self, size: int | None = -1, /) -> bytes:
        """Bodies are read with `read1`. This reads a chunk's line break, which goes unchecked."""
        found = super().read(size)
        if size == len(found) == 2 and found != b"\r\n":
            raise ChunkSizeError
        return found
