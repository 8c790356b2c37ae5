"""HTML to canonical XML: the browser's tree, written by turbohtml's native serialiser.

That serialiser is right for all but a few odd elements, whose names or values XML forbids. Those
get a numbered mark, by which their tags are then replaced in the output. Looking at every node
from Python would triple the cost of a page, so `screening` says which elements can be odd.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

from pagebase.errors import InputError
from pagebase.ingest.cleaning.huge_pages import clean_in_parts
from pagebase.ingest.cleaning.screening import may_hold_forbidden_characters, suspect_tags
from pagebase.ingest.cleaning.xhtml import NAMESPACES, XLINK, in_html_syntax
from pagebase.xml_names import FORBIDDEN, allowed_text, xml_name

if TYPE_CHECKING:
    from turbohtml import Document, Element

# No comment can hold two dashes, and the screening suspects every name that is not ASCII.
_MARK = "ö--"
_VALUE_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)
_TO_REPLACE_IN_VALUE = re.compile('[\x00-\x1f&<>"\ufffe\uffff]')
# Comments and processing instructions are matched so that markup inside them is passed over.
_TAG_TO_MEND = re.compile(
    rf"""<(?:
        /{_MARK}(?P<end>\d++)>
      | (?P<name>[^ >!?/][^ >]*+)
        (?: (?:\ xmlns="[^"]*+")?+\ {_MARK}(?P<start>\d++)="" | \ xmlns="[^"]*+" )
      | !--.*?(?:-->|\Z) | \?.*?(?:\?>|\Z)
    )""".encode(),
    re.VERBOSE | re.DOTALL,
)
# The serialiser declares the namespaces of SVG and MathML.
_DECLARATION = b' xmlns="http://www.w3.org/'
_HARMLESS_BYTES = 2**17
_HUGE_BYTES = 8 << 20
_XLINK_ATTRIBUTES = {
    f"xlink:{name}" for name in ("actuate", "arcrole", "href", "role", "show", "title", "type")
}


class _Draft(NamedTuple):
    """What the serialiser wrote. It outlives the tree, which can be twenty times as large."""

    pieces: list[bytes]
    tags: list[tuple[bytes, bytes]]
    """The name and the attributes of each marked element."""

    def finished(self) -> bytes:
        xml = b"".join(self.pieces)
        return _mended(xml, self.tags) if self.tags or _DECLARATION in xml else xml


def clean_html(content: bytes, *, is_xhtml: bool) -> bytes:
    """`content` is UTF-8."""
    if is_xhtml:
        content = in_html_syntax(content)
    if len(content) > _HUGE_BYTES:
        # A part may multiply more than the whole page does.
        with suppress(InputError):
            if xml := clean_in_parts(content, clean_whole):
                return xml
    return clean_whole(content)


def clean_whole(content: bytes) -> bytes:
    return _screened_draft(content).finished()


def _screened_draft(content: bytes) -> _Draft:
    document = parse_html(content)
    if len(content) > _HARMLESS_BYTES:
        _refuse_multiplied(document, len(content))
    if may_hold_forbidden_characters(content):
        return careful_draft(document)
    tags = suspect_tags(content)
    return _draft(document, () if tags == set() else document.iter_elements(tags))


def parse_html(content: bytes) -> Document:
    import turbohtml

    return turbohtml.parse(
        content,
        encoding="utf-8",
        positions=False,
        allow_declarative_shadow_roots=False,
    )


def _refuse_multiplied(document: Document, size: int) -> None:
    """The parser copies each unclosed formatting element into every later block."""
    if cast(float, document.xpath("count(//*)")) > size:
        raise InputError(
            "unclosed tags such as <b> or <font> multiply into more elements than the page "
            "has bytes; close them"
        )


def careful_draft(document: Document) -> _Draft:
    """Looks at every node, so it is right for any page. It changes the document."""
    from turbohtml import Comment, Text

    for node in document.descendants:
        if isinstance(node, Text | Comment) and FORBIDDEN.search(node.data):
            node.data = allowed_text(node.data)
    return _draft(document, document.iter_elements(), check_values=True)


def _draft(
    document: Document, suspects: Iterable[Element], *, check_values: bool = False
) -> _Draft:
    odd = [
        element
        for element in suspects
        if not _is_plain_name(element.tag)
        or not all(map(_is_plain_attribute, element.attrs))
        or (check_values and _has_forbidden_value(element))
    ]
    tags = [_mark(element, number) for number, element in enumerate(odd)]
    return _Draft(_serialised(document), tags)


def _serialised(document: Document) -> list[bytes]:
    """In pieces: all at once, the serialiser would take four more bytes for each character."""
    from turbohtml import Doctype, Html

    options = Html(xml=True)
    nodes = (node for node in document.children if not isinstance(node, Doctype))
    return [piece.encode() for node in nodes for piece in node.serialize_iter(options)]


def _mended(xml: bytes, tags: list[tuple[bytes, bytes]]) -> bytes:
    """Reads no further than the last tag that may need it, which is often the root's."""
    last = xml.rfind(_MARK.encode()) if tags else -1
    last = max(last, xml.rfind(b' xmlns="', max(last, 0)))
    stop, whole = xml.find(b">", last) + 1, memoryview(xml)
    return _TAG_TO_MEND.sub(lambda found: _mend(found, tags), whole[:stop]) + whole[stop:]


@lru_cache(maxsize=4096)
def _is_plain_name(name: str) -> bool:
    return xml_name(name) == name and not name.startswith(_MARK)


@lru_cache(maxsize=4096)
def _is_plain_attribute(name: str) -> bool:
    return _is_plain_name(name) and name != "xmlns"


def _has_forbidden_value(element: Element) -> bool:
    return any(FORBIDDEN.search(element.attr(name) or "") for name in element.attrs)


def _mark(element: Element, number: int) -> tuple[bytes, bytes]:
    """Swaps all that is odd in the element for a mark; returns its name and attributes as XML."""
    name, attributes = xml_name(element.tag), _attributes(element)
    element.attrs.clear()
    element.attrs[f"{_MARK}{number}"] = ""
    if not _is_plain_name(element.tag):
        element.tag = f"{_MARK}{number}"
    return name.encode(), attributes.encode()


def _attributes(element: Element) -> str:
    declarations = {"xmlns": NAMESPACES[element.namespace.value], "xmlns:xlink": XLINK}
    written = []
    uses_xlink = False
    for name in element.attrs:
        value = element.attr(name) or ""
        if declarations.get(name) == value:
            continue  # It states what is so anyway, and `to_xhtml` writes it again.
        uses_xlink |= name in _XLINK_ATTRIBUTES
        if _TO_REPLACE_IN_VALUE.search(value):
            value = allowed_text(value).translate(_VALUE_ESCAPES)
        written.append(f' {_attribute_name(name)}="{value}"')
    return (f' xmlns:xlink="{XLINK}"' if uses_xlink else "") + "".join(written)


@lru_cache(maxsize=4096)
def _attribute_name(name: str) -> str:
    if name in _XLINK_ATTRIBUTES or name in ("xml:lang", "xml:space"):
        return name
    return "XMLNS" if name == "xmlns" else xml_name(name)


def _mend(found: re.Match[bytes], tags: list[tuple[bytes, bytes]]) -> bytes:
    if found["start"]:
        return b"<%s%s" % tags[int(found["start"])]
    if found["end"]:
        return b"</%s>" % tags[int(found["end"])][0]
    return b"<" + found["name"] if found["name"] else found[0]
