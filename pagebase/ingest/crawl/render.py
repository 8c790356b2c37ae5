"""A page as Chromium shows it after its scripts ran.

Chromium has no network of its own. Each of its requests is handed to the crawl's downloader, so
the address guard, the limits and the rules for credentials hold for scripts too.
"""

from __future__ import annotations

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple

from pagebase.errors import InputError, PagebaseError, UsageError
from pagebase.extras import needs_extra
from pagebase.ingest.cleaning.decoding import decode_page, web_codec
from pagebase.ingest.crawl.browser_network import Network
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.download import Downloader, HttpResponse

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Requests are served one by one, and Playwright's own timeouts wait behind them.
_TIMEOUTS_PER_PAGE = 10
# A page that polls never goes quiet.
_LONGEST_SETTLING_SECONDS = 10
_SERIALISE = """root => {
    const type = root.ownerDocument.doctype, shadowRoots = [];
    const collect = tree => tree.querySelectorAll("*").forEach(({shadowRoot}) => {
        if (shadowRoot) { shadowRoots.push(shadowRoot); collect(shadowRoot); }
    });
    collect(root);
    const html = shadowRoots.length && root.getHTML
        ? root.cloneNode().outerHTML.replace(/<\\/html>$/, end => root.getHTML({shadowRoots}) + end)
        : root.outerHTML;
    return (type ? new XMLSerializer().serializeToString(type) : "") + html;
}"""
_SHOWS_NOTHING = """root => !root.ownerDocument.body?.innerText.trim()
    && !root.querySelector("a[href], img, form, frame, iframe, meta[http-equiv=refresh i]")"""


class Rendered(NamedTuple):
    """`html` starts with a byte-order mark. `departures` are where scripts tried to go."""

    html: bytes
    departures: list[str]


class Renderer:
    """Playwright must be used from one thread, which has no event loop, so this has its own."""

    def __init__(self, downloader: Downloader, settings: CrawlSettings) -> None:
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

    def render(self, answer: HttpResponse) -> Rendered:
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

    def _render(self, answer: HttpResponse) -> Rendered:
        from playwright.sync_api import Error
        from playwright.sync_api import TimeoutError as TimedOut

        seconds, wait_for = self._settings.timeout, self._settings.wait_for
        problem = f"its scripts did not finish within {seconds:g} s"
        try:
            with self._browser.new_context(service_workers="block") as context:
                context.set_default_timeout(seconds * 1000)
                page = context.new_page()
                document = _with_charset(answer, self._settings)
                network = Network(self._downloader, page, document, seconds * _TIMEOUTS_PER_PAGE)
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
                loss = network.vital_loss
                if network.lost_script and page.locator("xpath=/*").evaluate(_SHOWS_NOTHING):
                    loss = loss or network.lost_script
        except TimedOut:
            raise InputError(f"{problem}; --timeout waits longer") from None
        except Error as error:
            raise InputError(f"Chromium could not show it: {_first_line(error)}") from None
        if network.is_overdue:
            raise InputError("what its scripts ask for comes too slowly; --timeout waits longer")
        if loss and wait_for is None:
            raise InputError(
                f"it needs {loss}; with --wait-for, it is stored if that path is found"
            )
        return Rendered(html.encode("utf-8-sig", "replace"), network.departures)


def _with_charset(answer: HttpResponse, settings: CrawlSettings) -> HttpResponse:
    """So that Chromium reads the page as `add` would.

    It keeps its encoding if Chromium knows that, since its scripts and queries go by it.
    """
    body = answer.body or b""
    decoded = decode_page(body, settings.encoding, answer.content_type)
    label = decoded.encoding
    if not web_codec(label) or label.startswith("utf"):
        body, label = decoded.utf8, "utf-8"
    # A refresh is followed as a link.
    replaced = ("content-type", "refresh")
    headers = {name: it for name, it in answer.headers.items() if name.lower() not in replaced}
    return answer._replace(
        body=body, headers=headers | {"Content-Type": f"text/html;charset={label}"}
    )


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
