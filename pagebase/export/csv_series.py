"""Appends a run to a CSV or TSV file, with the run's time in a column of its own."""

import codecs
import csv
import io
import re
from contextlib import suppress
from pathlib import Path

from pagebase.errors import OutputError, UsageError
from pagebase.export.exported import Exported
from pagebase.export.guard import Appends
from pagebase.export.targets import RUN_TIME, appending_to
from pagebase.rows.formats.output import opened
from pagebase.rows.spool import Spool
from pagebase.times import iso_text
from pagebase.views.runs.run import Run

SEPARATORS = {"csv": ",", "tsv": "\t"}

_FIRST_NAME = re.compile(
    rf'\ufeff?(?P<hint>"?sep=."?[,;\t]*[\r\n]+)?"?(?P<name>{RUN_TIME}_*) *"?(?P<separator>[,;\t|])',
    re.IGNORECASE,
)


def append_rows(
    run: Run, file: Path, format: str, appends: Appends, *, exact: bool, bom: bool
) -> Exported:
    """A column that the file lacks is added, and is empty in the earlier rows."""
    if not run:
        return Exported(str(file), 0)
    csv.field_size_limit(1 << 30)
    names, *rows = csv.reader(io.StringIO(run.dumps("csv", exact=exact), newline=""))
    time, time_column = iso_text(run.time), _time_column(names)
    with appending_to(file):
        text = _read(file)
        start = _FIRST_NAME.match(text)
        if text.strip() and not (start and start["name"].lower() == time_column):
            raise OutputError(
                f"cannot append to {file}, whose first column is not {time_column}; name a new file"
            )
        # A spreadsheet may have saved it with semicolons.
        separator = start["separator"] if start else SEPARATORS[format]
        hint = (start and start["hint"]) or ""
        stream = io.StringIO(text.removeprefix("\ufeff")[len(hint) :] if start else "", newline="")
        header = next(csv.reader(stream, delimiter=separator), [time_column])
        earlier = stream.read()
        if appends.is_repeat(has_time=time in _times_in(earlier, separator, file)):
            return Exported(str(file), len(run), repeated=True)
        names = _as_in(header, names)
        added = [name for name in names if name not in header]
        with opened(file) as target:
            target.write(codecs.BOM_UTF8 * (bom or text.startswith("\ufeff")))
            written = codecs.getwriter("utf-8")(target)
            written.write(hint)
            writer = csv.DictWriter(written, [*header, *added], delimiter=separator)
            writer.writeheader()
            written.write(_widened(earlier, separator, len(added)))
            writer.writerows({header[0]: time, **dict(zip(names, it, strict=True))} for it in rows)
        appends.record()
    notes = tuple(f"added the column {name!r}" for name in added if start)
    return Exported(str(file), len(run), added=len(run), notes=notes)


def refuse_to_replace_series(run: Run, file: Path) -> None:
    with suppress(OSError):
        if file.is_file():
            with file.open(encoding="utf-8", errors="replace") as stream:
                start = _FIRST_NAME.match(stream.read(100))
            if start and start["name"] not in Spool.of(run.stream).names:
                raise UsageError(f"{file} holds a series of runs; give --append, or another file")


def _time_column(names: list[str]) -> str:
    name = RUN_TIME
    while name in names:
        name += "_"
    return name


def _as_in(header: list[str], names: list[str]) -> list[str]:
    """A heading that was retyped with capitals or spaces is still its column's."""
    spare = {it.strip().casefold(): it for it in header[1:] if it not in names}
    return [it if it in header else spare.pop(it.strip().casefold(), it) for it in names]


def _times_in(rows: str, separator: str, file: Path) -> set[str]:
    reader = csv.reader(io.StringIO(rows, newline=""), delimiter=separator, strict=True)
    try:
        return {row[0] for row in reader if row}
    except csv.Error:
        raise OutputError(
            f"cannot append to {file}: by line {reader.line_num + 1}, a quotation mark is "
            "misplaced or not closed"
        ) from None


def _read(file: Path) -> str:
    try:
        return file.read_bytes().decode() if file.exists() else ""
    except UnicodeDecodeError:
        raise OutputError(
            f"cannot append to {file}, as it is not in UTF-8; save it as CSV UTF-8"
        ) from None


def _widened(rows: str, separator: str, count: int) -> str:
    """With so many empty cells after each row, and a line end after the last."""
    if not count:
        return rows if rows[-1:] in ("", "\n", "\r") else rows + "\r\n"
    widened = io.StringIO(newline="")
    earlier = csv.reader(io.StringIO(rows, newline=""), delimiter=separator)
    csv.writer(widened, delimiter=separator).writerows(
        [*row, *[""] * count] for row in earlier if row
    )
    return widened.getvalue()
