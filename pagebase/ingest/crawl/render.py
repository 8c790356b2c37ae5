"""A page as Chromium shows it after its scripts ran.

Chromium has no network of its own. Each of its requests is handed to the crawl's downloader, so
the address guard, the limits and the rules for credentials hold for scripts too.
"""

from __future__ import annotations

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple

from pagebase.errors import InputError, PagebaseError, UsageError
from pagebase.extras import needs_extra
from pagebase.ingest.cleaning.decoding import settle_encoding
from pagebase.ingest.cleaning.html_input import parse_html
from pagebase.ingest.crawl.settings import Settings
from pagebase.ingest.download import Answer, Downloader, Request, follow_redirects
from pagebase.ingest.links import origin_of, resolve

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page, Route

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_NOT_NEEDED = ("image", "media", "font", "eventsource", "ping")
_SET_BY_DOWNLOADER = ("accept-encoding", "content-length", "host", "user-agent")
_ABOUT_TRANSFER = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_READ_BY_SCRIPTS = ("fetch", "xhr")
_MOST_REQUESTS_PER_PAGE = 500
# Requests are served one by one, and Playwright's own timeouts wait behind them.
_TIMEOUTS_PER_PAGE = 10
# A page that polls never goes quiet.
_LONGEST_SETTLING_SECONDS = 10
_SERIALISE = """root => {
    const type = root.ownerDocument.doctype;
    return (type ? new XMLSerializer().serializeToString(type) : "") + root.outerHTML;
}"""


class Rendered(NamedTuple):
    """`html` starts with a byte-order mark. `departures` are where scripts tried to go."""

    html: bytes
    departures: list[str]


class Renderer:
    """Playwright must be used from one thread, which has no event loop, so this has its own."""

    def __init__(self, downloader: Downloader, settings: Settings) -> None:
        self._downloader = downloader
        self._settings = settings
        self._opened = ExitStack()
        self._thread = ThreadPoolExecutor(1)
        try:
            self._browser = self._thread.submit(self._launch).result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._thread.submit(self._opened.close).result()
        self._thread.shutdown()

    def render(self, answer: Answer) -> Rendered:
        return self._thread.submit(self._render, answer).result()

    def _launch(self) -> Browser:
        with needs_extra("render", "--render"):
            from playwright.sync_api import Error, sync_playwright
        playwright = self._opened.enter_context(sync_playwright())
        try:
            browser = playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, _PROGRAMS)), None),
                args=_NO_NETWORK,
                chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root.
            )
        except Error as error:
            raise PagebaseError(
                f"--render cannot start Chromium ({_first_line(error)}): "
                "put chromium on PATH, or run `playwright install chromium`"
            ) from None
        if self._settings.wait_for is not None:
            try:
                browser.new_page().evaluate(
                    "path => void document.evaluate(path, document, null, 9)",
                    self._settings.wait_for,
                )
            except Error:
                raise UsageError(
                    "--wait-for takes a path in the browser's XPath 1.0, such as //table//td"
                ) from None
        return browser

    def _render(self, answer: Answer) -> Rendered:
        from playwright.sync_api import Error
        from playwright.sync_api import TimeoutError as TimedOut

        seconds, wait_for = self._settings.timeout, self._settings.wait_for
        problem = f"its scripts did not finish within {seconds:g} s"
        try:
            with self._browser.new_context(service_workers="block") as context:
                context.set_default_timeout(seconds * 1000)
                page = context.new_page()
                document = _as_utf8(answer, self._settings)
                network = _Network(self._downloader, page, document, seconds * _TIMEOUTS_PER_PAGE)
                context.route("**/*", network.serve)
                page.goto(answer.url, wait_until="commit")
                if wait_for is None:
                    with suppress(TimedOut):
                        settling = min(seconds, _LONGEST_SETTLING_SECONDS)
                        page.wait_for_load_state("networkidle", timeout=settling * 1000)
                else:
                    problem = f"--wait-for found nothing within {seconds:g} s"
                    page.wait_for_function(
                        "path => document.readyState != 'loading'"
                        " && document.evaluate(path, document, null, 3).booleanValue",
                        arg=wait_for,
                        polling=50,
                    )
                html = page.locator("xpath=/*").evaluate(_SERIALISE)
        except TimedOut:
            raise InputError(f"{problem}; --timeout waits longer") from None
        except Error as error:
            raise InputError(f"Chromium could not show it: {_first_line(error)}") from None
        if network.is_overdue:
            raise InputError("what its scripts ask for comes too slowly; --timeout waits longer")
        return Rendered(html.encode("utf-8-sig", "replace"), network.departures)


