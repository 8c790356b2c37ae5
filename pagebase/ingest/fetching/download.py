"""Fetching over HTTP, within limits of size and time."""

import http.client
import re
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

import requests
import urllib3

from pagebase import times
from pagebase.confinement import Confinement
from pagebase.errors import InputError
from pagebase.ingest.cleaning.sniffing import media_type
from pagebase.ingest.fetching.connections import ChunkSizeError, CutLineError, ExactAdapter
from pagebase.ingest.fetching.credentials import Credentials
from pagebase.ingest.fetching.guard import AddressGuard, GuardedAdapter
from pagebase.ingest.fetching.http_bodies import (
    ACCEPTED_CODINGS,
    PAGE_STATUSES,
    CutBodyError,
    decode_chunks,
    decode_file,
)
from pagebase.ingest.fetching.links import refresh_target, resolve_header
from pagebase.ingest.fetching.time_limit import TooSlowError
from pagebase.ingest.inputs import (
    GZIP_START,
    START_BYTES,
    Capture,
    is_page_type,
    is_vague_type,
    require_page_size,
    starts_like_page,
    unzipped_page,
)
from pagebase.urls import normalise, origin_of, without_credentials

AGENT = "pagebase"
GONE = (404, 410)

_REDIRECTS = (301, 302, 303, 307, 308)
_REDIRECTS_WITH_BODY = (307, 308)
_SEE_OTHER = 303
_ACCEPTED = 202
_MAX_REDIRECTS = 20
_CHUNK_BYTES = 1 << 18
_WORTH_DRAINING = 1 << 14
_SECONDS_BEFORE_RETRIES = (0.1, 0.5)
_BLANK = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*")
_CUT_OFF = (http.client.IncompleteRead, CutLineError, ConnectionResetError, ssl.SSLEOFError)
_VALIDATORS = ("ETag", "Last-Modified")


class TransientError(InputError):
    """The same request may well succeed later."""


class BrokenAnswerError(TransientError):
    """The server was reached, and its answer was cut off or garbled."""


class EmptyAnswerError(InputError):
    def __init__(self) -> None:
        super().__init__("the server answered with an empty page")


class NotAPageError(InputError):
    """The answer is sound, but of no format that becomes a tree."""

    def __init__(self, content_type: str | None) -> None:
        kind = media_type(content_type)
        super().__init__(
            "reading a PDF needs pypdfium2: pip install 'pagebase[pdf]'"
            if kind == "application/pdf" and not is_page_type(kind)
            else f"it is {kind or 'of no type'}, not HTML or XML, JSON or CSV"
        )


class HttpRequest(NamedTuple):
    """`url` is normalised. A request with a body is a POST, unless `method` says otherwise.

    One that `is_anonymous` neither carries nor sets a cookie or a login.
    """

    url: str
    body: bytes | None = None
    headers: Mapping[str, str] = {}
    method: str | None = None
    is_anonymous: bool = False

    @property
    def verb(self) -> str:
        return self.method or ("GET" if self.body is None else "POST")


class HttpResponse(NamedTuple):
    """`body` is None if it was not wanted."""

    url: str
    status: int
    reason: str
    headers: Mapping[str, str]
    body: bytes | None

    @property
    def content_type(self) -> str | None:
        return self.headers.get("Content-Type")

    @property
    def is_whole(self) -> bool:
        return self.status in PAGE_STATUSES

    @property
    def is_blank(self) -> bool:
        return self.body is not None and bool(_BLANK.fullmatch(self.body))

    @property
    def announced_size(self) -> int | None:
        length = self.headers.get("Content-Length", "").strip()
        return int(length) if length.isdecimal() and len(length) < 20 else None

    @property
    def shows_its_end(self) -> bool:
        """Or else only the closing of the connection ends it, as it does when it is cut."""
        marks = ("Content-Encoding", "Transfer-Encoding")
        return self.announced_size is not None or any(name in self.headers for name in marks)

    @property
    def refresh(self) -> str | None:
        return refresh_target(self.headers.get("Refresh", ""), self.url)

    def require_page(self) -> None:
        if not self.is_whole:
            raise self.refusal()
        if self.body is None:
            raise NotAPageError(self.content_type)
        if self.is_blank:
            raise EmptyAnswerError

    def refusal(self) -> InputError:
        message = f"the server answered {self.status} {self.reason}".strip()
        if self.status == _ACCEPTED:
            message += " in place of the page, as checks for bots do"
        return InputError(message)


