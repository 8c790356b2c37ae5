"""One page in Chromium: waiting for it, asking it for more, and calling our scripts in it."""

from __future__ import annotations

import asyncio
import json
import re
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pagebase.errors import InputError
from pagebase.ingest.crawl.browser_network import Network
from pagebase.ingest.crawl.settings import CrawlSettings

if TYPE_CHECKING:
    from playwright.async_api import CDPSession

MOST_ELEMENTS = 200_000
"""No more is asked of a page that has so many."""

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 0.5
_QUIET_SECONDS_BETWEEN_LOADS = 0.1
# A page that polls never goes quiet.
_LONGEST_SETTLING_SECONDS = 10
_TIMEOUTS_TO_LOAD = 3
# Scripts may wait on a timer before they ask for more.
_PATIENCE_SECONDS = 2.0
# A spinner or a label may go without the list having lost anything.
_FEWEST_DROPPED = 5


class Loading(NamedTuple):
    """How --scroll and --click ended. `cap` names the one that was met, if one was."""

    loads: int
    cap: str | None
    has_clicked: bool
    drops_content: bool


@cache
def _scripts() -> str:
    """The files are modules for the sake of their checks, and run here as one plain script."""
    files = sorted(Path(__file__).with_name("browser_scripts").glob("*.js"))
    return re.sub(r"(?m)^export ", "", "\n".join(file.read_text("utf-8") for file in files))


class Tab:
    """Each method raises TimeoutError if the page's own scripts keep the browser busy."""

    def __init__(self, session: CDPSession, network: Network, settings: CrawlSettings) -> None:
        self._session = session
        self._network = network
        self._settings = settings
        self._world: int | None = None
        self._loading_until = time.monotonic() + settings.timeout * _TIMEOUTS_TO_LOAD

    async def call(self, function: str, *arguments: object) -> Any:
        """Calls a function of `browser_scripts`."""
        async with asyncio.timeout(self._settings.timeout):
            if self._world is None:
                place = {"frameId": self._network.main_frame}
                world = await self._session.send("Page.createIsolatedWorld", place)
                self._world = world["executionContextId"]
                await self._evaluate(_scripts())
            return await self._evaluate(f"{function}(...{json.dumps(arguments)})")

    async def _evaluate(self, expression: str) -> Any:
        options = {"contextId": self._world, "returnByValue": True, "awaitPromise": True}
        reply = await self._session.send("Runtime.evaluate", {"expression": expression, **options})
        if "exceptionDetails" in reply:
            cause = reply["result"].get("description", "").partition("\n")[0]
            raise InputError(f"Chromium could not show it: {cause}")
        return reply["result"].get("value")

    async def wait_for(self, path: str) -> None:
        """The time that its requests take does not count, as they are served one by one."""
        started = self._network.idle_seconds
        while not await self.call("isFound", path):
            if self._network.idle_seconds - started > self._settings.timeout:
                raise TimeoutError
            await asyncio.sleep(_POLL_SECONDS)
            await self._show_pictures()
        await self._show_pictures()
        end = time.monotonic() + _LONGEST_SETTLING_SECONDS
        while self._network.serves_only_pictures and time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)

    async def _show_pictures(self) -> None:
        """Pictures wait until the page is parsed, and can tell which of them it gives a size."""
        if count := len(self._network.held_pictures):
            if (unsized := await self.call("unsizedPictures")) is not None:
                self._network.show_pictures(count, set(unsized))

    async def settle(self, quiet_seconds: float = _QUIET_SECONDS) -> None:
        """Waits until the network is quiet, or else for the requests that are under way.

        The time counts from the page's load event, since many scripts start only then.
        """
        longest = min(self._settings.timeout, _LONGEST_SETTLING_SECONDS)
        end = time.monotonic() + longest
        while time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)
            await self._show_pictures()
            if time.monotonic() < self._loading_until:
                if await self.call("isLoaded"):
                    self._loading_until = 0
                end = time.monotonic() + longest
            if self._network.quiet_seconds >= quiet_seconds and await self._is_still(quiet_seconds):
                return
        await self._network.served()

    async def _is_still(self, quiet_seconds: float) -> bool:
        """A busy page answers late, and may have sent a request by then."""
        if not await self.call("isFound", "/*") or self._network.held_pictures:
            return False
        return self._network.quiet_seconds >= quiet_seconds

    async def load_more(self) -> Loading:
        """Scrolls and clicks, as the settings say, until nothing comes or a cap is met."""
        settings, path = self._settings, self._settings.click
        loads, idle_clicks, has_clicked, cap = 0, 0, False, None
        survey = await self.call("survey")
        while True:
            self._network.renew_limits()
            if settings.scroll:
                await self.call("scrollDown")
            is_clicked = bool(path and await self.call("click", path))
            has_clicked |= is_clicked
            if not (settings.scroll or has_clicked):
                break
            # The last control gets the time that all of them may need.
            has_next = bool(path and await self.call("canClick", path))
            survey = await self._survey_when_grown(0 if has_next else _PATIENCE_SECONDS)
            loads += survey["isNew"]
            idle_clicks += not survey["isNew"]
            if not (survey["isNew"] or (path and await self.call("canClick", path))):
                break
            if max(loads, idle_clicks) >= settings.max_loads:
                cap = f"the cap of {settings.max_loads:,} loads; --max-loads raises it"
            elif survey["elements"] >= MOST_ELEMENTS:
                cap = f"the cap of {MOST_ELEMENTS:,} elements"
            if cap:
                await self.settle()
                break
        await self.call("scrollBack")
        drops_content = survey["dropped"] >= max(_FEWEST_DROPPED, survey["shown"] / 4)
        return Loading(loads, cap, has_clicked, drops_content)

    async def grows_on_scrolling(self, patience: float) -> bool:
        before = await self.call("survey")
        await self.call("scrollDown")
        after = await self._survey_when_grown(patience)
        return bool(after["isNew"] and after["elements"] > before["elements"])

    async def _survey_when_grown(self, patience: float) -> dict[str, Any]:
        """Or else when the page has had so many seconds, beside those that its requests took."""
        started, last = self._network.idle_seconds, time.monotonic() + _LONGEST_SETTLING_SECONDS
        while True:
            await self.settle(_QUIET_SECONDS_BETWEEN_LOADS)
            is_last = self._network.idle_seconds - started >= patience or time.monotonic() > last
            survey: dict[str, Any] = await self.call("survey")
            if survey["isNew"] or is_last:
                return survey
