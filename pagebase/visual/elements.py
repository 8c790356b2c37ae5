"""A rendered page as an lxml tree whose elements know their boxes."""

from typing import Any, TypeAlias

from lxml import etree

from pagebase.store.catalog.layouts import Box, Layout

Element: TypeAlias = Any
"""An lxml element. lxml ships no types."""


class _Annotated(etree.ElementBase):  # type: ignore[misc]
    """Unlike lxml's own class, it takes attributes."""


def parse_rendered(xml: bytes, layout: Layout) -> Element:
    parser = etree.XMLParser(huge_tree=True, collect_ids=False)
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=_Annotated))
    root = etree.fromstring(xml, parser)
    attach(root, layout)
    return root


def attach(root: Element, layout: Layout) -> None:
    """The elements keep their boxes as long as the root is held. Copies have none."""
    # lxml forgets an element's Python object when nothing refers to it.
    elements = root.annotated_elements = list(root.iter("*"))
    for element, box in zip(elements, layout.boxes, strict=True):
        element.box = box
    for place in (*layout.hidden.removed, *layout.hidden.unseen):
        elements[place].is_styled_away = True


def box_of(element: Element) -> Box | None:
    """None unless its page was rendered."""
    return getattr(element, "box", None)


def is_styled_away(element: Element) -> bool:
    """Whether the style sheets hide it with all that it holds."""
    return getattr(element, "is_styled_away", False)
