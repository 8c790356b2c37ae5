"""Output formats. A writer takes an iterable of items, and yields text in pieces.

The writer of a binary format writes to a stream instead.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, TypeAlias

from pagebase.errors import UsageError
from pagebase.rows.formats.csv import write_csv
from pagebase.rows.formats.html import write_html
from pagebase.rows.formats.json import write_json, write_jsonl
from pagebase.rows.formats.lines import write_items, write_text
from pagebase.rows.formats.options import Options
from pagebase.rows.formats.parquet import write_parquet
from pagebase.rows.formats.table import write_table
from pagebase.rows.formats.turtle import write_turtle
from pagebase.rows.formats.xlsx import require_xlsx, write_xlsx
from pagebase.rows.formats.xml import write_xml
from pagebase.rows.items import Item

Writer: TypeAlias = Callable[[Iterable[Item], Options], Iterator[str]]

WRITERS: dict[str, Writer] = {
    "items": write_items,
    "text": write_text,
    "table": write_table,
    "csv": write_csv,
    "json": write_json,
    "jsonl": write_jsonl,
    "xml": write_xml,
    "html": write_html,
    "turtle": write_turtle,
}
BINARY: dict[str, Callable[[Iterable[Item], Options, IO[bytes]], None]] = {
    "xlsx": write_xlsx,
    "parquet": write_parquet,
}
FORMATS = (*WRITERS, *BINARY)
_FORMAT_OF_EXTENSION = {
    "": "items",
    ".txt": "text",
    ".csv": "csv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "xml",
    ".html": "html",
    ".htm": "html",
    ".ttl": "turtle",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
}


def writer_for(format: str) -> Writer:
    if choose(format, None) in BINARY:
        raise UsageError(f"{format} is not text; write it to a file or to an io.BytesIO")
    return WRITERS[format]


def choose(format: str | None, file: Path | None, *, bom: bool = False) -> str:
    """The format that was asked for, or else the one that the file's extension stands for."""
    extension = file.suffix.lower() if file else ""
    chosen = format or _FORMAT_OF_EXTENSION.get(extension)
    if chosen is None:
        known = ", ".join(filter(None, _FORMAT_OF_EXTENSION))
        raise UsageError(f"no format goes with {extension}; use one of {known}, or give --format")
    if chosen not in FORMATS:
        raise UsageError(f"there is no format {format!r}; use one of {', '.join(FORMATS)}")
    if bom and chosen != "csv":
        raise UsageError("--bom is for CSV; add --format csv, or write to a .csv file")
    if chosen == "xlsx":
        require_xlsx()
    return chosen
