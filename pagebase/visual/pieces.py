"""The first step of VIPS: divides an element into the pieces that look whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pagebase.store.catalog.layouts import Box, Style
from pagebase.visual.elements import Element, box_of, is_styled_away

PICTURES = frozenset(("img", "svg", "video", "canvas", "object", "embed"))
CONTROLS = frozenset(("input", "select", "textarea", "button"))
CODE = frozenset(("head", "script", "style"))
_NEVER_DIVIDED = PICTURES | CONTROLS | {"p", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
_WITHOUT_TEXT = PICTURES | {"select", "iframe"}
_LINK_WEIGHT = 0.3
_PIXELS_PER_CHARACTER = 600
_MOST_CHARACTERS_PER_PICTURE = 150


class Rectangle(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @staticmethod
    def of(box: Box) -> Rectangle:
        return Rectangle(box.x, box.y, box.right, box.bottom)

    @staticmethod
    def around(parts: Sequence[Rectangle]) -> Rectangle:
        lefts, tops, rights, bottoms = zip(*parts, strict=True)
        return Rectangle(min(lefts), min(tops), max(rights), max(bottoms))


class Amount(NamedTuple):
    """How much is in view. `pictures` is their area, as the characters that would fill it."""

    characters: int = 0
    linked: int = 0
    links: int = 0
    pictures: int = 0
    controls: int = 0

    @property
    def weight(self) -> float:
        return self.characters - (1 - _LINK_WEIGHT) * self.linked + self.pictures + self.controls

    @staticmethod
    def total(parts: Sequence[Amount]) -> Amount:
        return Amount(*map(sum, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Piece:
    """One element, or a run of texts and inline elements between the blocks of `holder`.

    `before` and `after` are neighbours that are out of view but not hidden, as later slides are.
    """

    holder: Element
    content: list[Element | str]
    edges: Rectangle
    amount: Amount
    style: Style
    background: str
    is_fixed: bool
    before: list[Element | str] = field(default_factory=list)
    after: list[Element | str] = field(default_factory=list)

    @property
    def is_element(self) -> bool:
        return self.content[0] is self.holder


def is_left_out(element: Element) -> bool:
    """Whether nothing of it shows, however the page is scrolled."""
    if not isinstance(element.tag, str) or element.tag in CODE or is_styled_away(element):
        return True
    return element.tag == "template" and element.get("shadowrootmode") is None


class Divider:
    """For one page. `rules` collects the places of the `hr` elements that it has come past."""

    def __init__(self, root: Element) -> None:
        self.rules: list[Rectangle] = []
        self._amounts: dict[Element, Amount] = {}
        self._ink: dict[Element, Rectangle] = {}
        self._holds_blocks: set[Element] = set()
        for element in reversed(list(root.iter("*"))):
            if not is_left_out(element):
                self._measure(element)

    def _measure(self, element: Element) -> None:
        box, name = box_of(element), element.tag
        shown = [child for child in element if child in self._amounts]
        texts = [element.text, *(child.tail for child in element)]
        is_seen = bool(box and box.is_visible and not box.is_clipped)
        own = Amount(sum(_length(text) for text in texts) * is_seen)
        if name in _WITHOUT_TEXT:
            own, shown = Amount(), []
        if box and is_seen:
            area = min(box.area // _PIXELS_PER_CHARACTER + 1, _MOST_CHARACTERS_PER_PICTURE)
            own = own._replace(pictures=area * (name in PICTURES), controls=int(name in CONTROLS))
        amount = Amount.total([own, *map(self._amounts.__getitem__, shown)])
        if box and is_seen and name == "hr":
            self.rules.append(Rectangle.of(box))
        if not any(amount):
            return
        if name == "a" and element.get("href") is not None:
            amount = amount._replace(linked=amount.characters, links=1)
        self._amounts[element] = amount
        # Floats may overflow their parent, and a wrapper may be far larger than what it holds.
        is_drawn = box and is_seen and (any(own) or box.style.background or box.style.has_border)
        parts = [self._ink[child] for child in shown if not self._floats(child, box)]
        own_part = [Rectangle.of(box)] if box and is_drawn else []
        self._ink[element] = Rectangle.around(own_part + parts or [self._ink[it] for it in shown])
        if any(map(self._is_block, shown)):
            self._holds_blocks.add(element)

    @staticmethod
    def _floats(child: Element, parent: Box | None) -> bool:
        box = box_of(child)
        return bool(box and box.is_fixed and not (parent and parent.is_fixed))

    def _is_block(self, element: Element) -> bool:
        box = box_of(element)
        return element in self._holds_blocks or bool(box and not box.style.is_inline)

    def piece_of(self, element: Element, background: str) -> Piece | None:
        """None if it shows nothing."""
        box = box_of(element)
        if element not in self._amounts or box is None:
            return None
        edges, amount = self._ink[element], self._amounts[element]
        background = box.style.background or background
        return Piece(element, [element], edges, amount, box.style, background, box.is_fixed)

    def parts_of(self, piece: Piece) -> list[Piece]:
        """Empty if it is all text. A wrapper of one piece is divided as that piece is."""
        parts = [piece]
        while len(parts) == 1:
            [only] = parts
            name = only.holder.tag
            if not only.is_element or name in _NEVER_DIVIDED:
                return []
            if only.holder not in self._holds_blocks:
                return []
            parts = _with_neighbours(
                [*only.before, *self._children(only.holder, only), *only.after]
            )
        return parts

    def _children(self, parent: Element, piece: Piece) -> Iterator[Piece | Element | str]:
        run: list[Element | str] = [parent.text or ""]
        top = piece.edges.top
        for child in parent:
            if child in self._amounts and self._is_block(child):
                own = self.piece_of(child, piece.background)
                yield from self._run(run, parent, piece, top, self._ink[child].top)
                yield from [own] if own else self._children(child, piece)
                run, top = [], self._ink[child].bottom
            elif not is_left_out(child):
                run.append(child)
            run.append(child.tail or "")
        yield from self._run(run, parent, piece, top, piece.edges.bottom)

    def _run(
        self, run: list[Element | str], parent: Element, piece: Piece, top: int, bottom: int
    ) -> Iterator[Piece | Element | str]:
        """A text has no box, so it is taken to fill the room between its neighbours."""
        box = box_of(parent)
        length = sum(_length(it) for it in run if isinstance(it, str))
        own = Amount(length if box and box.is_visible else 0)
        elements = [it for it in run if it in self._amounts]
        parts = [self._ink[it] for it in elements]
        if own.characters:
            parts.append(Rectangle(piece.edges.left, top, piece.edges.right, max(bottom, top + 1)))
        if parts:
            amount = Amount.total([own, *(self._amounts[it] for it in elements)])
            edges = Rectangle.around(parts)
            yield Piece(parent, run, edges, amount, piece.style, piece.background, piece.is_fixed)
        else:
            yield from run


def _with_neighbours(parts: list[Piece | Element | str]) -> list[Piece]:
    pieces: list[Piece] = []
    leading: list[Element | str] = []
    for part in parts:
        if isinstance(part, Piece):
            pieces.append(part)
        else:
            (pieces[-1].after if pieces else leading).append(part)
    for first in pieces[:1]:
        first.before.extend(leading)
    return pieces


def _length(text: str | None) -> int:
    return len("".join(text.split())) if text else 0
