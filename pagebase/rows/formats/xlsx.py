"""The format `xlsx`. What a spreadsheet would round, shift or run is written as text."""

import io
import math
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from importlib import import_module
from itertools import chain
from typing import IO, Any

from pagebase.errors import OutputError
from pagebase.extras import needs_extra
from pagebase.rows.formats.cells import DOUBLE_DIGITS, cell_text, column_texts, has_at_most
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Atomic, Item, Value
from pagebase.rows.python_values import to_python
from pagebase.rows.spool import Spool

ROWS_PER_SHEET = 1_048_575  # below the header
_LONGEST_TEXT = 32_767
# Excel takes 1900 for a leap year, and other programs do not.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_DAY_ZERO = date(1899, 12, 30).toordinal()
_PATTERNS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
_ROWS_THAT_SET_WIDTHS = 100
_NARROWEST, _WIDEST = 8, 60


def require_xlsx() -> None:
    with needs_extra("xlsx", "the format xlsx"):
        import_module("xlsxwriter")


def write_xlsx(items: Iterable[Item], options: Options, stream: IO[bytes]) -> None:
    import tempfile

    import xlsxwriter

    rows = Spool.of(items)
    # A zip file that fails half-way complains again when it is collected, so it is made apart.
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory(prefix="pagebase-") as folder:
        settings = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(archive, settings)
        try:
            _Sheets(book, rows, options.origin.view if options.origin else "Rows").fill()
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    stream.write(archive.getbuffer())


class _Sheets:
    """As many sheets as the rows need, each with the header."""

    def __init__(self, book: Any, rows: Spool, title: str) -> None:
        self._book = book
        self._rows = rows
        self._title = "".join(each if each.isalnum() else "_" for each in title)[:25]
        self._bold = book.add_format({"bold": True})
        self._styles = {kind: book.add_format({"num_format": p}) for kind, p in _PATTERNS.items()}
        self._widths = self._fitting_widths()
        self._start_sheet()

    def fill(self) -> None:
        batches = (
            zip(*(each.values() for each in columns), strict=True)
            for columns in self._rows.columns_in_batches()
        )
        for index, values in enumerate(chain.from_iterable(batches)):
            row = index % ROWS_PER_SHEET + 1
            if index and row == 1:
                self._start_sheet()
            for column, value in enumerate(values):
                if value is None or (
                    type(value) is not str and self._wrote_typed(row, column, value)
                ):
                    continue
                self._write_text(row, column, cell_text(value), index + 1)

    def _fitting_widths(self) -> list[int]:
        first = next(self._rows.columns_in_batches(), [])
        samples = (column_texts(column.slice(0, _ROWS_THAT_SET_WIDTHS)) for column in first)
        longest = (
            max(len(name), *map(len, texts), _NARROWEST)
            for name, texts in zip(self._rows.names, samples, strict=True)
        )
        return [min(length, _WIDEST) + 2 for length in longest]

    def _start_sheet(self) -> None:
        before = len(self._book.worksheets())
        name = f"{self._title} {before + 1}" if before else self._title
        self._sheet = self._book.add_worksheet(name)
        self._sheet.freeze_panes(1, 0)
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, width)
            self._write_text(0, column, self._rows.names[column], 0, self._bold)
        if self._widths:
            last = min(len(self._rows) - before * ROWS_PER_SHEET, ROWS_PER_SHEET)
            self._sheet.autofilter(0, 0, last, len(self._widths) - 1)

    def _write_text(self, row: int, column: int, text: str, number: int, *style: Any) -> None:
        # Excel counts a character beyond the first 65,536 twice.
        if len(text) > _LONGEST_TEXT // 2 and len(text.encode("utf-16-le")) > 2 * _LONGEST_TEXT:
            place = f"row {number:,}" if number else "the header"
            raise OutputError(
                f"the column {self._rows.names[column][:60]!r} has too long a text in {place}: a "
                f"cell of xlsx holds {_LONGEST_TEXT:,} characters; cut it with substring(), or "
                "write csv or parquet"
            )
        if text.endswith("</r>") and text.startswith("<r>"):
            # XlsxWriter would take it for its own markup, and write it unescaped.
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
        else:
            self._sheet.write_string(row, column, text, *style)

    def _wrote_typed(self, row: int, column: int, value: Value) -> bool:
        plain: Any = to_python(value) if type(value) is Atomic else value
        kind = type(plain)
        if kind is bool:
            self._sheet.write_boolean(row, column, plain)
        elif _is_number(plain):
            self._sheet.write_number(row, column, float(plain))
        elif kind in self._styles and (days := _days(plain)) is not None:
            self._sheet.write_number(row, column, days, self._styles[kind])
        else:
            return False
        return True


def _is_number(value: object) -> bool:
    """Whether a spreadsheet shows the value with every digit that it is known to."""
    if type(value) is float:
        return math.isfinite(value) and abs(value) < 1e308
    if type(value) is int:
        return bool(abs(value) < 10**DOUBLE_DIGITS)
    return type(value) is Decimal and has_at_most(DOUBLE_DIGITS, value)


def _days(moment: date | time) -> float | None:
    """A spreadsheet's number for the moment. It has no zones, and nothing below a millisecond."""
    days = 0.0
    if isinstance(moment, datetime | time):
        if moment.tzinfo or moment.microsecond % 1000:
            return None
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second
        days = (seconds + moment.microsecond / 1e6) / 86_400
    if isinstance(moment, date):
        return days + moment.toordinal() - _DAY_ZERO if moment.toordinal() >= _FIRST_DAY else None
    return days
