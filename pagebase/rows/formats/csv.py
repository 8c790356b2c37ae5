"""The format `csv`, as in RFC 4180, and `tsv`, which is the same with tabs and Unix line ends."""

import csv
import re
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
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
    return _write(Spool.of(items), options.exact, ",", "\r\n")


def write_tsv(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    return _write(Spool.of(items), options.exact, "\t", "\n")


def _write(rows: Spool, exact: bool, separator: str, end: str) -> Iterator[Piece]:
    def lines(records: Iterable[Iterable[str]]) -> str:
        # The csv module quotes a carriage return only if that is part of its line end.
        written: list[str] = []
        csv.writer(SimpleNamespace(write=written.append), delimiter=separator).writerows(records)
        return "".join(written if end == "\r\n" else (line[:-2] + end for line in written))

    if rows:
        yield lines([_csv_column(rows.names, exact)])
    for columns in rows.columns_in_batches():
        if any(column.typed for column in columns):
            from pagebase.rows.text_kernels import interleaved, joined

            fields = (
                _fields(each, exact, separator, is_alone=len(columns) == 1) for each in columns
            )
            yield from joined([*interleaved(fields, separator), end])
        else:
            yield lines(zip(*(_csv_column(each.values(), exact) for each in columns), strict=True))


def _fields(column: Column, exact: bool, separator: str, *, is_alone: bool) -> "Typed":
    """Quoted where the csv module would quote them."""
    from pagebase.rows import text_kernels as arrow

    cells = cell_strings(column)
    if int in (kinds := column.kinds()) and len(kinds) == 1:
        return cells
    if not exact:
        suspects = arrow.starting_with(cells.entries, _SUSPECT_STARTS)
        cells = cells.rewritten(suspects, arrow.one_by_one(_guarded_if_suspect))
    quote = arrow.replacing({'"': '""'}, around='"')
    cells = cells.rewritten(arrow.holding(cells.entries, f'{separator}"\r\n'), quote)
    # An empty line would be no row.
    return (
        cells.rewritten(arrow.are_empty(cells.entries).nonzero()[0], quote) if is_alone else cells
    )


def _csv_column(values: list[Any], exact: bool) -> Iterable[str]:
    texts = cell_texts(values)
    if exact:
        return texts
    return [_guarded(text) if text[:1] in _SUSPECT_STARTS else text for text in texts]


def _guarded_if_suspect(text: str) -> str:
    return _guarded(text) if text[:1] in _SUSPECT_STARTS else text


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
