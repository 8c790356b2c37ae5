"""Finds the style sheets, pictures and fonts that a page names."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pagebase.ingest.cleaning.sniffing import media_type, root_name
from pagebase.ingest.file_types import CSS, is_asset_type, type_by_name
from pagebase.urls import absolute_url

MOST_PER_PAGE = 2_000
TOO_MANY = f"beyond {MOST_PER_PAGE:,} assets of a page"
MOST_STYLE_PIECES = 4

_SOURCES = {
    "video": ("poster",),
    "image": ("href", "{http://www.w3.org/1999/xlink}href"),
    "use": ("href", "{http://www.w3.org/1999/xlink}href"),
    **dict.fromkeys(("body", "table", "tr", "td", "th"), ("background",)),
}
# Where scripts keep an address until the picture comes into view.
_LAZY = re.compile(r"data-(?:[\w-]*src|original|lazy|echo|bg|background(?:-image)?)")
# A gap that a template has yet to fill.
_TEMPLATE = re.compile(r"\{\w*\}|\{\{|\$\{|<%")


class Reference(NamedTuple):
    url: str
    is_style: bool = False


def in_page(xml: bytes, url: str) -> list[Reference]:
    """Style sheets come first. Only HTML has any."""
    from lxml import etree

    from pagebase.embedded.addresses import base_of

    if root_name(xml) != b"html":
        return []
    root = etree.fromstring(xml, etree.XMLParser(huge_tree=True, recover=True, collect_ids=False))
    base = base_of(root, url)
    found = (it for element in root.iter(etree.Element) for it in _in_element(element, base))
    return sorted((it for it in dict.fromkeys(found) if it.url != url), key=lambda it: not it[1])


def in_style_sheet(content: bytes, content_type: str | None, url: str) -> list[Reference]:
    from pagebase import style_sheets

    return _in_css(style_sheets.decoded(content, content_type), url)


def is_style_sheet(content_type: str | None) -> bool:
    return media_type(content_type) == CSS


def _in_css(css: str, base: str) -> list[Reference]:
    from pagebase import style_sheets

    return list(map(Reference._make, style_sheets.addresses(css, base)))


def _in_element(element: Any, base: str) -> Iterator[Reference]:
    name = element.tag.rpartition("}")[2]
    if name == "style":
        yield from _in_css(element.text or "", base)
    if not element.attrib:
        return
    if style := element.get("style"):
        yield from _in_css(style, base)
    relations = element.get("rel", "").lower().split() if name == "link" else []
    use = element.get("as", "").lower() if "preload" in relations else ""
    is_style = "stylesheet" in relations or use == "style"
    is_linked = is_style or "icon" in relations or use in ("font", "image")
    for text in [element.get("href", "")] if is_linked else _pictures(element, name):
        if not _TEMPLATE.search(text) and (url := absolute_url(text, base)):
            yield Reference(url, is_style)


def _pictures(element: Any, name: str) -> Iterator[str]:
    from pagebase.embedded.pictures import LAZY_SETS, LAZY_SOURCES, PICTURES, largest_first

    if name in PICTURES:
        yield from (element.get(attribute, "") for attribute in ("src", *LAZY_SOURCES))
    for attribute, value in element.items():
        is_button = name == "input" and element.get("type", "").lower() == "image"
        if attribute in _SOURCES.get(name, ()) or (attribute == "src" and is_button):
            yield value
        elif attribute.endswith("srcset") or attribute in LAZY_SETS:
            yield from largest_first(value)
        elif _LAZY.fullmatch(attribute) and is_asset_type(type_by_name(value.strip())):
            yield value
