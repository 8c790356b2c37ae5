"""The format `html`: a report in one file that loads nothing, and reads well without its script."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import cell_strings, cell_texts, escaped, is_numeric
from pagebase.rows.formats.chart import chart
from pagebase.rows.formats.options import Options, Origin, Piece
from pagebase.rows.items import Item, escape_text
from pagebase.rows.spool import Spool

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed


def write_html(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    rows, origin = Spool.of(items), options.origin
    title = escape_text(origin.view) if origin else "Results"
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
    )
    if origin:
        yield from _about(origin)
    yield f"<h2>{len(rows):,} row{'s' * (len(rows) != 1)}</h2>\n"
    yield from _table(rows, "rows")
    if origin:
        yield '<h2 id="since">Changes since the last run</h2>\n'
        yield from _changes(origin.changes() if origin.changes else None)
        if trends := origin.trends():
            yield "<h2>Over the runs</h2>\n"
            yield from map(chart, trends)
    yield f"<script>{script}</script>\n</body>\n</html>\n"


def _hash(source: str) -> str:
    from base64 import b64encode
    from hashlib import sha256

    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _about(origin: Origin) -> Iterator[str]:
    if origin.description:
        yield f"<p>{escape_text(origin.description)}</p>\n"
    yield f"<p>Run of {origin.time:%Y-%m-%d %H:%M:%S %Z}. "
    yield '<a href="#since">Changes since the last run</a></p>\n'
    for problem in origin.problems:
        yield f'<p class="problem">{escape_text(problem)}</p>\n'


def _changes(items: Iterable[Item] | None) -> Iterator[Piece]:
    if items is None:
        yield "<p>There is no earlier run to compare with.</p>\n"
    elif rows := Spool.of(items):
        yield from _table(rows, "changes")
    else:
        yield "<p>Nothing has changed.</p>\n"


def _table(rows: Spool, id: str) -> Iterator[Piece]:
    if not rows:
        return
    numeric = [True] * len(rows.names)
    for columns in rows.columns_in_batches():
        numeric = [so_far and is_numeric(v) for so_far, v in zip(numeric, columns, strict=True)]
    classes = [' class="n"' if is_number else "" for is_number in numeric]
    header = "".join(
        f'<th scope="col"{kind}><button type="button">{escape_text(name)}</button></th>'
        for name, kind in zip(rows.names, classes, strict=True)
    )
    yield f'<table id="{id}">\n<thead><tr>{header}</tr></thead>\n<tbody>\n'
    starts = [f"{'</td>' if at else '<tr>'}<td{kind}>" for at, kind in enumerate(classes)]
    for columns in rows.columns_in_batches():
        yield from _rows(starts, columns, "</td></tr>\n")
    yield "</tbody>\n</table>\n"


def _rows(starts: list[str], columns: list[Column], end: str) -> Iterator[Piece]:
    if not any(column.typed for column in columns):
        texts = (escaped(cell_texts(column.values()), escape_text) for column in columns)
        yield "".join(map("%s".join([*starts, end]).__mod__, zip(*texts, strict=True)))
        return
    from pagebase.rows.text_kernels import joined, xml_escaped

    parts: list[str | Typed] = []
    for start, column in zip(starts, columns, strict=True):
        parts += [start, xml_escaped(cell_strings(column))]
    yield from joined([*parts, end])