Wanted = Callable[[HttpResponse, bytes], bool]
"""Whether to read on, given the headers and the body's first bytes, which are none at first."""
Receive = Callable[[HttpResponse, Iterator[bytes]], None]
"""Takes a body in pieces, in place of the response."""


def may_be_page(answer: HttpResponse, _: bytes) -> bool:
    kind = answer.content_type
    return answer.is_whole and (is_page_type(kind) or is_vague_type(kind))


def looks_like_page(answer: HttpResponse, start: bytes) -> bool:
    """Stricter: under a vague type, a body has to start like a document."""
    if start and not is_page_type(answer.content_type, answer.url):
        return start.startswith(GZIP_START) or starts_like_page(start)
    return may_be_page(answer, start)


def follow_redirects(
    request: HttpRequest, send: Callable[[HttpRequest], HttpResponse]
) -> HttpResponse:
    """Calls `send` for each hop, and returns the last answer."""
    for _ in range(_MAX_REDIRECTS + 1):
        answer = send(request)
        if answer.status in _REDIRECTS and "Location" in answer.headers:
            url = resolve_header(answer.headers["Location"], request.url)
            if url is None:
                raise InputError("it redirects to an address that is not http or https")
            request = _redirected(request, url, answer.status)
        elif answer.is_whole and answer.is_blank and answer.refresh:
            request = HttpRequest(answer.refresh)
        else:
            return answer
    raise InputError(f"it redirects more than {_MAX_REDIRECTS} times")


def _redirected(request: HttpRequest, url: str, status: int) -> HttpRequest:
    """The next request, as a browser makes it."""
    method, body = request.verb, request.body
    headers = {name.title(): value for name, value in request.headers.items()}
    dropped = []
    if status not in _REDIRECTS_WITH_BODY and (
        method == "POST" or (status == _SEE_OTHER and method != "HEAD")
    ):
        method, body = "GET", None
        dropped += ["Content-Type", "Origin"]
    if origin_of(url) != origin_of(request.url):
        dropped += ["Authorization", "Cookie"]
        if "Origin" in headers:
            headers["Origin"] = "null"
    page = headers.pop("Referer", None)
    kept = {name: value for name, value in headers.items() if name not in dropped}
    return HttpRequest(url, body, kept | (referrer(page, url) if page else {}), method)


def referrer(page: str, url: str) -> dict[str, str]:
    """The header that tells `url` of the page. Another origin learns only the page's origin."""
    if page.startswith("https:") and not url.startswith("https:"):
        return {}
    return {"Referer": page if origin_of(page) == origin_of(url) else f"{origin_of(page)}/"}


