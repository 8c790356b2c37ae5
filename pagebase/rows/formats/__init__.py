"""Output formats. A writer takes an iterable of items, and yields text in pieces.

The writer of a binary format writes to a stream instead.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import IO, Any, TypeAlias

from pagebase.errors import UsageError
from pagebase.rows.formats.options import Options, Piece
from pagebase.rows.items import Item

Writer: TypeAlias = Callable[[Iterable[Item], Options], Iterator[Piece]]


def _imported_when_used(format: str, module: str | None = None) -> Callable[..., Any]:
    def write(*arguments: Any) -> Any:
        home = import_module(f"{__name__}.{module or format}")
        return getattr(home, f"write_{format}")(*arguments)

    return write


WRITERS: dict[str, Writer] = {
    "items": _imported_when_used("items", "lines"),
    "text": _imported_when_used("text", "lines"),
    "table": _imported_when_used("table"),
    "csv": _imported_when_used("csv"),
    "tsv": _imported_when_used("tsv", "csv"),
    "json": _imported_when_used("json"),
    "jsonl": _imported_when_used("jsonl", "json"),
    "xml": _imported_when_used("xml"),
    "html": _imported_when_used("html"),
    "markdown": _imported_when_used("markdown"),
    "turtle": _imported_when_used("turtle"),
}
BINARY: dict[str, Callable[[Iterable[Item], Options, IO[bytes]], None]] = {
    "xlsx": _imported_when_used("xlsx"),
    "parquet": _imported_when_used("parquet"),
}
FORMATS = (*WRITERS, *BINARY)
_FORMAT_OF_EXTENSION = {
    "": "items",
    ".txt": "text",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "xml",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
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
    if bom and chosen not in ("csv", "tsv"):
        raise UsageError("--bom is for CSV and TSV; add --format csv, or write to a .csv file")
    if chosen == "xlsx":
        from pagebase.rows.formats.xlsx import require_xlsx

        require_xlsx()
    return chosen
