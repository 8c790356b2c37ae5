"""One asset or file, from its request to its bytes. It runs on threads, and writes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pagebase import times
from pagebase.errors import InputError
from pagebase.ingest import file_types
from pagebase.ingest.cleaning.sniffing import media_type
from pagebase.ingest.crawl.politeness import ExcludedError, PoliteClient
from pagebase.ingest.fetching.download import (
    GONE,
    HttpRequest,
    HttpResponse,
    follow_redirects,
    referrer,
)
from pagebase.ingest.fetching.links import logs_out
from pagebase.ingest.inputs import START_BYTES, FileCapture
from pagebase.ingest.keeping import Keeper
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.file_history import Kind, Labels, StoredFile
from pagebase.urls import is_web_url

NOT_AN_ASSET = "not a style sheet, picture or font"
_NOT_MODIFIED, _NO_CONTENT = 304, 204


class FileVisit(NamedTuple):
    """`page` leads to the file. `loaded` is the answer, if a browser has fetched it already."""

    url: str
    kind: Kind
    page: str
    is_style: bool = False
    loaded: HttpResponse | None = None


@dataclass(frozen=True)
class FileFetcher:
    """Only the URLs that `is_trusted` get cookies and logins."""

    client: PoliteClient
    keepers: dict[Kind, Keeper]
    is_trusted: Callable[[str], bool]
    is_logged_in: bool = False

    def fetch(self, visit: FileVisit, stored: StoredFile | None) -> FileCapture:
        """Raises InputError for an answer that must not replace what is stored."""
        keeper, received = self.keepers[visit.kind], []

        def receive(answer: HttpResponse, chunks: Iterator[bytes]) -> None:
            header = answer.headers.get
            labels = Labels(visit.kind, answer.content_type)._replace(
                location=None if answer.url == visit.url else answer.url,
                etag=header("ETag"),
                last_modified=header("Last-Modified"),
            )
            keeper.require_size(answer.announced_size or 0)
            received.append(
                keeper.capture(visit.url, visit.url, chunks, labels, is_style=visit.is_style)
            )

        def send(request: HttpRequest) -> HttpResponse:
            if self.is_logged_in and logs_out(request.url):
                raise ExcludedError("would log out", "it would log out")
            headers = {**request.headers, **_conditions(request.url, stored)}
            hop = request._replace(headers=headers, is_anonymous=not self.is_trusted(request.url))
            return self.client.send(hop, lambda answer, _: answer.is_whole, receive)

        if answer := visit.loaded:
            receive(answer, iter([answer.body or b""]))
        else:
            answer = follow_redirects(_request(visit), send)
        if answer.status in GONE:
            return FileCapture(visit.url, visit.url, None, times.now(), Labels())
        if answer.status == _NOT_MODIFIED and stored and _conditions(answer.url, stored):
            return FileCapture(visit.url, visit.url, stored, times.now(), stored.labels)
        if answer.status == _NO_CONTENT and visit.kind == "asset" and not stored:
            raise ExcludedError(NOT_AN_ASSET, "")
        if not answer.is_whole:
            raise answer.refusal()
        capture = received[-1]._replace(fetched=times.now())
        _require_sound(capture, visit, stored)
        if visit.loaded or answer.shows_its_end:
            return capture
        # Or else 304 would keep half a file for ever.
        labels = capture.labels._replace(etag=None, last_modified=None)
        return capture._replace(labels=labels, may_be_cut=True)


def _request(visit: FileVisit) -> HttpRequest:
    headers = {"Accept": "text/css,*/*;q=0.1" if visit.is_style else "*/*"}
    if visit.kind == "file":
        headers["Accept-Encoding"] = "identity"
    if is_web_url(visit.page):
        headers |= referrer(visit.page, visit.url)
    return HttpRequest(visit.url, headers=headers)


def _conditions(url: str, stored: StoredFile | None) -> dict[str, str]:
    if stored is None or url != (stored.labels.location or stored.url):
        return {}
    known = {"If-None-Match": stored.labels.etag, "If-Modified-Since": stored.labels.last_modified}
    return {name: value for name, value in known.items() if value}


def _require_sound(capture: FileCapture, visit: FileVisit, stored: StoredFile | None) -> None:
    """Servers send login pages and error messages with status 200."""
    blob, type = capture.content, capture.labels.content_type
    assert isinstance(blob, Blob)
    if stored and stored.digest == blob.digest:
        return
    start = blob.start()[:START_BYTES]
    expected = stored.labels.content_type if stored else file_types.type_by_name(visit.url)
    is_html = file_types.is_html(type, start)
    if visit.kind == "asset" and (is_html or not file_types.is_asset_type(type)):
        if not stored:
            raise ExcludedError(NOT_AN_ASSET, "")
        found = "a web page" if is_html else media_type(type)
    elif is_html and (
        not file_types.is_html(expected, b"") if stored else file_types.is_named_as_file(visit.url)
    ):
        found = "a web page"
    elif not stored:
        return
    elif not blob.size:
        found = "nothing"
    elif (media_type(expected) == file_types.PDF == media_type(type) and b"%PDF-" not in start) or (
        stored.labels.width and not (capture.labels.width or media_type(type) == file_types.SVG)
    ):
        found = "something else"
    elif media_type(expected) == file_types.PDF != media_type(type) and start[:1] in b"{<":
        found = media_type(type)
    else:
        return
    raise InputError(f"the server sent {found} in place of {media_type(expected)}")
