"""Blank stand-ins for the pictures of a page in Chromium.

A picture that fails has no box, and makes scripts swap its address for that of a placeholder. So
each is answered. Only where the page leaves the size to the picture is its start fetched.
"""

from collections.abc import Iterator
from contextlib import suppress

from pagebase.errors import InputError
from pagebase.ingest import file_types
from pagebase.ingest.fetching.download import (
    GONE,
    Downloader,
    HttpRequest,
    HttpResponse,
    follow_redirects,
)
from pagebase.ingest.inputs import START_BYTES
from pagebase.urls import origin_of

_MOST_BYTES_READ = 1 << 20
_MOST_REMEMBERED = 50_000


def _stand_in(size: tuple[int, int] | None) -> HttpResponse:
    marks = ' width="{}" height="{}"'.format(*size) if size else ""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"{marks}/>'
    headers = {"Content-Type": file_types.SVG, "Access-Control-Allow-Origin": "*"}
    return HttpResponse("", 200, "OK", headers, svg.encode())


SHAPELESS = _stand_in(None)
"""It takes the size that the page gives it."""
UNMEASURED = _stand_in((0, 0))


class Pictures:
    """For one crawl. Threads may share one."""

    def __init__(self, downloader: Downloader) -> None:
        self._downloader = downloader
        self._measured: dict[str, HttpResponse] = {}
        self._silent_origins: set[str] = set()

    def known(self, url: str) -> HttpResponse | None:
        """The stand-in, if it needs no request."""
        is_silent = origin_of(url) in self._silent_origins
        return self._measured.get(url, UNMEASURED if is_silent else None)

    def measure(self, request: HttpRequest) -> HttpResponse:
        """A stand-in as large as the picture, or 404 if that is gone."""
        found = UNMEASURED

        def receive(answer: HttpResponse, chunks: Iterator[bytes]) -> None:
            nonlocal found
            start = b""
            for chunk in chunks:
                start += chunk
                type = file_types.type_of(start[:START_BYTES], answer.content_type, answer.url)
                width, height = file_types.dimensions(start, type)
                if width and height:
                    found = _stand_in((width, height))
                if found is not UNMEASURED or len(start) >= _MOST_BYTES_READ:
                    return

        def send(hop: HttpRequest) -> HttpResponse:
            try:
                return self._downloader.send(hop, lambda answer, _: answer.is_whole, receive)
            except InputError:
                # Or each of its pictures might take a whole timeout.
                self._silent_origins.add(origin_of(hop.url))
                raise

        with suppress(InputError):
            if follow_redirects(request, send).status in GONE:
                found = UNMEASURED._replace(status=404, body=b"")
        if len(self._measured) >= _MOST_REMEMBERED:
            self._measured.clear()
        self._measured[request.url] = found
        return found
