"""The format `table`: aligned columns for people to read. Long cells wrap; nothing is cut off.

It lays out plain text itself, since a Rich table is too slow for many thousands of rows.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from pagebase.rows.formats.cells import column_texts, is_numeric
from pagebase.rows.formats.options import Options
from pagebase.rows.formats.output import printable
from pagebase.rows.items import Item
from pagebase.rows.spool import Spool

_GAP = "  "
_NARROWEST = 8
_WIDEST = 120


def write_table(items: Iterable[Item], options: Options) -> Iterator[str]:
    if not (rows := Spool.of(items)):
        return
    columns = list(map(rows.column, rows.names))
    numeric = [all(map(is_numeric, pieces)) for pieces in columns]
    texts = [
        _one_line_each([name, *chain.from_iterable(map(column_texts, pieces))])
        for name, pieces in zip(rows.names, columns, strict=True)
    ]
    sizes = [list(map(_width, column)) for column in texts]
    widths = _fitted([max(1, max(column)) for column in sizes], options.width)
    layout = list(zip(texts, sizes, widths, numeric, strict=True))
    too_wide = {at for _, own, width, _ in layout for at, size in enumerate(own) if size > width}
    for index, padded in enumerate(zip(*(_padded(*each) for each in layout), strict=True)):
        if index in too_wide:
            yield from _wrapped_row([column[index] for column in texts], widths, numeric)
        else:
            yield _line(padded)
        if index == 0:
            yield _line("─" * width for width in widths)


def _one_line_each(texts: list[str]) -> list[str]:
    lines = list(map(" ".join, map(str.split, texts)))
    return lines if "".join(lines).isprintable() else list(map(printable, lines))


def _line(cells: Iterable[str]) -> str:
    return _GAP.join(cells).rstrip(" ") + "\n"


def _wrapped_row(cells: list[str], widths: list[int], numeric: list[bool]) -> Iterator[str]:
    columns = list(map(_wrapped, cells, widths))
    height = max(map(len, columns))
    for lines in columns:
        lines += [""] * (height - len(lines))
    sizes = [map(_width, lines) for lines in columns]
    return map(_line, zip(*map(_padded, columns, sizes, widths, numeric), strict=True))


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


def _padded(
    texts: list[str], sizes: Iterable[int], width: int, to_the_right: bool
) -> Iterator[str]:
    """`sizes` are the texts' widths on a terminal, where some characters take two places."""
    lengths = (width - size + len(text) for text, size in zip(texts, sizes, strict=True))
    return map(str.rjust if to_the_right else str.ljust, texts, lengths)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
