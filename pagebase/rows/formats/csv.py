"""The format `csv`, as in RFC 4180."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import cell_strings, cell_texts
from pagebase.rows.formats.options import Options, Piece
from pagebase.rows.items import Item
from pagebase.rows.spool import Spool

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed

# Spreadsheets read the full-width signs as their ASCII twins, and may skip leading space.
_SIGNS = "=+-@＝＋－＠"
_SUSPECT_STARTS = frozenset(f"{_SIGNS}\t\r\n ")
_FORMULA = re.compile(rf"[\t\r]|\s*[{re.escape(_SIGNS)}]")
_HARMLESS = re.compile(r" *(-+|[+-](\d[\d,.]*|\.\d+)([eE][+-]?\d+)?%?) *", re.ASCII)


def write_csv(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    rows, exact = Spool.of(items), options.exact
    if rows:
        yield _lines([_csv_column(rows.names, exact)])
    for columns in rows.columns_in_batches():
        if any(column.typed for column in columns):
            from pagebase.rows.text_kernels import interleaved, joined

            fields = (_fields(each, exact, is_alone=len(columns) == 1) for each in columns)
            yield from joined([*interleaved(fields, ","), "\r\n"])
        else:
            yield _lines(zip(*(_csv_column(each.values(), exact) for each in columns), strict=True))


def _fields(column: Column, exact: bool, *, is_alone: bool) -> "Typed":
    """Quoted where the csv module would quote them."""
    from pagebase.rows import text_kernels as arrow

    cells = cell_strings(column)
    if int in (kinds := column.kinds()) and len(kinds) == 1:
        return cells
    if not exact:
        suspects = arrow.starting_with(cells.entries, _SUSPECT_STARTS)
        cells = cells.rewritten(suspects, arrow.one_by_one(_guarded_if_suspect))
    quote = arrow.replacing({'"': '""'}, around='"')
    cells = cells.rewritten(arrow.holding(cells.entries, ',"\r\n'), quote)
    # An empty line would be no row.
    return (
        cells.rewritten(arrow.are_empty(cells.entries).nonzero()[0], quote) if is_alone else cells
    )


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def _csv_column(values: list[Any], exact: bool) -> Iterable[str]:
    texts = cell_texts(values)
    if exact:
        return texts
    return [_guarded(text) if text[:1] in _SUSPECT_STARTS else text for text in texts]


def _guarded_if_suspect(text: str) -> str:
    return _guarded(text) if text[:1] in _SUSPECT_STARTS else text


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