class Downloader:
    """Keeps connections and cookies from one URL to the next. Threads may share one."""

    def __init__(self, timeout: float, credentials: Credentials, adapter: ExactAdapter) -> None:
        self._timeout = timeout
        self.credentials = credentials
        self._adapter = adapter
        self._headers = {
            **requests.utils.default_headers(),
            "User-Agent": f"{AGENT}/{version('pagebase')}",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": ACCEPTED_CODINGS,
        }
        self._settings: dict[str, Any] = {}

    def close(self) -> None:
        self._adapter.close()

    def fetch(self, url: str) -> Capture:
        """The page at the end of the redirects. Raises InputError."""
        self.credentials.take_from_url(url)
        answer = follow_redirects(HttpRequest(normalise(url)), self._send_until_whole)
        if answer.body and answer.body.startswith(GZIP_START):
            answer = answer._replace(
                body=unzipped_page(answer.body, answer.content_type, answer.url)
            )
        if answer.status not in GONE:
            answer.require_page()
        body = answer.body
        label, size = without_credentials(url), len(body or b"")
        return Capture(
            answer.url, label, body, size, times.now(), answer.status, answer.content_type
        )

    def _send_until_whole(self, request: HttpRequest) -> HttpResponse:
        for seconds in _SECONDS_BEFORE_RETRIES:
            with suppress(BrokenAnswerError):
                return self.send(request, may_be_page)
            time.sleep(seconds)
        return self.send(request, may_be_page)

    def send(
        self, request: HttpRequest, wanted: Wanted, receive: Receive | None = None
    ) -> HttpResponse:
        """One request, with no redirect followed. Raises InputError."""
        with self._explained():
            prepared = self._prepare(request)
            settings = self._settings_for(request.url)
            with self._adapter.send(prepared, timeout=self._timeout, **settings) as response:
                raw = response.raw
                if not request.is_anonymous:
                    self.credentials.receive(prepared, raw)
                answer = HttpResponse(
                    request.url, raw.status, raw.reason or "", response.headers, None
                )
                if not wanted(answer, b""):
                    _drain(raw)
                    return answer
                if receive:
                    receive(answer, _file_chunks(raw, request.url))
                    return answer
                has_marked_end = raw.length_remaining is not None or raw.chunked
                body = _read(raw, partial(wanted, answer))
        if body and not has_marked_end and _may_be_cut(body, answer):
            # Or else 304 would keep half a page for ever.
            for name in _VALIDATORS:
                response.headers.pop(name, None)
        return answer._replace(body=body)

    def _prepare(self, request: HttpRequest) -> requests.PreparedRequest:
        prepared = requests.PreparedRequest()
        prepared.method = request.verb
        # Set directly, or requests would spell it in its own way.
        prepared.url, prepared.body = request.url, request.body
        prepared.headers = requests.structures.CaseInsensitiveDict(self._headers)
        prepared.headers.update(request.headers)
        if request.body is not None:
            prepared.headers["Content-Length"] = str(len(request.body))
        if request.is_anonymous:
            prepared.headers.update(self.credentials.for_all)
        else:
            self.credentials.apply(prepared)
        return prepared

    def _settings_for(self, url: str) -> Any:
        """Proxies and certificates from the environment, which is slow to read."""
        origin = origin_of(url)
        if origin not in self._settings:
            with requests.Session() as session:
                self._settings[origin] = session.merge_environment_settings(
                    url, {}, True, None, None
                )
        return self._settings[origin]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CutBodyError as error:
            raise BrokenAnswerError(str(error)) from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise self._explain(error) from None

    def _explain(self, error: BaseException) -> InputError:
        is_in_chunks = False
        while cause := error.__cause__ or error.__context__:
            is_in_chunks |= isinstance(error, http.client.IncompleteRead)
            error = cause
        if isinstance(error, TimeoutError):
            return TransientError(f"no answer within {self._timeout:g} s; --timeout waits longer")
        if isinstance(error, ValueError if is_in_chunks else ChunkSizeError):
            return BrokenAnswerError("the answer is garbled: a chunk of it has no valid size")
        if isinstance(error, _CUT_OFF):
            return BrokenAnswerError("the connection closed before the end of the page")
        if isinstance(error, http.client.HTTPException | urllib3.exceptions.InvalidHeader):
            return BrokenAnswerError("the answer is garbled: it is not valid HTTP")
        message = without_credentials(str(getattr(error, "strerror", None) or error))
        return (TransientError if isinstance(error, ConnectionError) else InputError)(message)


def adapter_for(confinement: Confinement) -> ExactAdapter:
    """For URLs that the user named one by one."""
    if confinement.allows_private_network:
        return ExactAdapter()
    return GuardedAdapter(AddressGuard(confinement), connections=1)


def _drain(raw: Any) -> None:
    """Reads a short unwanted body, which keeps its connection open."""
    if raw.length_remaining is not None and raw.length_remaining <= _WORTH_DRAINING:
        with suppress(urllib3.exceptions.HTTPError, TooSlowError):
            while raw.read1(_WORTH_DRAINING, decode_content=False):
                pass


def _may_be_cut(body: bytes, answer: HttpResponse) -> bool:
    """For a body that ends where its connection does. Compressed data and XML show their ends."""
    is_plain = "Content-Encoding" not in answer.headers and not body.startswith(GZIP_START)
    is_xml = media_type(answer.content_type).endswith("/xml") or body.startswith(b"<?xml")
    return is_plain and not is_xml and b"</html>" not in body[-START_BYTES:].lower()


def _file_chunks(raw: Any, url: str) -> Iterator[bytes]:
    time_limit = raw._original_response.time_limit

    def sent() -> Iterator[bytes]:
        while chunk := raw.read1(_CHUNK_BYTES, decode_content=False):
            time_limit.allow(len(chunk))
            yield chunk

    codings = (raw.headers.get(name, "") for name in ("Content-Encoding", "Transfer-Encoding"))
    return decode_file(sent(), ",".join(codings), url)


def _read(raw: Any, wanted: Callable[[bytes], bool]) -> bytes | None:
    require_page_size(raw.length_remaining or 0)
    body = bytearray()
    sent = iter(lambda: raw.read1(_CHUNK_BYTES, decode_content=False) or b"", b"")
    codings = (raw.headers.get(name, "") for name in ("Content-Encoding", "Transfer-Encoding"))
    for chunk in decode_chunks(sent, ",".join(codings)):
        is_start_complete = len(body) < START_BYTES <= len(body) + len(chunk)
        body += chunk
        if is_start_complete and not wanted(bytes(body[:START_BYTES])):
            return None
        require_page_size(len(body))
    return bytes(body)
