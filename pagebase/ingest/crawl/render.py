"""A page as Chromium shows it after its scripts ran.

Chromium has no network of its own. Each of its requests is handed to the crawl's downloader, so
the address guard, the limits and the rules for credentials hold for scripts too.
"""

from __future__ import annotations

import asyncio
import json
import os
import secrets
import shutil
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pagebase.errors import InputError, PagebaseError, UsageError
from pagebase.extras import needs_extra
from pagebase.ingest.cleaning.decoding import decode_page, web_codec
from pagebase.ingest.crawl.browser_network import Clients, Network
from pagebase.ingest.crawl.browser_pictures import Pictures
from pagebase.ingest.crawl.browser_tab import Loading, Tab
from pagebase.ingest.crawl.captured import Captured
from pagebase.ingest.crawl.page_layout import Measured
from pagebase.ingest.crawl.politeness import PoliteClient, StoppedError
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.download import Downloader, HttpResponse

if TYPE_CHECKING:
    from playwright.async_api import Browser

_T = TypeVar("_T")

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MOST_PAGES_AT_ONCE = 8
# How long a page is watched after a trial scroll. The first page is most often the list.
_SECONDS_TO_GROW_AT_FIRST, _SECONDS_TO_GROW = 0.8, 0.0
_ENOUGH_GROWING_PAGES = 3


class Rendered(NamedTuple):
    """`html` starts with a byte-order mark. `departures` are where scripts tried to go.

    `loading` is set with --scroll or --click. Without --scroll, `grows` says that it would help.
    """

    html: bytes
    measured: Measured
    departures: list[str]
    captured: list[Captured]
    style_sheets: list[HttpResponse]
    loading: Loading | None
    grows: bool = False


class Renderer:
    """Threads may share one. Playwright runs on a thread of its own, with an event loop."""

    def __init__(
        self, downloader: Downloader, polite: PoliteClient, settings: CrawlSettings
    ) -> None:
        self._downloader = downloader
        self._polite = polite
        self._pictures = Pictures(downloader)
        self._settings = settings
        self._opened = AsyncExitStack()
        self._room = asyncio.Semaphore(_MOST_PAGES_AT_ONCE)
        self._rendering: set[asyncio.Task[Any]] = set()
        self._tried = self._growing = 0
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._browser = self._submit(self._launch()).result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._submit(self._close()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def render(self, answer: HttpResponse, *, is_stored: bool = True) -> Rendered:
        """The calling thread makes the page's requests, so they count towards --concurrency.

        A page that is only read, such as a form's, is not asked for more.
        """
        calls: SimpleQueue[tuple[Callable[[], HttpResponse], Future[HttpResponse]] | None]
        calls = SimpleQueue()

        def off_loop(call: Callable[[], HttpResponse]) -> asyncio.Future[HttpResponse]:
            future: Future[HttpResponse] = Future()
            calls.put((call, future))
            if rendered.done():
                future.cancel()
            return asyncio.wrap_future(future)

        clients = Clients(self._downloader, self._polite, self._pictures, off_loop)
        rendered = self._submit(self._render(answer, clients, is_stored))
        rendered.add_done_callback(lambda _: calls.put(None))
        while task := calls.get():
            call, future = task
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except StoppedError:
                    rendered.cancel()
                    raise
                except Exception as error:
                    future.set_exception(error)
        return rendered.result()

    def _submit(self, work: Coroutine[Any, Any, _T]) -> Future[_T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _close(self) -> None:
        for task in self._rendering:
            task.cancel()
        await self._opened.aclose()
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)

    async def _launch(self) -> Browser:
        with needs_extra("render", "--render"):
            from playwright.async_api import Error, async_playwright
        playwright = await self._opened.enter_async_context(async_playwright())
        try:
            browser = await playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, _PROGRAMS)), None),
                args=_NO_NETWORK,
                chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root.
            )
        except Error as error:
            raise PagebaseError(
                f"--render cannot start Chromium ({_first_line(error)}): "
                "put chromium on PATH, or run `playwright install chromium`"
            ) from None
        for option, path, example in (
            ("--wait-for", self._settings.wait_for, "//table//td"),
            ("--click", self._settings.click, "//button[. = 'More']"),
        ):
            if path is not None:
                page = await browser.new_page()
                try:
                    await page.evaluate("it => void document.evaluate(it, document, null, 9)", path)
                except Error:
                    raise UsageError(
                        f"{option} takes a path in the browser's XPath 1.0, such as {example}"
                    ) from None
                await page.close()
        return browser

    async def _render(self, answer: HttpResponse, clients: Clients, is_stored: bool) -> Rendered:
        from playwright.async_api import Error
        from playwright.async_api import TimeoutError as TimedOut

        settings, task = self._settings, asyncio.current_task()
        assert task
        self._rendering.add(task)
        try:
            async with self._room, AsyncExitStack() as stack:
                context = await stack.enter_async_context(
                    await self._browser.new_context(
                        service_workers="block", viewport={"width": 1280, "height": 720}
                    )
                )
                page = await context.new_page()
                session = await context.new_cdp_session(page)
                network = Network(session, _with_charset(answer, settings), clients, settings)
                stack.callback(network.stop)
                await network.start()
                await page.goto(answer.url, wait_until="commit", timeout=settings.timeout * 1000)
                return await self._read(Tab(session, network, settings), network, is_stored)
        except (TimedOut, TimeoutError):
            raise self._too_slow("its scripts did not finish") from None
        except Error as error:
            raise InputError(f"Chromium could not show it: {_first_line(error)}") from None
        finally:
            self._rendering.discard(task)

    async def _read(self, tab: Tab, network: Network, is_stored: bool) -> Rendered:
        settings, loading = self._settings, None
        if settings.wait_for is None:
            await tab.settle()
        else:
            try:
                await tab.wait_for(settings.wait_for)
            except TimeoutError:
                raise self._too_slow("--wait-for found nothing") from None
        if is_stored and (settings.scroll or settings.click) and not network.is_overdue:
            loading = await tab.load_more()
        mark = f"data-{secrets.token_hex(6)}"
        seen = json.loads(await tab.call("snapshot", mark))
        if network.is_overdue:
            raise InputError("what its scripts ask for comes too slowly; --timeout waits longer")
        loss = network.vital_loss or (seen["showsNothing"] and network.lost_script)
        if loss and settings.wait_for is None:
            raise InputError(
                f"it needs {loss}; with --wait-for, it is stored if that path is found"
            )
        measured = Measured(seen["html"], mark, seen["boxes"], seen["styles"])
        departures = [*network.departures, *seen["frameAddresses"]]
        answers = [*network.captured], [*network.style_sheets]
        rendered = Rendered(measured.plain, measured, departures, *answers, loading)
        if is_stored and not settings.scroll and self._growing < _ENOUGH_GROWING_PAGES:
            return rendered._replace(grows=await self._grows(tab))
        return rendered

    async def _grows(self, tab: Tab) -> bool:
        """The page has been read by now, so nothing that goes wrong here may lose it."""
        from playwright.async_api import Error

        self._tried += 1
        with suppress(Error, InputError, TimeoutError):
            patience = _SECONDS_TO_GROW_AT_FIRST if self._tried == 1 else _SECONDS_TO_GROW
            if await tab.grows_on_scrolling(patience):
                self._growing += 1
                return True
        return False

    def _too_slow(self, problem: str) -> InputError:
        return InputError(f"{problem} within {self._settings.timeout:g} s; --timeout waits longer")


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
