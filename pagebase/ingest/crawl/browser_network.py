"""Answers the requests of a page in Chromium, through the crawl's downloader.

It uses the DevTools protocol, since Playwright's routes see only the first hop of a redirect. So
Chromium follows redirects itself, knows where each answer came from, and applies CORS.
"""

from __future__ import annotations

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from functools import partial
from http.client import responses
from typing import TYPE_CHECKING, Any, NamedTuple

from pagebase.errors import PagebaseError
from pagebase.ingest.crawl.browser_pictures import SHAPELESS, UNMEASURED, Pictures
from pagebase.ingest.crawl.captured import Captured, is_captured
from pagebase.ingest.crawl.politeness import PoliteClient
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.credentials import Cookie
from pagebase.ingest.fetching.download import Downloader, HttpRequest, HttpResponse, referrer
from pagebase.ingest.fetching.links import resolve, resolve_header
from pagebase.urls import hostname_of, origin_of

if TYPE_CHECKING:
    from playwright.async_api import CDPSession

_NOT_NEEDED = ("Image", "Media", "Font", "EventSource", "Ping", "CSPViolationReport")
_DATA = ("Fetch", "XHR")
_SET_BY_DOWNLOADER = ("accept-encoding", "content-length", "host", "user-agent")
_ABOUT_TRANSFER = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_MOST_REQUESTS_PER_PAGE = 500
_MOST_FRAMES_PER_PAGE = 20
_MOST_PICTURES_MEASURED = 200
_TIMEOUTS_PER_PAGE = 10
_PASSING_FAILURES = (408, 429, *range(500, 600))


class Clients(NamedTuple):
    """`off_loop` makes a call that blocks, on another thread."""

    downloader: Downloader
    polite: PoliteClient
    pictures: Pictures
    off_loop: Callable[[Callable[[], HttpResponse]], Awaitable[HttpResponse]]


