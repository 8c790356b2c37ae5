"""Decides how a page is read, from its start, its media type and its name."""

import re
from enum import Enum, auto
from functools import lru_cache

from pagebase.ingest.cleaning.feeds import feed_start


class Reading(Enum):
    HTML = auto()
    XHTML = auto()  # HTML in which `<script/>` is an empty element.
    XML = auto()
    XML_IF_WELL_FORMED = auto()
    JSON = auto()
    JSON_IF_WELL_FORMED = auto()
    JSON_LINES = auto()
    CSV = auto()
    CSV_IF_TABLE = auto()
    PDF = auto()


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

DATA_EXTENSIONS = {
    **dict.fromkeys(("json", "jsonld", "geojson"), Reading.JSON),
    **dict.fromkeys(("jsonl", "ndjson"), Reading.JSON_LINES),
    **dict.fromkeys(("csv", "tsv"), Reading.CSV),
    "pdf": Reading.PDF,
}
# A mirror keeps a URL's query in the file's name.
_DATA_NAME = re.compile(
    rf"\.({'|'.join(DATA_EXTENSIONS)})(?:\.(?:gz|zst|bz2|xz))?(?:\?[^/]*)?\Z", re.IGNORECASE
)
_DATA_TYPES = {
    ("ndjson", "jsonl", "jsonlines", "json-lines"): Reading.JSON_LINES,
    ("/json", "+json", "/x-json"): Reading.JSON,
    ("/csv", "/x-csv", "/tsv", "-separated-values"): Reading.CSV,
    ("/pdf", "/x-pdf"): Reading.PDF,
}
_BEFORE_TEXT = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff|[\s\0])*+"
_TAG_FIRST = re.compile(_BEFORE_TEXT + rb"<")
_JSON_START = re.compile(
    _BEFORE_TEXT
    + rb"""(?: (?P<surely>(?:\[\s*+)*+\{\s*+"(?:[^"\\\n]|\\.)*+"\s*+:)
             | \{\s*+\}
             | \[\s*+(?:[\]\["{]|(?:-?\d[\d.eE+-]*+|true|false|null)\s*+(?:,|\]\s*+(?:\[|\Z))) )""",
    re.VERBOSE,
)
_DOCUMENT_TAG = re.compile(rb"<(?:!doctype|html|body)\b", re.IGNORECASE)
_TAG = re.compile(rb"<[a-zA-Z!/?]")
_FIRST_LINES = 300


def data_reading(content: bytes, content_type: str | None, name: str) -> Reading | None:
    """None if it is HTML or XML."""
    if content.startswith(b"%PDF-"):
        return Reading.PDF
    by_type, by_name = data_type(content_type), data_name(name)
    if _TAG_FIRST.match(content):
        # An error page that was saved under the data's name must not replace the data.
        return by_type or (None if content_type else by_name)
    label = _labelled_as(content_type, name)
    if by_type or (by_name and not (label and _DOCUMENT_TAG.search(content))):
        return Reading.JSON_LINES if by_name is Reading.JSON_LINES else by_type or by_name
    if start := _JSON_START.match(content[:_FIRST_LINES].replace(b"\0", b"")):
        is_sure = start["surely"] and not _DOCUMENT_TAG.search(content)
        return Reading.JSON if is_sure else Reading.JSON_IF_WELL_FORMED
    return None if label or _TAG.search(content, 0, _FIRST_LINES) else Reading.CSV_IF_TABLE


@lru_cache(maxsize=64)
def data_type(content_type: str | None) -> Reading | None:
    kind = media_type(content_type)
    return next((it for endings, it in _DATA_TYPES.items() if kind.endswith(endings)), None)


def data_name(name: str) -> Reading | None:
    found = _DATA_NAME.search(name)
    return DATA_EXTENSIONS[found[1].lower()] if found else None


def starts_like_json(start: bytes) -> bool:
    return bool(_JSON_START.match(start))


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
