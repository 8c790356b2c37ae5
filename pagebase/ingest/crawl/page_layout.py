"""Lines the browser's measurements up with the cleaned tree.

Scripts can build a tree that no HTML parser gives, such as a `div` in a `p`. So each element
carries its number through the parser, and its box goes wherever the parser puts it.
"""

import re
from typing import Any, NamedTuple

from pagebase.ingest.cleaning import clean
from pagebase.store.catalog.content import Content
from pagebase.store.catalog.layouts import (
    Box,
    Hidden,
    Layout,
    PackedLayout,
    Style,
    pack_layout,
    unpack_layout,
)
from pagebase.xml_trees import parsed

# As in snapshot.js.
_SHOWN, _WITHIN_HIDDEN, _UNSEEN, _REMOVED = range(4)
# Browsers hide these by themselves. pb:text has its own rules for them.
_NEVER_SHOWN = frozenset(
    """area base datalist head link meta noembed noframes param rp script source style template
    title track""".split()  # noqa: SIM905
)
_LARGEST_SHIFT = 50
_LARGEST_SCALING = 1.25
_MOST_CHANGED_SHARE = 0.25


class Measured(NamedTuple):
    """`html` has an attribute named `mark` on each element, with its place in `boxes`."""

    html: str
    mark: str
    boxes: list[list[Any]]
    styles: list[list[Any]]

    @property
    def plain(self) -> bytes:
        """The page as it is stored. It starts with a byte-order mark."""
        return re.sub(rf' {self.mark}="\d+"', "", self.html).encode("utf-8-sig", "replace")


def with_layout(
    content: Content, xml: bytes, measured: Measured, stored: PackedLayout | None
) -> Content:
    """`xml` is the cleaned form of `measured.plain`. The layout that is `stored` for the same bytes
    stays if the new one is like it, so that the page makes no new version."""
    layout = _layout_of(measured, xml)
    return content.with_layout(stored if stored and _look_alike(stored, layout) else layout)


def _layout_of(measured: Measured, xml: bytes) -> PackedLayout:
    elements, html = _elements(xml), measured.html.encode("utf-8-sig", "replace")
    marked = _elements(clean(html, content_type="text/html").xml)
    styles = list(map(Style._make, measured.styles))
    rows = [
        None if number is None else measured.boxes[int(number)]
        for number in _numbers(elements, marked, measured.mark)
    ]
    boxes = [Box._make((*row[:-2], styles[row[-2]])) if row else None for row in rows]
    places = {element: place for place, element in enumerate(elements)}
    parents = [places.get(element.getparent(), -1) for element in elements]
    _enclose_children(boxes, parents, [element.tag for element in elements])
    hidings = [
        None if row is None or element.tag in _NEVER_SHOWN else row[-1]
        for row, element in zip(rows, elements, strict=True)
    ]
    return pack_layout(Layout(boxes, _hidden(hidings, parents)))


def _elements(xml: bytes) -> list[Any]:
    return list(parsed(xml).iter("*"))


def _numbers(elements: list[Any], marked: list[Any], mark: str) -> list[str | None]:
    """The parser reopens at most three equal formatting elements, and marks make them unequal. So
    the marked tree may have some that the other lacks."""
    numbers: list[str | None] = []
    rest = iter(marked)
    for element in elements:
        numbers.append(next((it.get(mark) for it in rest if it.tag == element.tag), None))
    return numbers


def _enclose_children(boxes: list[Box | None], parents: list[int], names: list[str]) -> None:
    """Gives a box to each `tbody`, `tr` or shadow root that the browser had no element for."""
    is_implied = [
        box is None and name in ("tbody", "tr", "template")
        for box, name in zip(boxes, names, strict=True)
    ]
    for place in range(len(boxes) - 1, 0, -1):
        box, parent = boxes[place], parents[place]
        if box and box.is_visible and is_implied[parent]:
            other = boxes[parent] or box
            x, y = min(box.x, other.x), min(box.y, other.y)
            width, height = max(box.right, other.right) - x, max(box.bottom, other.bottom) - y
            boxes[parent] = box._replace(x=x, y=y, width=width, height=height)


def _hidden(hidings: list[int | None], parents: list[int]) -> Hidden:
    """An element that is only hidden with its parent is not listed, since pb:text of a hidden
    element still reads what it holds."""
    shows = [hiding == _SHOWN for hiding in hidings]
    for place in range(len(shows) - 1, 0, -1):
        shows[parents[place]] |= shows[place]
    hidden, is_covered = Hidden([], []), [False] * len(shows)
    for place, (hiding, parent) in enumerate(zip(hidings, parents, strict=True)):
        is_covered[place] = parent >= 0 and is_covered[parent]
        if hiding and not shows[place] and not (hiding == _WITHIN_HIDDEN and is_covered[place]):
            (hidden.removed if hiding == _REMOVED else hidden.unseen).append(place)
            is_covered[place] = True
    return hidden


def _look_alike(one: PackedLayout, other: PackedLayout) -> bool:
    """Whether two layouts of one tree hide the same, and differ in nothing that is like a redesign.

    Heights do not count: one late picture moves all that is below it.
    """
    if one == other or one.hidden != other.hidden:
        return one == other
    pairs = [
        (before, after)
        for before, after in zip(
            *(unpack_layout(it.frame).boxes for it in (one, other)), strict=True
        )
        if before and after and before.is_visible and not (before.is_clipped or after.is_clipped)
    ]
    return sum(_is_changed(*pair) for pair in pairs) <= _MOST_CHANGED_SHARE * len(pairs)


def _is_changed(before: Box, after: Box) -> bool:
    small, large = sorted((before.style.font_size, after.style.font_size))
    narrow, wide = sorted((before.width, after.width))
    return (
        abs(before.x - after.x) > _LARGEST_SHIFT
        or large > small * _LARGEST_SCALING
        or wide > narrow * _LARGEST_SCALING + _LARGEST_SHIFT
    )
