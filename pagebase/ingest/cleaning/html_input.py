"""HTML to canonical XML: the browser's tree, written by turbohtml's native serialiser.

That serialiser is right for all but a few odd elements, whose names or values XML forbids. Those
are renamed to numbered stand-ins, whose tags are then replaced in the output. Looking at every
element from Python would double the cost of a page, so `screening` says which ones can be odd.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from pagebase.ingest.cleaning.decoding import recode
from pagebase.ingest.cleaning.names import xml_name
from pagebase.ingest.cleaning.screening import may_hold_forbidden_characters, suspect_tags
from pagebase.ingest.cleaning.xhtml import NAMESPACES, XLINK, close_empty_elements

if TYPE_CHECKING:
    from turbohtml import Document, Element

_STAND_IN = "odd--"
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_VALUE_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)
# Comments and processing instructions are matched so that markup inside them is passed over.
_TAG_TO_MEND = re.compile(
    rb"""<(?:
        (?P<slash>/?)odd--(?P<number>\d++)(?:\ xmlns="[^"]*+")?+(?P<empty>/?)>
      | (?P<declaring>[^ >!?/]++)\ xmlns="[^"]*+"
      | !--.*?--> | \?.*?\?>
    )""",
    re.VERBOSE | re.DOTALL,
)


def clean_html(content: bytes, *, is_utf8: bool, is_xhtml: bool) -> bytes:
    document = parse_html(content, is_utf8=is_utf8)
    # The screening reads bytes, so it needs markup and control characters to be their ASCII selves.
    if document.encoding not in ("UTF-8", "windows-1252"):
        content, is_utf8 = recode(content, f"whatwg-{document.encoding}"), True
    elif document.encoding != "UTF-8" and not content.isascii():
        content, is_utf8 = recode(content, "whatwg-windows-1252"), True
    if is_xhtml:
        content = close_empty_elements(content)
        document = parse_html(content, is_utf8=True)
    if may_hold_forbidden_characters(content):
        return write_carefully(document)
    tags = suspect_tags(content)
    return _write(document, document.iter_elements(tags) if tags != set() else ())


def parse_html(content: bytes, *, is_utf8: bool) -> Document:
    import turbohtml

    return turbohtml.parse(
        content,
        encoding="utf-8" if is_utf8 else None,
        detect_encoding=True,
        positions=False,
        allow_declarative_shadow_roots=False,
    )


def write_carefully(document: Document) -> bytes:
    """Looks at every node, so it is right for any page. It changes the document."""
    from turbohtml import Comment, Text

    for node in document.descendants:
        if isinstance(node, Text | Comment) and _FORBIDDEN.search(node.data):
            node.data = _allowed_text(node.data)
    return _write(document, document.iter_elements(), check_values=True)


def _write(document: Document, suspects: Iterable[Element], *, check_values: bool = False) -> bytes:
    from turbohtml import Doctype, Html

    odd = [
        element
        for element in suspects
        if not _is_plain_tag(element.tag)
        or not all(map(_is_plain_attribute, element.attrs))
        or (check_values and _has_forbidden_value(element))
    ]
    tags = [_stand_in(element, number) for number, element in enumerate(odd)]
    options = Html(xml=True)
    nodes = (node for node in document.children if not isinstance(node, Doctype))
    xml = "".join(node.serialize(options) for node in nodes).encode()
    # The serialiser declares the namespaces of SVG and MathML.
    if tags or next(document.iter_elements(("svg", "math")), None) is not None:
        return _TAG_TO_MEND.sub(lambda found: _mend(found, tags), xml)
    return xml


@lru_cache(maxsize=4096)
def _is_plain_tag(name: str) -> bool:
    return xml_name(name) == name and not name.startswith(_STAND_IN)


@lru_cache(maxsize=4096)
def _is_plain_attribute(name: str) -> bool:
    return xml_name(name) == name and name != "xmlns"


def _has_forbidden_value(element: Element) -> bool:
    return any(_FORBIDDEN.search(element.attr(name) or "") for name in element.attrs)


def _allowed_text(text: str) -> str:
    """Vertical tabs and form feeds separate words; any other forbidden character leaves a mark."""
    return _FORBIDDEN.sub(lambda found: " " if found[0] in "\x0b\x0c" else "\ufffd", text)


def _stand_in(element: Element, number: int) -> tuple[bytes, bytes]:
    """Makes the element a bare stand-in, and returns its real name and attributes as XML."""
    name, attributes = xml_name(element.tag), _attributes(element)
    element.attrs.clear()
    element.tag = f"{_STAND_IN}{number}"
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
        written.append(
            f' {_attribute_name(name)}="{_allowed_text(value).translate(_VALUE_ESCAPES)}"'
        )
    return (f' xmlns:xlink="{XLINK}"' if uses_xlink else "") + "".join(written)


_XLINK_ATTRIBUTES = {
    f"xlink:{name}" for name in ("actuate", "arcrole", "href", "role", "show", "title", "type")
}


def _attribute_name(name: str) -> str:
    if name in _XLINK_ATTRIBUTES or name in ("xml:lang", "xml:space"):
        return name
    return "XMLNS" if name == "xmlns" else xml_name(name)


def _mend(found: re.Match[bytes], tags: list[tuple[bytes, bytes]]) -> bytes:
    if found["declaring"]:
        return b"<" + found["declaring"]
    if found["number"] is None:
        return found[0]
    name, attributes = tags[int(found["number"])]
    return b"</%s>" % name if found["slash"] else b"<%s%s%s>" % (name, attributes, found["empty"])
