"""A rendered page as an lxml tree whose elements know their boxes."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from pagebase.store.catalog.layouts import Box, Layout
from pagebase.xml_trees import parsed

Element: TypeAlias = Any
"""An lxml element. lxml ships no types."""

_MOST_UNEVEN = 1.5


class _Annotated(etree.ElementBase):  # type: ignore[misc]
    """Unlike lxml's own class, it takes attributes."""


def parse_rendered(xml: bytes, layout: Layout) -> Element:
    root = parsed(xml, _Annotated)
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


def slides(root: Element) -> Iterator[Element]:
    """The blocks of each row that is cut off at its side, as a carousel's is, in view or not."""
    for parent in root.iter("*"):
        row = [(it, box) for it in parent if (box := box_of(it)) and box.is_visible]
        if len({box.is_clipped for _, box in row}) < 2 or parent.tag == "tr":
            continue
        _, tops, widths, *_ = zip(*(box for _, box in row), strict=True)
        is_level = max(tops) < min(box.bottom for _, box in row)
        # A drawer that waits beside the content is narrower than that.
        is_even = max(widths) < _MOST_UNEVEN * min(widths)
        if is_level and is_even and not any(box.style.is_inline for _, box in row):
            yield from (element for element, _ in row)
