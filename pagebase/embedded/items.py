"""All that a page declares, in any syntax."""

from typing import NamedTuple

from pagebase.embedded.addresses import Element, base_of
from pagebase.embedded.json_ld import json_ld_things
from pagebase.embedded.markup import microdata_things, open_graph_things, rdfa_things
from pagebase.embedded.things import Thing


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
