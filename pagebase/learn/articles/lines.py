"""A page as a list of lines of text, and the spans of that list which its elements cover."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from pagebase.learn.page.reading import (
    BLOCKS,
    CELLS,
    CODE,
    HEADINGS,
    Element,
    fold_spaces,
    is_hidden,
    local_name,
)

_SKIPPED = CODE | {
    *("head", "title", "template", "iframe", "noembed", "noframes", "rp", "rt", "annotation"),
    *("svg", "canvas", "object", "video", "audio", "select", "datalist", "textarea"),
}
_LAYOUT = (*sorted(BLOCKS - {"br", "p", *CELLS}),)


class Line(NamedTuple):
    """A paragraph, heading, list item or table row. `linked` counts characters inside links."""

    text: str
    linked: int
    holder: Element
    target: str
    """Where its last link leads."""
    slots: list[tuple[Element, bool]]
    """Where its text is in the tree: each element, and whether it is the text after it."""

    def pieces(self) -> list[str]:
        """Its text, parted at each tag."""
        texts = (it.tail if is_tail else it.text for it, is_tail in self.slots)
        return [text for text in texts if text]


class LineSpan(NamedTuple):
    """The element holds the whole of lines[start:stop]."""

    start: int
    stop: int
    element: Element


class Segmentation(NamedTuple):
    """Inner spans come before those around them."""

    lines: list[Line]
    spans: list[LineSpan]


def segment(root: Element, left_out: Container[Element] = ()) -> Segmentation:
    segmenter = _Segmenter([root])
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = local_name(element)
        if event == "start":
            if element in left_out or _is_skipped(element, name):
                walk.skip_subtree()
                segmenter.opened.append((len(segmenter.lines) + 1, False))
            else:
                segmenter.enter(element, name)
        else:
            segmenter.leave(element, name)
    return Segmentation(segmenter.lines, segmenter.spans)


def _is_skipped(element: Element, name: str) -> bool:
    # A hidden block may be a folded section, or an article that a script will show.
    is_inline = name not in BLOCKS and not len(element)
    return name in _SKIPPED or (is_inline and is_hidden(element))


@dataclass
class _Segmenter:
    holders: list[Element]
    lines: list[Line] = field(default_factory=list)
    spans: list[LineSpan] = field(default_factory=list)
    opened: list[tuple[int, bool]] = field(default_factory=list)
    """For each open element, the first line that it can hold whole, and whether it is a block."""
    pieces: list[str] = field(default_factory=list)
    slots: list[tuple[Element, bool]] = field(default_factory=list)
    wrappers: list[Element] = field(default_factory=list)
    """The spans with a class that hold all of the line so far."""
    linked: int = 0
    target: str = ""
    link: Element | None = None
    code: Element | None = None
    data_row: Element | None = None

    def enter(self, element: Element, name: str) -> None:
        is_block = name in BLOCKS
        if is_block and self.code is not None:
            is_block = False
            if name == "br" or (self.pieces and not self.pieces[-1].endswith("\n")):
                self.pieces.append("\n")
        elif is_block and self.data_row is not None:
            is_block = False
            self._add(" | " if name in CELLS else " ")
        elif name == "br" and self.holders[-1].tag in HEADINGS:
            is_block = False
            self._add(" ")
        if is_block:
            if name == "br":
                self.slots.append((element, False))
            self._end_line()
            self.holders.append(element)
            if name == "pre":
                self.code = element
            elif name == "tr" and _holds_data(element):
                self.data_row = element
        elif name == "a" and self.link is None and _leads_away(element, self.holders[-1]):
            self.link = element
        self.opened.append((len(self.lines) + bool(self.pieces), is_block))
        if name != "br" or not is_block:
            self.slots.append((element, False))
        self._add(element.text)

    def leave(self, element: Element, name: str) -> None:
        start, is_block = self.opened.pop()
        if is_block:
            self._end_line()
            self.holders.pop()
        if start < len(self.lines):
            self.spans.append(LineSpan(start, len(self.lines), element))
        elif name == "span" and start == len(self.lines) and self.pieces and element.get("class"):
            self.wrappers.append(element)
        if element is self.link:
            self.link = None
        elif element is self.code:
            self.code = None
        elif element is self.data_row:
            self.data_row = None
        self.slots.append((element, True))
        self._add(element.tail)

    def _add(self, text: str | None) -> None:
        if text and (self.pieces or self.code is not None or not text.isspace()):
            self.pieces.append(text)
            if self.wrappers and not text.isspace():
                self.wrappers = []
            if self.link is not None:
                self.linked += len(fold_spaces(text))
                self.target = self.link.get("href")

    def _end_line(self) -> None:
        slots, self.slots = self.slots, []
        if not self.pieces:
            return
        raw = "".join(self.pieces)
        text = fold_spaces(raw)
        if self.data_row is not None:
            text = text.strip("| ")
        if text:
            if self.code is not None:
                text = raw.strip("\n").rstrip()
            linked = min(self.linked, len(text))
            self.lines.append(Line(text, linked, self.holders[-1], self.target, slots))
            end = len(self.lines)
            if self.holders[-1].tag not in HEADINGS:
                self.spans += [LineSpan(end - 1, end, it) for it in self.wrappers]
        self.pieces, self.wrappers, self.linked, self.target = [], [], 0, ""


def _leads_away(link: Element, holder: Element) -> bool:
    """False for a mere anchor, and for a heading's link to itself."""
    target = link.get("href")
    return target is not None and not (target.startswith("#") and holder.tag in HEADINGS)


def _holds_data(row: Element) -> bool:
    """Whether a table's row reads as one line, unlike a row that lays out a page."""
    return (
        len(row) > 1
        and next(row.iterdescendants(*_LAYOUT), None) is None
        and all(len(cell.findall(".//p")) + len(cell.findall(".//br")) <= 2 for cell in row)
    )
