"""XML to canonical XML, with lxml. Nothing outside the document is ever read."""

import re
from collections.abc import Callable
from functools import cache
from html.entities import name2codepoint
from typing import Any

from pagebase.errors import InputError
from pagebase.ingest.cleaning.feeds import feed_start, repair_feed
from pagebase.ingest.cleaning.sniffing import XML_DECLARATION
from pagebase.xml_names import has_portable_names, xml_name

MAX_XML_DEPTH = 2048  # libxml2 enforces it.

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MARKUP = re.compile(r"<!--.*?-->|(?P<open><\?)(?P<target>[^ ?]+)(?P<data>.*?\?>)|<[^>]*>", re.S)
_NAME_OR_VALUE = re.compile(r'"[^"]*"|[^ <>/=:"]+')
_LOOKS_MAPPED = re.compile(r"_(?=U[0-9A-F]{4})")


class IllFormedError(InputError):
    """The document is not XML."""


def clean_xml(content: bytes) -> bytes:
    """`content` is UTF-8."""
    from lxml import etree

    content = content.decode(errors="replace").encode()
    if declaration := XML_DECLARATION.match(content):
        # The declaration is spent. Its line breaks stay, so that errors name the right line.
        content = b"\n" * declaration[0].count(b"\n") + content[declaration.end() :]
    try:
        root = _parse(content)
    except IllFormedError:
        if (start := feed_start(content)) is None:
            raise
        root = _parse(repair_feed(content[:start].decode(), content[start:].decode()).encode())
    if b"xml:id" in content:
        _mend_ids(root)
    nodes = [*reversed(list(root.itersiblings(preceding=True))), root, *root.itersiblings()]
    xml = b"".join(etree.tostring(node, encoding="utf-8", with_tail=False) for node in nodes)
    if xml.isascii() or has_portable_names(xml):
        return xml
    return _MARKUP.sub(_map_names, xml.decode()).encode()


def safe_parser(make: Callable[..., Any], **options: object) -> Any:
    """An lxml parser of the given class that reads nothing outside the document."""
    parser = make(
        resolve_entities="internal",
        attribute_defaults=True,
        no_network=True,
        huge_tree=True,
        collect_ids=False,
        **options,
    )
    parser.resolvers.add(_stand_in_resolver())
    return parser


def _parse(content: bytes) -> Any:
    from lxml import etree

    try:
        return etree.fromstring(content, safe_parser(etree.XMLParser, encoding="utf-8"))
    except etree.XMLSyntaxError as error:
        raise explain_syntax_error(error) from None


@cache
def _stand_in_resolver() -> Any:
    """Answers for every external DTD with HTML's named characters, which most of them define."""
    from lxml import etree

    entities = "".join(
        f'<!ENTITY {name} "&#{code};">' for name, code in name2codepoint.items() if code > 127
    )

    class StandIn(etree.Resolver):  # type: ignore[misc]
        def resolve(self, url: str, public_id: str, context: object) -> Any:
            return self.resolve_string(entities, context)

    return StandIn()


def explain_syntax_error(error: Any) -> InputError:
    reason = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip().partition("\n")[0]
    if "amplification" in reason or "entity nesting" in reason or "entity reference loop" in reason:
        return InputError("the XML entities expand to far more text than the document holds")
    if "Excessive depth" in reason:
        return InputError(f"the XML is nested deeper than the limit of {MAX_XML_DEPTH:,} elements")
    line, column = error.position
    remedy = (
        "declare it in the document itself, as external entities are never loaded"
        if reason.startswith("Entity '")
        else "correct it, or start it with <html> if it is HTML"
    )
    return IllFormedError(
        f"the XML is not well-formed at line {line}, column {column}: {reason}; {remedy}"
    )


def _mend_ids(root: Any) -> None:
    """XML processors trim an xml:id, and may refuse one that is no name or is used twice."""
    from lxml import etree

    seen = set()
    for element in root.iter(etree.Element):
        if (value := element.get(_XML_ID)) is None:
            continue
        identifier = value.strip(" \t\r\n")
        if identifier and xml_name(identifier) == identifier and identifier not in seen:
            seen.add(identifier)
            element.set(_XML_ID, identifier)
        else:
            name = xml_name("xml:id")
            while name in element.attrib:
                name += "_"
            element.set(name, element.attrib.pop(_XML_ID))


def _map_names(markup: re.Match[str]) -> str:
    if markup["open"]:
        return f"<?{_portable(markup['target'])}{markup['data']}"
    if markup[0].startswith("<!--"):
        return markup[0]
    return _NAME_OR_VALUE.sub(
        lambda part: part[0] if part[0].startswith('"') else _portable(part[0]), markup[0]
    )


def _portable(name: str) -> str:
    # XML names keep their case, so one could already look like a mapped name.
    return xml_name(_LOOKS_MAPPED.sub("_U005F_", name))
