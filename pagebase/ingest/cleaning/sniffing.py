"""Decides whether a page is HTML or XML, from its first tag, its media type and its name."""

import re
from enum import Enum, auto

from pagebase.ingest.cleaning.feeds import feed_start


class Reading(Enum):
    HTML = auto()
    XHTML = auto()  # HTML in which `<script/>` is an empty element.
    XML = auto()
    XML_IF_WELL_FORMED = auto()


XML_DECLARATION = re.compile(rb"\s*<\?xml\s[^>]*\?>")
_START = re.compile(
    rb"""(?:\s++|<!--.*?-->|<\?[^>]*+>)*+
    (?:<!doctype\s*+(?P<doctype>[^\s>\[]*+)|<(?P<root>[^\s/>!?]++))?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_EXTENSION = re.compile(r"\.(\w+)(?:\.gz)?$")
_HTML_EXTENSIONS = {"html", "htm", "shtml"}
_XML_EXTENSIONS = {"xml", "xhtml", "xht", "rss", "atom", "rdf", "xbrl", "svg", "xsd", "opml", "kml"}
_HTML_ELEMENTS = b"""
    a abbr address area article aside audio b base big blockquote body br button canvas caption
    center cite code col colgroup dd del details dfn dialog div dl dt em embed fieldset figcaption
    figure font footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr i iframe img
    input ins kbd label legend li link main map mark marquee menu meta nav nobr noscript object ol
    optgroup option p picture pre q ruby s samp script section select small source span strike
    strong style sub summary sup table tbody td template textarea tfoot th thead time title tr tt u
    ul var video
""".split()


def choose_reading(content: bytes, content_type: str | None, name: str) -> Reading:
    root, label = root_name(content), _labelled_as(content_type, name)
    if root == b"html":
        return Reading.XHTML if label is Reading.XML else Reading.HTML
    # Servers often send feeds and sitemaps as text/html.
    if label is Reading.XML or feed_start(content) is not None:
        return Reading.XML
    has_foreign_root = bool(root) and root not in _HTML_ELEMENTS
    if XML_DECLARATION.match(content):
        return Reading.XML if label is None or has_foreign_root else Reading.XML_IF_WELL_FORMED
    return Reading.XML_IF_WELL_FORMED if label is None and has_foreign_root else Reading.HTML


def root_name(content: bytes) -> bytes:
    """The name in the doctype or the first tag, in lower case; empty if text comes first."""
    start = _START.match(content)
    return (start["doctype"] or start["root"] or b"").lower() if start else b""


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def _labelled_as(content_type: str | None, name: str) -> Reading | None:
    if media_type(content_type) == "text/html":
        return Reading.HTML
    if media_type(content_type).endswith(("/xml", "+xml")):
        return Reading.XML
    found = _EXTENSION.search(name.lower())
    extension = found[1] if found else ""
    if extension in _HTML_EXTENSIONS:
        return Reading.HTML
    return Reading.XML if extension in _XML_EXTENSIONS else None
