"""Gives visual blocks their roles, by their place, their look, and what their markup declares.

The blocks that frame the content are taken out of the hierarchy. All that is left is `main`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeVar

from pagebase.visual.blocks import Block, segment
from pagebase.visual.elements import Element
from pagebase.visual.pieces import Piece, Rectangle

_T = TypeVar("_T")

MAIN = "main"

_LANDMARKS = {
    **dict.fromkeys(("header", "banner"), "header"),
    **dict.fromkeys(("nav", "navigation"), "navigation"),
    **dict.fromkeys(("aside", "complementary"), "sidebar"),
    **dict.fromkeys(("footer", "contentinfo"), "footer"),
    **dict.fromkeys(("main", "article"), MAIN),
}
_BY_TAG = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    "table": "table",
    "form": "form",
}
_NAMES = {
    "header": re.compile(r"(?<![a-z])(?:nav|page|site)?(?:header|masthead|topbar)", re.IGNORECASE),
    "footer": re.compile(r"footer|copyright|colophon", re.IGNORECASE),
}
_COPYRIGHT = re.compile(r"©|copyright|all rights reserved", re.IGNORECASE)

# Shares of the page's weight.
_LEAST_BULK = 0.3
_MOST_FRAME = 0.5
_MOST_SIDEBAR_WIDTH = 0.34  # Of the block that it shares with the content.
_LEAST_CONTENT_TO_SIDEBAR = 1.6
_LEAST_LINKED = 0.6
_MOST_LINK_CHARACTERS = 40
_LEAST_BAND_WIDTH = 0.6  # Of the page's.
_SMALL_PRINT = 0.92  # Of the main font's size.
# In pixels.
_LEAST_COLUMN_HEIGHT = 100
_HEADER_ZONE = 320
_FOOTER_ZONE = 600


def page_blocks(root: Element) -> list[Block]:
    """The top blocks of a rendered page, in document order. At most one is `main`."""
    segmented = segment(root)
    if segmented is None:
        return []
    page = _Page(segmented.page)
    frame = page.frame()
    for block in segmented.floating:
        block.role = page.floating_role(block)
    main = _without_frame(segmented.page)
    blocks = [*frame, *([main] if main else []), *segmented.floating]
    for block in blocks:
        block.role = block.role or MAIN
        for inner in block.walk():
            inner.role = inner.role or _role_within(inner)
    places = {element: place for place, element in enumerate(root.iter("*"))}
    return sorted(blocks, key=lambda block: places[_first_element(block.pieces[0])])


def _first_element(piece: Piece) -> Element:
    return next((it for it in piece.content if not isinstance(it, str)), piece.holder)


def frame_roles(root: Element) -> dict[Element, str]:
    """The outermost elements of the blocks around the main one, each with its block's role."""
    return {
        element: block.role
        for block in page_blocks(root)
        if block.role != MAIN
        for piece in block.pieces
        for element in piece.content
        if not isinstance(element, str)
    }


class _Page:
    def __init__(self, whole: Block) -> None:
        self._whole = whole
        self._weight = whole.amount.weight
        leaves = [block for block in whole.walk() if not block.children]
        self._font_size = _font_size(leaves)
        self._background = _background(leaves)

    def frame(self) -> list[Block]:
        """Gives roles to the blocks around the content, and lists them."""
        parts = list(self._parts(self._whole))
        rest = [block for block in parts if not block.role]
        for role in ("header", "footer"):
            rest.sort(key=lambda it: it.edges.top if role == "header" else -it.edges.bottom)
            extent = self._whole.edges
            if role == "footer":
                # A sidebar may be longer than the content, so it does not tell where the page ends.
                ends = [it.edges.bottom for it in parts if it.role in ("", "footer")]
                extent = extent._replace(bottom=max(ends, default=extent.bottom))
            while len(rest) > 1 and self._is_band(rest[0], role, rest[1:], extent):
                block = rest.pop(0)
                bands = block.children if len(block.pieces) > 1 and block.children else [block]
                for band in bands:
                    has_logo = band.edges.top == extent.top and band.amount.pictures
                    is_end = has_logo or band.edges.bottom == extent.bottom
                    is_bar = _is_menu(band) and not is_end and not _is_named(band, role)
                    band.role = "navigation" if is_bar else role
        return [block for block in self._whole.walk() if block.role]

    def _parts(self, block: Block) -> Iterator[Block]:
        """The bulk of the page is taken apart, until what stands around it is reached."""
        for child in block.children:
            declared = {_landmark(piece) for piece in child.pieces}
            is_minor = child.amount.weight < _MOST_FRAME * self._weight
            role = declared.pop() if len(declared) == 1 else None
            if role and role != MAIN and (is_minor or role == "navigation"):
                child.role = role
            elif role != MAIN and _is_beside_content(child, block):
                child.role = "navigation" if _is_menu(child) else "sidebar"
            is_bulk = child.amount.weight >= _LEAST_BULK * self._weight
            if not child.role and child.children and (is_bulk or len(declared) > 1):
                yield from self._parts(child)
            else:
                yield child

    def _is_band(self, block: Block, role: str, others: list[Block], page: Rectangle) -> bool:
        """Whether it is near that end of the page, and looks unlike the content."""
        edges = block.edges
        if role == "header":
            is_near = edges.bottom - page.top <= _HEADER_ZONE
        else:
            is_near = page.bottom - edges.top <= _FOOTER_ZONE
        if not is_near or block.amount.weight > sum(it.amount.weight for it in others):
            return False
        if any(_landmark(it) == MAIN or _is_one_of_many(it) for it in block.pieces):
            return False
        leaves = [it for it in block.walk() if not it.children]
        is_wide = edges.width >= _LEAST_BAND_WIDTH * page.width
        stands_out = is_wide and _background(leaves) != self._background
        if _is_named(block, role) or _is_menu(block):
            return True
        if role == "header":
            is_first = edges.top == page.top
            return is_first and (stands_out or block.amount.linked == block.amount.characters)
        is_small = _font_size(leaves) < _SMALL_PRINT * self._font_size
        is_code = any(piece.holder.tag == "pre" for it in leaves for piece in it.pieces)
        is_last = edges.bottom == page.bottom and not is_code
        return (is_last and (stands_out or is_small)) or _has_copyright(block)

    def floating_role(self, block: Block) -> str:
        edges, page = block.edges, self._whole.edges
        if (declared := _landmark(block.pieces[0])) and declared != MAIN:
            return declared
        if edges.top <= 0 and edges.width >= page.width and edges.height <= _HEADER_ZONE:
            return "header"
        if edges.height > edges.width and (edges.right <= page.left or edges.left >= page.right):
            return "navigation" if _is_menu(block) else "sidebar"
        return "overlay"


