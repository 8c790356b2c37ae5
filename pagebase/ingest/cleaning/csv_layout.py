"""Finds a CSV file's delimiter, and the header below its title lines."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

SAMPLE_CHARACTERS = 1 << 18

_DELIMITERS = "\t;,|"
_SAMPLE_RECORDS = 200
_MOST_TITLE_LINES = 30
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?[\t;,]*\n', re.IGNORECASE)
_NUMERIC = re.compile(r"[-+$€£]?\s?\d[\d\s.,:/%-]*")


class Layout(NamedTuple):
    """`title_lines` come before the header. With `is_spaced`, a space follows each delimiter.

    Of the sample's `rows`, so many are `agreeing` with the header in their number of cells.
    """

    delimiter: str
    title_lines: int
    is_spaced: bool
    columns: int
    rows: int
    agreeing: int


class _Record(NamedTuple):
    lines_before: int
    cells: list[str]
    filled: list[str]


def find_layout(sample: str) -> Layout:
    """The sample is the start of a file whose lines end in a line feed."""
    if named := _NAMED_DELIMITER.match(sample):
        layout = _layout(sample[named.end() :], named[1])
        return layout._replace(title_lines=layout.title_lines + 1)
    layouts = [_layout(sample, it) for it in _DELIMITERS if it in sample]
    tables = [it for it in layouts if it.columns > 1]
    if tables:
        # Commas are the likeliest to stand in cells, so they lose a tie.
        return max(tables, key=lambda it: (it.agreeing, it.columns))
    # One column, whose cells are not to be cut at their commas.
    return _layout(sample, "\0")


def _layout(sample: str, delimiter: str) -> Layout:
    records = _records(sample, delimiter)
    if not records:
        return Layout(delimiter, 0, False, 0, 0, 0)
    place = _header_place(records)
    header, rows = records[place], records[place + 1 :]
    is_spaced = all(cell.startswith(" ") for cell in header.cells[1:] if cell)
    columns = len(header.cells)
    agreeing = sum(len(row.cells) == columns for row in rows)
    if is_spaced:
        spaced = _records(sample, delimiter, is_spaced=True)[place + 1 :]
        agreeing = max(agreeing, sum(len(row.cells) == columns for row in spaced))
    return Layout(
        delimiter, header.lines_before, is_spaced and columns > 1, columns, len(rows), agreeing
    )


def _records(sample: str, delimiter: str, *, is_spaced: bool = False) -> list[_Record]:
    """Without the empty ones."""
    reader = csv.reader(
        io.StringIO(sample), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    records, lines_before = [], 0
    with suppress(csv.Error):
        for cells in islice(reader, _SAMPLE_RECORDS):
            if filled := [cell for cell in map(str.strip, cells) if cell]:
                records.append(_Record(lines_before, cells, filled))
            lines_before = reader.line_num
    return records


def _header_place(records: list[_Record]) -> int:
    """The first record, unless all before a later one that reads like a header are titles."""
    widths = Counter(len(record.cells) for record in reversed(records))
    width = max(widths, key=lambda it: (it > 1, widths[it]))
    for place, record in enumerate(records[:_MOST_TITLE_LINES]):
        before = records[:place]
        if len(record.filled) < 2 or len(record.cells) < width - 1 or not before:
            continue
        if 2 * sum(bool(_NUMERIC.fullmatch(cell)) for cell in record.filled[1:]) >= len(
            record.filled
        ) and (_NUMERIC.fullmatch(record.filled[0]) or any(len(it.filled) > 1 for it in before)):
            continue
        is_set_apart = record.lines_before > before[-1].lines_before + 1
        below = records[place:]
        is_table = 2 * sum(len(it.cells) > 1 for it in below) > len(below) >= 2
        ends_prose = is_set_apart or _names_numbers(record, below[1:])
        if is_table and all(_is_title(it, record, is_set_apart, ends_prose) for it in before):
            return place
    return 0


def _names_numbers(header: _Record, rows: list[_Record]) -> bool:
    """Whether it has only words, and one of them stands above a column of numbers."""
    columns = zip(*(row.cells for row in rows), strict=False)
    return not any(map(_NUMERIC.fullmatch, header.filled)) and any(
        name.strip() and all(_NUMERIC.fullmatch(cell.strip()) for cell in cells)
        for name, cells in zip(header.cells, columns, strict=False)
    )


def _is_title(line: _Record, header: _Record, is_set_apart: bool, ends_prose: bool) -> bool:
    first = line.filled[0]
    if len(line.filled) == 1:
        # Only the name of an index column is missing in `,price`.
        return len(line.cells) != 2 or bool(line.cells[0].strip())
    if len(line.filled) >= len(header.filled):
        is_prose = all(cell.startswith(" ") for cell in line.cells[1:])
        is_other = len(line.cells) != len(header.cells) or not header.cells[1].startswith(" ")
        return (first.startswith("# ") or (ends_prose and is_prose)) and is_other
    is_remark = first.startswith("#") or ":" in first or line.cells[1].startswith(" ")
    return is_set_apart or is_remark or 2 * len(line.filled) <= len(header.filled)
