"""What a stored page needs to look as it did: its assets, at their served addresses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from pagebase.embedded import pictures
from pagebase.embedded.addresses import Element, base_of
from pagebase.ingest import assets
from pagebase.store.files import shown_with
from pagebase.store.snapshot import Snapshot
from pagebase.urls import absolute_url, is_web_url

_LINKS = ("href", "{http://www.w3.org/1999/xlink}href")
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-src")
_LONGEST_SCRIPT_NOTICE = 1000
_MAY_NAME_FILES = re.compile(r"(url|src|image-set)\(|@import", re.IGNORECASE)

Changes = dict[str, str]


@dataclass(frozen=True)
class Look:
    """`elements` has what to set on an element, by its place among the page's elements, from 0:
    attributes, `css` for a style's text, `lazy` on a picture that a script would have loaded, and
    `hidden` on what only a reader without scripts gets. `fetchable` counts the assets that are on
    the web and not stored."""

    elements: dict[int, Changes]
    stored: int
    fetchable: int
    lacks_style_sheets: bool


def look_of(snapshot: Snapshot, version: int, root: Element, folder: str) -> Look:
    """An asset's address is `folder` with its `asset_parameter`."""
    [url] = snapshot.urls([version])
    wanted = assets.in_page(snapshot.xml(version), url)[: assets.MOST_PER_PAGE]
    stored = {it.url for it in wanted if shown_with(snapshot, it.url, version)}
    page = _Page(base_of(root, url), folder, stored)
    changes = (page.changes(element) for element in root.iter("*"))
    sheets = [it.url for it in wanted if it.is_style]
    return Look(
        {place: own for place, own in enumerate(changes) if own},
        len(stored),
        sum(is_web_url(it.url) and it.url not in stored for it in wanted),
        len(stored.intersection(sheets)) * 2 < len(sheets),
    )


@dataclass(frozen=True)
class _Page:
    base: str
    folder: str
    stored: set[str]

    def changes(self, element: Element) -> Changes:
        found = dict(self._of_its_kind(element))
        style = element.get("style", "")
        if background := self._first(element.get(name, "") for name in _LAZY_BACKGROUNDS):
            found["style"] = f'{self._css(style) or style};background-image:url("{background}")'
        else:
            found["style"] = self._css(style)
        return {name: value for name, value in found.items() if value}

    def _of_its_kind(self, element: Element) -> Iterator[tuple[str, str]]:
        match element.tag.rpartition("}")[2]:
            case "style":
                yield "css", self._css(element.text or "")
            case "link" if _is_style_sheet(element):
                yield "href", self._first([element.get("href", "")])
            case "img" | "amp-img":
                yield from self._of_picture(element)
            case "source":
                yield "srcset", self._set(element)
            case "video":
                yield "poster", self._first([element.get("poster", "")])
            case "image" | "use":
                yield "href", self._first(element.get(name, "") for name in _LINKS)
            case "body" | "table" | "tr" | "td" | "th":
                yield "background", self._first([element.get("background", "")])
            case "noscript" if not _has_own_content(element):
                yield "hidden", "true"

    def _of_picture(self, picture: Element) -> Iterator[tuple[str, str]]:
        is_lazy = any(map(picture.get, (*pictures.LAZY_SETS, *pictures.LAZY_SOURCES)))
        real = list(filter(pictures.is_real, pictures.references(picture)))
        own = picture.get("src", "")
        if real and (is_lazy or own not in real):
            yield "lazy", "true"
        else:
            real.insert(0, own)
        yield "src", self._first(real)
        yield "srcset", self._set(picture)

    def _set(self, element: Element) -> str:
        """The stored part of the set that a script would have put in place."""
        written = next(filter(None, map(element.get, (*pictures.LAZY_SETS, "srcset"))), "")
        sized = ((self._first([it]), size) for it, size in pictures.candidates(written))
        return ", ".join(f"{address} {size}" for address, size in sized if address)

    def _first(self, references: Iterable[str]) -> str:
        """The address of the first that is stored."""
        for reference in references if self.stored else ():
            if (url := absolute_url(reference, self.base)) and url in self.stored:
                _, mark, fragment = reference.partition("#")
                return self._address(url) + mark + quote(fragment)
        return ""

    def _css(self, text: str) -> str:
        """Empty if it can stay as it is."""
        if not (self.stored and _MAY_NAME_FILES.search(text)):
            return ""
        from pagebase import style_sheets

        return style_sheets.rewritten(text, self.base, self._address)

    def _address(self, url: str) -> str:
        return self.folder + asset_parameter(url)


def asset_parameter(url: str) -> str:
    return f"?url={quote(url, safe='')}"


def _is_style_sheet(link: Element) -> bool:
    relations = link.get("rel", "").lower().split()
    if "alternate" in relations or link.get("disabled") is not None:
        return False
    # A script turns it into one once it has loaded.
    return "stylesheet" in relations or (link.get("as") == "style" and bool(link.get("onload")))


def _has_own_content(noscript: Element) -> bool:
    """A long text, or a picture that is neither a counter nor the copy of a lazy one."""
    if len("".join(noscript.itertext())) > _LONGEST_SCRIPT_NOTICE:
        return True
    beside = [it for it in (noscript.getprevious(), noscript.getnext()) if it is not None]
    if any(next(it.iter("img"), None) is not None for it in beside):
        return False
    return any(it.get("width") not in ("0", "1") and it.get("alt") for it in noscript.iter("img"))