def _commonest(leaves: list[Block], quality: Callable[[Piece], _T]) -> _T:
    weights = defaultdict[_T, float](float)
    for piece in (piece for block in leaves for piece in block.pieces):
        weights[quality(piece)] += piece.amount.weight
    return max(weights, key=weights.__getitem__)


def _font_size(leaves: list[Block]) -> float:
    return _commonest(leaves, lambda piece: piece.style.font_size)


def _background(leaves: list[Block]) -> str:
    return _commonest(leaves, lambda piece: piece.background)


def _landmark(piece: Piece) -> str | None:
    """An article's own header, footer and asides are part of the content."""
    line = [piece.holder, *piece.holder.iterancestors()]
    roles = [_LANDMARKS.get(it.get("role") or it.tag) for it in line]
    declared = [role for role in roles if role]
    if MAIN in declared:
        is_in_article = any(it.tag == "article" for it in line)
        return declared[0] if declared[0] == "sidebar" and not is_in_article else MAIN
    is_of_section = any(it.tag == "section" for it in line) and {*declared} <= {"header", "footer"}
    return declared[-1] if declared and not is_of_section else None


def _is_beside_content(block: Block, parent: Block) -> bool:
    edges = block.edges
    if edges.width > _MOST_SIDEBAR_WIDTH * parent.edges.width or not block.amount.characters:
        return False
    if any(map(_is_one_of_many, block.pieces)):
        return False
    return any(
        other.edges.width >= _LEAST_CONTENT_TO_SIDEBAR * edges.width
        and other.edges.height >= _LEAST_COLUMN_HEIGHT
        and other.edges.top < edges.bottom
        and edges.top < other.edges.bottom
        and (other.amount.weight > block.amount.weight or _is_menu(block))
        for other in parent.children
    )


def _is_one_of_many(piece: Piece) -> bool:
    """Whether it is an item of a list, or a cell of a table of data, as its neighbours are."""
    element = piece.holder
    if not piece.is_element or element.tag in ("li", "dt", "dd"):
        return element.tag in ("li", "dt", "dd")
    if element.tag not in ("tr", "td") and not element.get("class"):
        return False
    parent = element.getparent()
    siblings = [] if parent is None else parent.iterchildren(element.tag)
    return sum(it.get("class") == element.get("class") for it in siblings) > 4


def _is_menu(block: Block) -> bool:
    characters, linked, links, pictures, _ = block.amount
    is_terse = linked <= _MOST_LINK_CHARACTERS * links
    return links >= 2 and linked >= _LEAST_LINKED * (characters + pictures) and is_terse


def _is_named(block: Block, role: str) -> bool:
    return all(
        _NAMES[role].search(f"{piece.holder.get('id', '')} {piece.holder.get('class', '')}")
        and piece.holder.tag not in _BY_TAG.keys() - {"table", "ul"}
        for piece in block.pieces
    )


def _has_copyright(block: Block) -> bool:
    texts = (
        it if isinstance(it, str) else "".join(it.itertext())
        for piece in block.pieces
        for it in piece.content
    )
    is_short = block.amount.characters < 10 * _MOST_LINK_CHARACTERS
    return is_short and any(map(_COPYRIGHT.search, texts))


def _without_frame(block: Block) -> Block | None:
    if block.role or not any(it.role for it in block.walk()):
        return None if block.role else block
    children = list(filter(None, map(_without_frame, block.children)))
    if len(children) <= 1:
        return next(iter(children), None)
    return Block([piece for it in children for piece in it.pieces], children, block.coherence)


def _role_within(block: Block) -> str:
    first = block.pieces[0]
    is_element = len(block.pieces) == 1 and first.is_element
    role = _BY_TAG.get(first.holder.tag) if is_element else None
    if role != "heading" and (_is_menu(block) or (is_element and first.holder.tag == "nav")):
        return "navigation"
    if role or block.children:
        return role or "section"
    if block.amount.controls:
        return "form"
    return "text" if block.amount.characters else "picture"
