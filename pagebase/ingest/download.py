"""Fetching over HTTP, within limits of size and time."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

import requests
import urllib3

from pagebase import confinement
from pagebase.errors import InputError
from pagebase.ingest.crawl.guard import Guard, GuardedAdapter
from pagebase.ingest.credentials import Credentials
from pagebase.ingest.deadline import DeadlineAdapter, TooSlowError
from pagebase.ingest.inputs import (
    GZIP_START,
    START_BYTES,
    Capture,
    is_page_type,
    is_vague_type,
    media_type,
    require_page_size,
    starts_like_page,
    unzipped_page,
)
from pagebase.ingest.links import origin_of, resolve
from pagebase.store import times
from pagebase.store.urls import normalise, without_credentials

AGENT = "pagebase"
GONE = (404, 410)

_WHOLE_BODY = (200, 201, 202, 203)
_REDIRECTS = (301, 302, 303, 307, 308)
_REDIRECTS_WITH_BODY = (307, 308)
_MAX_REDIRECTS = 20
_CHUNK_BYTES = 1 << 18
_WORTH_DRAINING = 1 << 14
_ASCII = "".join(map(chr, range(32, 127)))


class TransientError(InputError):
    """The same request may well succeed later."""


class NotAPageError(InputError):
    """The answer is sound, but neither HTML nor XML."""

    def __init__(self, content_type: str | None) -> None:
        super().__init__(f"it is {media_type(content_type) or 'of no type'}, not HTML or XML")


class Request(NamedTuple):
    """`url` is normalised. A request with a body is a POST, unless `method` says otherwise."""

    url: str
    body: bytes | None = None
    headers: Mapping[str, str] = {}
    method: str | None = None


class Answer(NamedTuple):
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
        return self.status in _WHOLE_BODY

    def refusal(self) -> InputError:
        return InputError(f"the server answered {self.status} {self.reason}".strip())


Wanted = Callable[[Answer, bytes], bool]
"""Whether to read on, given the headers and the body's first bytes, which are none at first."""


def may_be_page(answer: Answer, _: bytes) -> bool:
    kind = answer.content_type
    return answer.is_whole and (is_page_type(kind) or is_vague_type(kind))


def looks_like_page(answer: Answer, start: bytes) -> bool:
    """Stricter: under a vague type, a body has to start like a document."""
    if start and not is_page_type(answer.content_type):
        return start.startswith(GZIP_START) or starts_like_page(start)
    return may_be_page(answer, start)


def follow_redirects(request: Request, send: Callable[[Request], Answer]) -> Answer:
    """Calls `send` for each hop, and returns the last answer."""
    for _ in range(_MAX_REDIRECTS + 1):
        answer = send(request)
        if answer.status not in _REDIRECTS or "Location" not in answer.headers:
            return answer
        # Headers are read as Latin-1, so this keeps the bytes that the server sent.
        location = quote(answer.headers["Location"], _ASCII, encoding="latin-1")
        url = resolve(location, request.url)
        if url is None:
            raise InputError("it redirects to an address that is not http or https")
        repeats = request.body is not None and answer.status in _REDIRECTS_WITH_BODY
        stays = origin_of(url) == origin_of(request.url)
        request = request._replace(url=url) if repeats and stays else Request(url)
    raise InputError(f"it redirects more than {_MAX_REDIRECTS} times")


class Downloader:
    """Keeps connections and cookies from one URL to the next. Threads may share one."""

    def __init__(
        self,
        timeout: float,
        credentials: Credentials | None = None,
        adapter: DeadlineAdapter | None = None,
    ) -> None:
        self._timeout = timeout
        self._credentials = credentials or Credentials()
        self._adapter = adapter or _default_adapter()
        self._headers = {
            **requests.utils.default_headers(),
            "User-Agent": f"{AGENT}/{version('pagebase')}",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
        }
        self._settings: dict[str, Any] = {}

    def close(self) -> None:
        self._adapter.close()

    def fetch(self, url: str) -> Capture:
        """The page at the end of the redirects. Raises InputError."""
        self._credentials.take_from_url(url)
        answer = follow_redirects(Request(normalise(url)), lambda hop: self.send(hop, may_be_page))
        body = answer.body
        if not (answer.is_whole or answer.status in GONE):
            raise answer.refusal()
        if body and body.startswith(GZIP_START):
            body = unzipped_page(body, answer.content_type)
        if answer.is_whole and body is None:
            raise NotAPageError(answer.content_type)
        label, size = without_credentials(url), len(body or b"")
        return Capture(
            answer.url, label, body, size, times.now(), answer.status, answer.content_type
        )

    def send(self, request: Request, wanted: Wanted) -> Answer:
        """One request, with no redirect followed. Raises InputError."""
        with self._explained():
            prepared = self._prepare(request)
            settings = self._settings_for(request.url)
            with self._adapter.send(prepared, timeout=self._timeout, **settings) as response:
                raw = response.raw
                self._credentials.receive(prepared, raw)
                answer = Answer(request.url, raw.status, raw.reason or "", response.headers, None)
                if wanted(answer, b""):
                    return answer._replace(body=_read(raw, partial(wanted, answer)))
                _drain(raw)
                return answer

    def readable_cookies(self, url: str) -> dict[str, str]:
        return self._credentials.readable_cookies(url)

    def _prepare(self, request: Request) -> requests.PreparedRequest:
        prepared = requests.PreparedRequest()
        prepared.method = request.method or ("GET" if request.body is None else "POST")
        # Set directly, or requests would spell it in its own way.
        prepared.url, prepared.body = request.url, request.body
        prepared.headers = requests.structures.CaseInsensitiveDict(self._headers)
        prepared.headers.update(request.headers)
        if request.body is not None:
            prepared.headers["Content-Length"] = str(len(request.body))
        self._credentials.apply(prepared)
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
        except urllib3.exceptions.DecodeError:
            raise InputError("the body is not compressed as its Content-Encoding says") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise self._explain(error) from None

    def _explain(self, error: BaseException) -> InputError:
        while cause := error.__cause__ or error.__context__:
            error = cause
        if isinstance(error, TimeoutError):
            return TransientError(f"no answer within {self._timeout:g} s; --timeout waits longer")
        if isinstance(error, urllib3.exceptions.IncompleteRead):
            return TransientError("the connection closed before the end of the page")
        message = without_credentials(str(getattr(error, "strerror", None) or error))
        return (TransientError if isinstance(error, ConnectionError) else InputError)(message)


def _default_adapter() -> DeadlineAdapter:
    if confinement.private_network_allowed:
        return DeadlineAdapter()
    return GuardedAdapter(Guard(()), connections=1)


def _drain(raw: Any) -> None:
    """Reads a short unwanted body, which keeps its connection open."""
    if raw.length_remaining is not None and raw.length_remaining <= _WORTH_DRAINING:
        with suppress(urllib3.exceptions.HTTPError, TooSlowError):
            while raw.read1(_WORTH_DRAINING, decode_content=False):
                pass


def _read(raw: Any, wanted: Callable[[bytes], bool]) -> bytes | None:
    require_page_size(raw.length_remaining or 0)
    body = bytearray()
    while chunk := raw.read1(_CHUNK_BYTES, decode_content=True):
        is_start_complete = len(body) < START_BYTES <= len(body) + len(chunk)
        body += chunk
        if is_start_complete and not wanted(bytes(body[:START_BYTES])):
            return None
        require_page_size(len(body))
    return bytes(body)
