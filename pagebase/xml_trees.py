"""Our own XML as lxml trees."""

from typing import Any

from lxml import etree


def parsed(xml: str | bytes, element_class: type | None = None) -> Any:
    """The root. A page may be deeper than lxml allows by default, and may repeat an id."""
    parser = etree.XMLParser(huge_tree=True, collect_ids=False)
    if element_class:
        parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=element_class))
    return etree.fromstring(xml, parser)
