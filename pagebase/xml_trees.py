"""Our own XML as lxml trees."""

from typing import Any

from lxml import etree


def parsed(xml: str | bytes) -> Any:
    """The root. A page may be deeper than lxml allows by default, and may repeat an id."""
    return etree.fromstring(xml, etree.XMLParser(huge_tree=True, collect_ids=False))
