"""The format `table`: aligned columns for people to read. Long cells wrap; nothing is cut off.

It lays out plain text itself, since a Rich table is too slow for many thousands of rows.
"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from pagebase.query.formats.cells import cell_text, is_numeric
from pagebase.query.formats.options import Options
from pagebase.query.formats.output import printable
from pagebase.query.items import Item, Value
from pagebase.query.rows import Rows

_GAP = "  "
_NARROWEST = 8
_WIDEST = 120


def write_table(items: Iterable[Item], options: Options) -> Iterator[str]:
    if not (rows := Rows(items)):
        return
    columns = rows.columns()
    numeric = list(map(is_numeric, columns))
    texts = [
        [_one_line(value) for value in (name, *values)]
        for name, values in zip(rows.names, columns, strict=True)
    ]
    widths = _fitted([max(1, *map(_width, column)) for column in texts], options.width)
    for index, cells in enumerate(zip(*texts, strict=True)):
        for line in zip_longest(*map(_wrapped, cells, widths), fillvalue=""):
            yield _GAP.join(map(_padded, line, widths, numeric)).rstrip(" ") + "\n"
        if index == 0:
            yield _GAP.join("─" * width for width in widths) + "\n"


def _one_line(value: Value) -> str:
    return printable(" ".join(cell_text(value).split()))


def _fitted(widths: list[int], room: int | None) -> list[int]:
    """Narrows the widest columns until the table fits."""

    def total(limit: int) -> int:
        return sum(min(width, limit) for width in widths) + len(_GAP) * (len(widths) - 1)

    limit = room or _WIDEST
    while room and limit > _NARROWEST and total(limit) > room:
        limit -= 1
    return [min(width, limit) for width in widths]


def _wrapped(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    from rich.cells import chop_cells

    lines: list[str] = []
    for word in text.split(" "):
        if lines and _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return lines


def _padded(text: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if to_the_right else text + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