class Network:
    """Serves one request at a time.

    `vital_loss` names a failed request without which the page is taken to be incomplete, and
    `lost_script` any script that failed. Pages often outlive the scripts of other sites.
    `held_pictures` has the ID and URL of each request that waits for `show_pictures`.
    """

    def __init__(
        self, session: CDPSession, document: HttpResponse, clients: Clients, settings: CrawlSettings
    ) -> None:
        self._session = session
        self._document = document
        self._clients = clients
        self._settings = settings
        self._turn = asyncio.Lock()
        self._waiting = self._frames = 0
        self._idle_since = time.monotonic()
        self._idle_before = 0.0
        self._shared: dict[tuple[str, str, str], Cookie] = {}
        self._losses: dict[str, str] = {}
        self._picture_tasks: set[asyncio.Task[None]] = set()
        self.main_frame: str | None = None
        self.is_overdue = False
        self.departures: list[str] = []
        self.style_sheets: list[HttpResponse] = []
        self.captured: list[Captured] = []
        self.lost_script: str | None = None
        self.held_pictures: list[tuple[str, str]] = []
        self.renew_limits()

    async def start(self) -> None:
        self._session.on("Fetch.requestPaused", self._serve)
        await self._session.send("Fetch.enable")

    def renew_limits(self) -> None:
        self._count = self._measured = 0
        self._measuring_seconds = 0.0
        self._deadline = time.monotonic() + self._settings.timeout * _TIMEOUTS_PER_PAGE

    def stop(self) -> None:
        """The requests that still wait are refused."""
        self._deadline = 0

    @property
    def vital_loss(self) -> str | None:
        return next(iter(self._losses.values()), None)

    @property
    def quiet_seconds(self) -> float:
        return 0 if self._waiting else time.monotonic() - self._idle_since

    @property
    def idle_seconds(self) -> float:
        """A clock that stands still while requests are served, until the page is overdue."""
        return self._idle_before + self.quiet_seconds + max(0, time.monotonic() - self._deadline)

    async def served(self) -> None:
        """Waits for the requests that have come so far."""
        async with self._turn:
            return

    @property
    def serves_only_pictures(self) -> bool:
        return 0 < len(self._picture_tasks) >= self._waiting

    def show_pictures(self, count: int, unsized: Collection[str]) -> None:
        """Answers the first `count` that are held. The page gives no size to the `unsized` URLs."""
        self._idle_before += self.quiet_seconds
        self._idle_since = time.monotonic()
        for request_id, url in self.held_pictures[:count]:
            task = asyncio.create_task(self._serve_picture(request_id, url, url in unsized))
            self._picture_tasks.add(task)
            task.add_done_callback(self._picture_tasks.discard)
        del self.held_pictures[:count]

    async def _serve_picture(self, request_id: str, url: str, is_unsized: bool) -> None:
        async with self._serving():
            answer = await self._measure(url) if is_unsized else SHAPELESS
            await self._reply(request_id, answer._replace(url=url))

    async def _measure(self, url: str) -> HttpResponse:
        pictures, started = self._clients.pictures, time.monotonic()
        if known := pictures.known(url):
            return known
        is_late = self._measuring_seconds > self._settings.timeout or started > self._deadline
        if is_late or self._measured >= _MOST_PICTURES_MEASURED:
            return UNMEASURED
        request = HttpRequest(
            url, headers={"Accept": "image/*"} | referrer(self._document.url, url)
        )
        answer = await self._clients.off_loop(partial(pictures.measure, request))
        self._measured += 1
        self._measuring_seconds += time.monotonic() - started
        return answer

    async def _serve(self, asked: dict[str, Any]) -> None:
        address = asked["request"]["url"]
        if asked["resourceType"] == "Image" and (url := resolve(address, address)):
            self.held_pictures.append((asked["requestId"], url))
            return
        async with self._serving():
            await self._reply(asked["requestId"], await self._answer(asked))

    @asynccontextmanager
    async def _serving(self) -> AsyncIterator[None]:
        from playwright.async_api import Error

        self._idle_before += self.quiet_seconds
        self._waiting += 1
        try:
            async with self._turn:
                # The page may have closed meanwhile.
                with suppress(Error):
                    yield
        finally:
            self._waiting -= 1
            self._idle_since = time.monotonic()

    async def _reply(self, request_id: str, answer: HttpResponse | None) -> None:
        from playwright.async_api import Error

        reply = {"requestId": request_id}
        if answer:
            await self._share_cookies(answer.url)
            with suppress(Error):
                await self._session.send("Fetch.fulfillRequest", reply | _fulfilment(answer))
                return
        await self._session.send("Fetch.failRequest", reply | {"errorReason": "Aborted"})

    async def _answer(self, asked: dict[str, Any]) -> HttpResponse | None:
        if self.main_frame is None:
            self.main_frame = asked["frameId"]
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
        if kind == "Document" and not self._admit_frame(url, asked["frameId"]):
            return None
        if time.monotonic() > self._deadline:
            self.is_overdue = True
            return None
        request = _request(url, given)
        # A frame is a page, so robots.txt and the delay hold for it.
        client = self._clients.polite if kind == "Document" else self._clients.downloader
        try:
            answer = await self._clients.off_loop(lambda: client.send(request, _unless_redirect))
        except PagebaseError as error:
            self._note_loss(request, kind, error, is_passing=True)
            return None
        # A script may have asked again.
        self._losses.pop(url, None)
        if answer.status >= 400:
            is_passing = answer.status in _PASSING_FAILURES
            self._note_loss(request, kind, answer.refusal(), is_passing=is_passing)
            return None if kind == "Document" else answer
        if kind == "Stylesheet" and self._settings.assets:
            self.style_sheets.append(answer)
        if kind in _DATA and is_captured(answer, self._settings):
            self.captured.append(Captured(request, answer))
        return answer

    def _admit_frame(self, url: str, frame: str) -> bool:
        """Another origin's frame is a page of its own, and so is where a script leaves to."""
        if frame == self.main_frame:
            self.departures.append(url)
            return False
        if origin_of(url) != origin_of(self._document.url):
            return False
        self._frames += 1
        return self._frames <= _MOST_FRAMES_PER_PAGE

    def _note_loss(
        self, request: HttpRequest, kind: str, error: PagebaseError, *, is_passing: bool
    ) -> None:
        loss = f"{request.url.partition('?')[0]}, which failed: {error}"
        is_own = hostname_of(request.url) == hostname_of(self._document.url)
        # Modules are asked for with an origin. One that is missing stops all that import it.
        is_module = kind == "Script" and "origin" in request.headers
        if is_own and kind in ("Script", "Stylesheet", *_DATA) and (is_passing or is_module):
            self._losses[request.url] = loss
        if kind == "Script":
            self.lost_script = self.lost_script or loss

    async def _share_cookies(self, url: str) -> None:
        """Scripts read tokens from the cookies that the server has set."""
        from playwright.async_api import Error

        origin = origin_of(url)
        for cookie in self._clients.downloader.credentials.readable_cookies(url):
            key = (origin, cookie.name, cookie.path)
            if self._shared.get(key) == cookie:
                continue
            self._shared[key] = cookie
            fields = {"name": cookie.name, "value": cookie.value, "path": cookie.path}
            # One that Chromium rejects still goes to the server, from the downloader.
            with suppress(Error):
                await self._session.send(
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
