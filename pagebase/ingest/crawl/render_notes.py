"""What a crawl tells the user about pages that scripts build."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.script_shells import is_script_shell

if TYPE_CHECKING:
    from pagebase.ingest.crawl.render import Rendered

_PAGES_CHECKED = 50


class RenderNotes:
    """Each note stands once, with the pages that it is about."""

    def __init__(self, settings: CrawlSettings) -> None:
        self._settings = settings
        self._pages = defaultdict[str, list[str]](list)
        self._checked = self._rendered = 0
        self._has_clicked = self._has_captured = False
        ways = {"--scroll": settings.scroll, "--click": settings.click}
        self._ways = " and ".join(name for name, is_on in ways.items() if is_on)

    def note_plain(self, url: str, xml: bytes) -> None:
        self._checked += 1
        if self._checked <= _PAGES_CHECKED and not self._settings.render and is_script_shell(xml):
            self._pages[
                "an empty script shell seems to be all there is on {}; --render runs the scripts"
            ].append(url)

    def note_rendered(self, url: str, rendered: Rendered) -> None:
        self._rendered += 1
        self._has_captured |= bool(rendered.captured)
        if rendered.grows:
            self._pages["more appears on scrolling {}; --scroll loads it"].append(url)
        if (loading := rendered.loading) is None:
            return
        self._has_clicked |= loading.has_clicked
        if loading.cap:
            self._pages[f"{self._ways} stopped on {{}} at {loading.cap}"].append(url)
        elif loading.has_clicked or self._settings.scroll:
            self._pages[f"{self._ways} went on until nothing more came on {{}}"].append(url)
        if loading.drops_content:
            self._pages[
                "earlier items were dropped as new ones came on {}, so only the last are stored; "
                "--capture keeps the data behind them"
            ].append(url)

    def texts(self) -> tuple[str, ...]:
        notes = [note.format(_some(urls)) for note, urls in self._pages.items()]
        if self._rendered and self._settings.click and not self._has_clicked:
            notes.append("--click found nothing to click on any page")
        if self._rendered and self._settings.capture and not self._has_captured:
            notes.append("--capture matched the address of no JSON answer")
        return tuple(notes)


def _some(urls: list[str]) -> str:
    return urls[0] if len(urls) == 1 else f"{len(urls):,} pages, such as {urls[0]}"