class _Network:
    """Answers the requests of one page."""

    def __init__(
        self, downloader: Downloader, page: Page, document: Answer, seconds: float
    ) -> None:
        self._downloader = downloader
        self._page = page
        self._document: Answer | None = document
        self._origin = origin_of(document.url)
        self._count = 0
        self._deadline = time.monotonic() + seconds
        self.is_overdue = False
        self.departures: list[str] = []

    def serve(self, route: Route) -> None:
        from playwright.sync_api import Error

        # The page may have closed meanwhile.
        with suppress(Error):
            try:
                answer = self._answer(route)
            except PagebaseError:
                answer = None
            if answer is None:
                route.abort("aborted")
                return
            headers = {name.lower(): value for name, value in answer.headers.items()}
            headers = {name: headers[name] for name in headers if name not in _ABOUT_TRANSFER}
            # Playwright would otherwise let a page read every other site.
            headers.setdefault("access-control-allow-origin", "none")
            self._share_cookies(answer.url)
            route.fulfill(status=answer.status, headers=headers, body=answer.body or b"")

    def _answer(self, route: Route) -> Answer | None:
        asked = route.request
        if self._document:
            document, self._document = self._document, None
            return document
        url = resolve(asked.url, asked.url)
        self._count += 1
        if (
            url is None
            or asked.resource_type in _NOT_NEEDED
            or self._count > _MOST_REQUESTS_PER_PAGE
        ):
            return None
        if asked.is_navigation_request():
            # A frame is a page of its own, and so is where a script leaves to.
            if asked.frame is self._page.main_frame:
                self.departures.append(url)
            return None
        # Other requests may be served during this call, so the time is checked after it.
        given = asked.all_headers()
        if time.monotonic() > self._deadline:
            self.is_overdue = True
            return None
        headers = {name: given[name] for name in given if name not in _SET_BY_DOWNLOADER}
        request = Request(url, asked.post_data_buffer, headers, asked.method)
        answer = follow_redirects(request, lambda hop: self._downloader.send(hop, _unless_redirect))
        # Chromium sees no redirect, so it cannot tell that another site has answered.
        is_foreign = origin_of(answer.url) not in (origin_of(url), self._origin)
        is_shared = answer.headers.get("Access-Control-Allow-Origin") in ("*", self._origin)
        if asked.resource_type in _READ_BY_SCRIPTS and is_foreign and not is_shared:
            return None
        return answer

    def _share_cookies(self, url: str) -> None:
        """Scripts read tokens from the cookies that the server has set."""
        if cookies := self._downloader.readable_cookies(url):
            root = resolve("/", url)
            self._page.context.add_cookies(
                [{"name": name, "value": value, "url": root} for name, value in cookies.items()]
            )


def _unless_redirect(answer: Answer, _: bytes) -> bool:
    return not 300 <= answer.status < 400


def _as_utf8(answer: Answer, settings: Settings) -> Answer:
    """So that Chromium reads the page in the same encoding as `add` would."""
    body, is_utf8 = settle_encoding(answer.body or b"", settings.encoding, answer.content_type)
    if not is_utf8:
        body, _ = settle_encoding(body, parse_html(body, is_utf8=False).encoding, None)
    headers = {name: it for name, it in answer.headers.items() if name.lower() != "content-type"}
    return answer._replace(body=body, headers=headers | {"Content-Type": "text/html;charset=utf-8"})


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
