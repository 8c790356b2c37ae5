"""Fetching one URL, within limits of size and time."""

import time
from email.message import Message
from importlib.metadata import version

import requests
import urllib3

from pagebase.errors import InputError
from pagebase.ingest.inputs import Capture, require_page_size
from pagebase.store import times
from pagebase.store.urls import normalise, without_credentials

_GONE = (404, 410)
_WHOLE_BODY = (200, 201, 202, 203)
_MAX_REDIRECTS = 20
_CHUNK_BYTES = 1 << 16
# A server that sends a byte now and then is given up on after this many timeouts in all.
_TIMEOUTS_PER_DOWNLOAD = 10
# Servers often send pages that they do not recognise under these types.
_VAGUE_TYPES = ("text/plain", "application/octet-stream")


class Downloader:
    """Keeps connections and cookies from one URL to the next."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._session = requests.Session()
        self._session.max_redirects = _MAX_REDIRECTS
        self._session.headers["User-Agent"] = f"pagebase/{version('pagebase')}"
        self._session.headers["Accept"] = "text/html,application/xhtml+xml,*/*;q=0.8"
        self._session.hooks["response"].append(_drop_redirect_body)

    def close(self) -> None:
        self._session.close()

    def fetch(self, url: str) -> Capture:
        """The page at the end of the redirects. Raises InputError."""
        deadline = time.monotonic() + self._timeout * _TIMEOUTS_PER_DOWNLOAD
        try:
            with self._session.get(url, stream=True, timeout=self._timeout) as response:
                body = None if response.status_code in _GONE else _read(response, deadline)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise InputError(self._explain(error)) from None
        return Capture(
            url=normalise(response.url),
            label=without_credentials(url),
            body=body,
            size=len(body or b""),
            fetched=times.now(),
            status=response.status_code,
            content_type=response.headers.get("Content-Type"),
        )

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, requests.TooManyRedirects):
            return f"it redirects more than {_MAX_REDIRECTS} times"
        if isinstance(error, requests.exceptions.InvalidSchema):
            return "it redirects to an address that is not http or https"
        if isinstance(error, urllib3.exceptions.DecodeError):
            return "the body is not compressed as its Content-Encoding says"
        while cause := error.__cause__ or error.__context__:
            error = cause
        if isinstance(error, TimeoutError):
            return f"no answer within {self._timeout:g} s; --timeout waits longer"
        if isinstance(error, urllib3.exceptions.IncompleteRead):
            return "the connection closed before the end of the page"
        return without_credentials(str(getattr(error, "strerror", None) or error))


def _drop_redirect_body(response: requests.Response, **_: object) -> None:
    """requests would read it whole, whatever its size."""
    if response.is_redirect:
        response.close()


def _read(response: requests.Response, deadline: float) -> bytes:
    if response.status_code not in _WHOLE_BODY:
        raise InputError(f"the server answered {response.status_code} {response.reason}".strip())
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Type", "")
    media_type = header.get_content_type()
    if not (media_type.endswith(("html", "xml")) or media_type in _VAGUE_TYPES):
        raise InputError(f"it is {media_type}, not HTML or XML")
    require_page_size(response.raw.length_remaining or 0)
    body = bytearray()
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
        body += chunk
        require_page_size(len(body))
        if time.monotonic() > deadline:
            raise InputError("the server is sending it too slowly; --timeout waits longer")
    return bytes(body)
