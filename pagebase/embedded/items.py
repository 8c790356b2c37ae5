"""All that a page declares, in any syntax."""

import re
from typing import NamedTuple

from pagebase.embedded.addresses import Element, base_of
from pagebase.embedded.json_ld import json_ld_things
from pagebase.embedded.markup import microdata_things, open_graph_things, rdfa_things
from pagebase.embedded.things import Thing

_DECLARING = re.compile(
    rb"<(?:!--.*?-->|(?:meta|base) [^>]*/>"
    rb"|script (?=[^>]*(?i:ld\+json))[^>]*+(?<!/)>[^<]*</script>"
    rb"|script(?: [^>]*+)?>[\s(]*+\w++\.__next_f[^<]*</script>)",
    re.DOTALL,
)
_SCOPES = (b' itemscope="', b' typeof="', b' about="')
_PROPERTY = b' property="'
_PREFIXED_ATTRIBUTE = re.compile(rb'<\w+(?: [^ =:]++="[^"]*+")*+ [^ =:>]++:')


class Declared(NamedTuple):
    """`broken` counts the JSON-LD scripts that could not be read to their end."""

    things: list[Thing]
    broken: int


def declared_in(root: Element, url: str) -> Declared:
    """The top-level things: those of JSON-LD, then microdata, RDFa and OpenGraph."""
    base = base_of(root, url)
    things, broken = json_ld_things(root, base)
    things += microdata_things(root, base) + rdfa_things(root, base) + open_graph_things(root)
    return Declared(things, broken)


def typed_things(root: Element, url: str, xml: bytes) -> list[Thing]:
    """As `declared_in`, but RDFa without a type may be left out. `xml` is the root's canonical XML,
    which shows far sooner than the tree that a syntax is not in use."""
    base = base_of(root, url)
    things, _ = json_ld_things(root, base)
    things += microdata_things(root, base) if b' itemscope="' in xml else []
    things += rdfa_things(root, base) if b' typeof="' in xml else []
    return things + open_graph_things(root)


def declaring_part(xml: bytes) -> bytes:
    """Canonical XML that declares the same things. Most pages need only a few of their elements,
    and parsing the rest would take most of the time."""
    if not xml.startswith(b"<html") or any(scope in xml for scope in _SCOPES):
        return xml
    part = b"<html>%s</html>" % b"".join(_DECLARING.findall(xml))
    is_whole = part.count(_PROPERTY) == xml.count(_PROPERTY)
    return part if is_whole and not _PREFIXED_ATTRIBUTE.search(part) else xml
