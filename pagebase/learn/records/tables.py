"""Tells tables of data from tables of layout, and finds their headers."""

import re
from collections.abc import Sequence
from itertools import islice

from pagebase.learn.page.reading import CELLS
from pagebase.learn.page.tree import Node
from pagebase.learn.records.weights import Labelling

_DIGIT = re.compile(r"\d")
_HEADER_CLASS = re.compile(r"head", re.IGNORECASE)
_MOST_HEADER_ROWS = 4


def cells_of(row: Node) -> list[Node]:
    return [child for child in row.children if child.name in CELLS]


def table_of(row: Node) -> Node | None:
    return next((node for node in islice(row.ancestors(), 2) if node.name == "table"), None)


def header_of(row: Node) -> Node | None:
    """The row that names the columns of this data row's table."""
    table = table_of(row) if row.name == "tr" else None
    header = table and _header(table)
    return header if header and header.order < row.order and not is_heading(row) else None


def header_text(table: Node) -> str:
    header = _header(table)
    return header.preview if header else ""


def data_rows(rows: Sequence[Node]) -> list[Node]:
    """The rows under a header, however their cells differ. Notes across the table are left out."""
    headers = {row.parent: header_of(row) for row in rows}
    return [
        row
        for row in rows
        if (header := headers[row.parent])
        and header.order < row.order
        and not is_heading(row)
        and row.preview != header.preview
        and row.parent.name != "tfoot"
        and (len(cells := cells_of(row)) > 1 or not any(cell.get("colspan") for cell in cells))
    ]


def is_heading(row: Node) -> bool:
    if row.parent.name == "thead":
        return True
    cells = cells_of(row)
    return any(cell.name == "th" for cell in cells) and not any(
        cell.name == "td" and cell.has_content for cell in cells
    )


def has_spans(rows: Sequence[Node]) -> bool:
    spans = (cell.get(it) for row in rows for cell in row.children for it in ("rowspan", "colspan"))
    return any(span not in (None, "", "1") for span in spans)


def reads_as_header(row: Node, records: Sequence[Node]) -> bool:
    """For a row that is not marked up as a header: it is short, and unlike the rows below."""
    cells = [child for child in row.children if child.is_element]
    below = [[it for it in each.children if it.is_element] for each in records[:20]]
    below = [each for each in below if len(each) == len(cells)]
    if len(cells) < 2 or not below or row.pieces < 2:
        return False
    if any(cell.get("role") == "columnheader" for cell in cells):
        return True
    is_long = any(cell.chars > Labelling.MAX_HEADER_CHARS or cell.pieces > 1 for cell in cells)
    if is_long or any(cell.preview[:1].isdigit() for cell in cells):
        return False
    if any(map(_HEADER_CLASS.search, set(row.template_classes) - set(records[0].template_classes))):
        return True
    if _is_bold(cells) and not _is_bold(below[0]):
        return True
    return (
        len(below) > 1
        and not _DIGIT.search(row.preview)
        and any(
            cell.preview and all(_is_figure(each[place].preview) for each in below)
            for place, cell in enumerate(cells)
        )
        and row.name == "tr"
        and not (row.links and all(each.links for each in records[:20]))
    )


def by_turns(rows: list[Node]) -> list[list[Node]]:
    """Where every second, third or fourth row starts in bold, it starts a record of several."""
    if rows[0].name != "tr" or len({row.parent for row in rows}) > 1:
        return [rows]
    starts = [row for row in rows if _is_bold(cells_of(row)[:1])]
    for height in (2, 3, 4):
        if len(starts) > 1 and starts == rows[::height] and len(rows) % height == 0:
            return [rows[place::height] for place in range(height)]
    return [rows]


def _is_figure(text: str) -> bool:
    return 2 * len(_DIGIT.findall(text)) >= len(text) > 0


def _is_bold(cells: Sequence[Node]) -> bool:
    return all(
        any(node.name in ("b", "strong") for node in islice(cell.walk(), 4))
        for cell in cells
        if cell.preview
    )


def _header(table: Node) -> Node | None:
    sections = (section for section in table.children if section.name in ("thead", "tbody"))
    rows = list(islice((it for each in sections for it in each.children if it.name == "tr"), 20))
    for place, row in enumerate(rows[:_MOST_HEADER_ROWS]):
        if len(cells_of(row)) > 1:
            is_header = is_heading(row) or reads_as_header(row, rows[place + 1 :])
            return row if is_header and row.preview else None
    return None
