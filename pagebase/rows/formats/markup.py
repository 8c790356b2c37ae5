"""HTML elements as GitHub's Markdown. turbohtml writes it, once the tree fits what it can hold."""

import re
from copy import deepcopy
from itertools import count
from typing import Any, TypeAlias

import turbohtml
from lxml import etree
from turbohtml import Markdown

Element: TypeAlias = Any

_NO_CONTENT = ("head", "script", "style", "noscript", "svg", "select", "iframe", "textarea")
_DROPPED = "_blank"
_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr", "td", "th")
_PARENT_OF = {"li": "ul", "tr": "table", "thead": "table", "tbody": "table", "tfoot": "table"}
_ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr")
_CELLS = etree.XPath("td | th")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_LAYS_OUT = etree.XPath(
    "@role = 'presentation' or .//table or .//pre or .//h1 or .//h2 or count(tr/* | */tr/*) < 2"
)
_LANGUAGE = re.compile(r"(?:^| )(?:highlight(?:-source)?|language|lang)-([\w+#]+)")
_SPAN = re.compile(r"\s*0*([1-9]\d{0,2})(?!\d)")
_MOST_SLOTS_PER_CELL = 50
"""A table whose spans or short rows would fill more is written as paragraphs."""


def markdown_of(top: Element) -> str:
    """Changes the tree. Links stay as they are written."""
    holder = etree.Element("div")
    top.tail = None
    parent = etree.SubElement(holder, _PARENT_OF.get(top.tag, "div"))
    parent.append(top)
    if top.tag in ("html", "body", "title", "td", "th", "caption"):
        top.tag = "div"
    etree.strip_elements(holder, etree.Comment, etree.PI, *_NO_CONTENT, with_tail=False)
    # The parser would hide a shadow root's content, and take all the rest for a `plaintext`'s.
    for element in holder.iter("template", "plaintext", "xmp", "button"):
        element.tag = "pre" if element.tag in ("plaintext", "xmp") else "div"
    _drop_icons(holder)
    for table in list(holder.iter("table")):
        _fit_table(table)
    for block in holder.iter("pre"):
        _name_language(block)
    for link in list(holder.iter("a")):
        link.attrib.pop("title", None)
        _move_into_heading(link)
    _part_numbers(holder)
    html = etree.tostring(holder, method="html", encoding="unicode")
    return turbohtml.parse(html).to_markdown(_STYLE)


def _drop_icons(top: Element) -> None:
    """A link or a bullet that shows only an icon would be `[](…)` or a lone dash."""
    for element in top.iter("a", "li"):
        is_blank = not any(text.strip() for text in element.itertext())
        if is_blank and next(element.iter("img"), None) is None:
            if element.tag == "a":
                element.tag = "span"
            elif element.getparent().tag != "ol":
                element.tag = _DROPPED
    etree.strip_elements(top, _DROPPED, with_tail=False)


def _fit_table(table: Element) -> None:
    """Markdown's tables have no spans, no caption and no blocks."""
    rows = _ROWS(table)
    grid = None if _LAYS_OUT(table) else _grid(rows)
    if grid is None:
        for part in [*table, *rows, *(cell for row in rows for cell in _CELLS(row)), table]:
            if part is table or part.tag in _TABLE_PARTS:
                part.tag = "div"
        return
    for caption in table.findall("caption"):
        caption.tag = "p"
        table.addprevious(caption)
    width = max((max(slots, default=-1) for slots in grid), default=-1) + 1
    for row, slots in zip(rows, grid, strict=True):
        row[:] = [slots[at] if at in slots else etree.Element("td") for at in range(width)]


def _grid(rows: list[Element]) -> list[dict[int, Element]] | None:
    """For each row, the cell in each column. A spanning cell is repeated."""
    grid: list[dict[int, Element]] = [{} for _ in rows]
    room = most = _MOST_SLOTS_PER_CELL * sum(map(len, rows))
    for top, row in enumerate(rows):
        free = (at for at in count() if at not in grid[top])
        for cell in _CELLS(row):
            left = next(free)
            wide, high = (_take_span(cell, name) for name in ("colspan", "rowspan"))
            below = grid[top : top + high]
            if (room := room - wide * len(below)) < 0:
                return None
            for slots in below:
                for at in range(left, left + wide):
                    slots[at] = cell if (slots is grid[top] and at == left) else deepcopy(cell)
    is_ragged = max(map(len, grid), default=0) * len(grid) > most
    return None if is_ragged else grid


def _take_span(cell: Element, name: str) -> int:
    found = _SPAN.match(cell.attrib.pop(name, ""))
    return int(found[1]) if found else 1


def _name_language(block: Element) -> None:
    """Sphinx, GitHub and Jekyll name it on an element around the code."""
    around = [block, *block.xpath("ancestor::*[position() <= 2]")]
    found = _LANGUAGE.search(" ".join(each.get("class", "") for each in around))
    if found and found[1] not in ("default", "none") and block.find("code") is None:
        code = etree.Element("code", {"class": f"language-{found[1]}"})
        code.text, block.text = block.text, None
        code.extend(block)
        block.append(code)


def _move_into_heading(link: Element) -> None:
    """A link around a whole card would make one line of it."""
    heading = next(link.iter(*_HEADINGS), None)
    if heading is not None and (address := link.get("href")):
        inner = etree.Element("a", href=address)
        inner.text, heading.text = heading.text, None
        inner.extend(heading)
        heading.append(inner)
        link.tag = "div"


def _emphasised(element: turbohtml.Element, text: str) -> str:
    """turbohtml writes HTML for all of a page's emphasis if Markdown cannot hold one of them."""
    before, after = element.previous_sibling, element.next_sibling
    is_held = (
        text.strip()
        and "*" not in (text[0], text[-1])
        and getattr(before, "tag", None) not in _EMPHASIS
        and (text[0].isalnum() or before is None or not before.text[-1:].isalnum())
        and (text[-1].isalnum() or after is None or not after.text[:1].isalnum())
    )
    return f"{_EMPHASIS[element.tag]}{text}{_EMPHASIS[element.tag]}" if is_held else text


def _part_numbers(top: Element) -> None:
    """$19<small>97</small> is not $1997."""
    for element in top.iter("span", "small", "a", "label", "font"):
        before = element.getprevious()
        text = (
            element.getparent().text if before is None else before.tail or before.xpath("string()")
        )
        if (element.text or " ")[0].isdigit() and (text or " ")[-1].isdigit():
            if next(element.iterancestors("pre", "code"), None) is None:
                element.text = " " + element.text


_STYLE = Markdown(
    inline=Markdown.Inline(sub="~", sup="^"),
    tables=Markdown.Tables(cell_blocks="text"),
    converters=dict.fromkeys(_EMPHASIS, _emphasised),
)
