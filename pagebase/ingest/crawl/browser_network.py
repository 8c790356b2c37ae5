"""Answers the requests of a page in Chromium, through the crawl's downloader.

It uses the DevTools protocol, since Playwright's routes see only the first hop of a redirect. So
Chromium follows redirects itself, knows where each answer came from, and applies CORS.
"""

from __future__ import annotations

import time
from base64 import b64decode, b64encode
from contextlib import suppress
from http.client import responses
from typing import TYPE_CHECKING, Any

from pagebase.errors import PagebaseError
from pagebase.ingest.fetching.credentials import Cookie
from pagebase.ingest.fetching.download import Downloader, HttpRequest, HttpResponse
from pagebase.ingest.fetching.links import resolve, resolve_header
from pagebase.urls import hostname_of, origin_of

if TYPE_CHECKING:
    from playwright.sync_api import Page

_NOT_NEEDED = ("Image", "Media", "Font", "EventSource", "Ping", "CSPViolationReport")
_DATA = ("Fetch", "XHR")
_SET_BY_DOWNLOADER = ("accept-encoding", "content-length", "host", "user-agent")
_ABOUT_TRANSFER = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_MOST_REQUESTS_PER_PAGE = 500
_PASSING_FAILURES = (408, 429, *range(500, 600))


class Network:
    """`vital_loss` names a failed request without which the page is taken to be incomplete, and
    `lost_script` any script that failed. Pages often outlive the scripts of other sites.
    """

    def __init__(
        self, downloader: Downloader, page: Page, document: HttpResponse, seconds: float
    ) -> None:
        self._downloader = downloader
        self._document = document
        self._main_frame: str | None = None
        self._count = 0
        self._deadline = time.monotonic() + seconds
        self._shared: dict[tuple[str, str, str], Cookie] = {}
        self._losses: dict[str, str] = {}
        self.is_overdue = False
        self.departures: list[str] = []
        self.lost_script: str | None = None
        self._session = page.context.new_cdp_session(page)
        self._session.on("Fetch.requestPaused", self._serve)
        self._session.send("Fetch.enable")

    @property
    def vital_loss(self) -> str | None:
        return next(iter(self._losses.values()), None)

    def _serve(self, asked: dict[str, Any]) -> None:
        from playwright.sync_api import Error

        reply = {"requestId": asked["requestId"]}
        # The page may have closed meanwhile.
        with suppress(Error):
            if answer := self._answer(asked):
                self._share_cookies(answer.url)
                with suppress(Error):
                    self._session.send("Fetch.fulfillRequest", reply | _fulfilment(answer))
                    return
            self._session.send("Fetch.failRequest", reply | {"errorReason": "Aborted"})

    def _answer(self, asked: dict[str, Any]) -> HttpResponse | None:
        if self._main_frame is None:
            self._main_frame = asked["frameId"]
            return self._document
        given, kind = asked["request"], asked["resourceType"]
        url = resolve(given["url"], given["url"])
        if url is None or kind in _NOT_NEEDED:
            return None
        self._count += 1
        if self._count > _MOST_REQUESTS_PER_PAGE:
            if kind == "Script":
                self._losses[""] = f"more than {_MOST_REQUESTS_PER_PAGE} requests"
            return None
        if kind == "Document":
            # A frame is a page of its own, and so is where a script leaves to.
            if asked["frameId"] == self._main_frame:
                self.departures.append(url)
            return None
        if time.monotonic() > self._deadline:
            self.is_overdue = True
            return None
        request = _request(url, given)
        try:
            answer = self._downloader.send(request, _unless_redirect)
        except PagebaseError as error:
            self._note_loss(request, kind, error, is_passing=True)
            return None
        # A script may have asked again.
        self._losses.pop(url, None)
        if answer.status >= 400:
            is_passing = answer.status in _PASSING_FAILURES
            self._note_loss(request, kind, answer.refusal(), is_passing=is_passing)
        return answer

    def _note_loss(
        self, request: HttpRequest, kind: str, error: PagebaseError, *, is_passing: bool
    ) -> None:
        loss = f"{request.url.partition('?')[0]}, which failed: {error}"
        is_own = hostname_of(request.url) == hostname_of(self._document.url)
        # Modules are asked for with an origin. One that is missing stops all that import it.
        is_module = kind == "Script" and "origin" in request.headers
        if is_own and kind in ("Script", *_DATA) and (is_passing or is_module):
            self._losses[request.url] = loss
        if kind == "Script":
            self.lost_script = self.lost_script or loss

    def _share_cookies(self, url: str) -> None:
        """Scripts read tokens from the cookies that the server has set."""
        from playwright.sync_api import Error

        origin = origin_of(url)
        for cookie in self._downloader.credentials.readable_cookies(url):
            key = (origin, cookie.name, cookie.path)
            if self._shared.get(key) == cookie:
                continue
            self._shared[key] = cookie
            fields = {"name": cookie.name, "value": cookie.value, "path": cookie.path}
            # One that Chromium rejects still goes to the server, from the downloader.
            with suppress(Error):
                self._session.send(
                    "Network.setCookie", fields | {"url": url, "secure": cookie.is_secure}
                )


def _request(url: str, given: dict[str, Any]) -> HttpRequest:
    headers = {name.lower(): value for name, value in given["headers"].items()}
    headers = {name: headers[name] for name in headers if name not in _SET_BY_DOWNLOADER}
    parts = [b64decode(part.get("bytes", "")) for part in given.get("postDataEntries", [])]
    has_body = parts or given["method"] in ("POST", "PUT", "PATCH")
    return HttpRequest(url, b"".join(parts) if has_body else None, headers, given["method"])


def _fulfilment(answer: HttpResponse) -> dict[str, Any]:
    headers = {name.lower(): " ".join(value.split()) for name, value in answer.headers.items()}
    if "location" in headers:
        headers["location"] = resolve_header(headers["location"], answer.url) or "about:blank"
    return {
        "responseCode": answer.status,
        "responsePhrase": responses.get(answer.status, "Unknown"),
        "responseHeaders": [
            {"name": name, "value": value}
            for name, value in headers.items()
            if name not in _ABOUT_TRANSFER
        ],
        "body": b64encode(answer.body or b"").decode(),
    }


def _unless_redirect(answer: HttpResponse, _: bytes) -> bool:
    return not 300 <= answer.status < 400
