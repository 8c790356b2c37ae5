"""The format `csv`, as in RFC 4180."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pagebase.rows.formats.cells import cell_texts
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Item
from pagebase.rows.tabular import Rows

# Spreadsheets read the full-width signs as their ASCII twins, and may skip leading space.
_SIGNS = "=+-@＝＋－＠"
_SUSPECT_STARTS = frozenset(f"{_SIGNS}\t\r\n ")
_FORMULA = re.compile(rf"[\t\r]|\s*[{re.escape(_SIGNS)}]")
_HARMLESS = re.compile(r" *(-+|[+-](\d[\d,.]*|\.\d+)([eE][+-]?\d+)?%?) *", re.ASCII)


def write_csv(items: Iterable[Item], options: Options) -> Iterator[str]:
    rows = Rows(items)
    if rows:
        yield _lines([_csv_column(rows.names, options.exact)])
    for columns in rows.batches():
        yield _lines(zip(*(_csv_column(each, options.exact) for each in columns), strict=True))


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def _csv_column(values: list[Any], exact: bool) -> Iterable[str]:
    texts = cell_texts(values)
    if exact:
        return texts
    return [_guarded(text) if text[:1] in _SUSPECT_STARTS else text for text in texts]


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
