"""CSV and TSV to canonical XML: `/csv/row/COLUMN`."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from pagebase.errors import InputError
from pagebase.ingest.cleaning.csv_layout import SAMPLE_CHARACTERS, Layout, find_layout
from pagebase.json_trees.to_tree import MAX_TREE_CHARACTERS, too_large
from pagebase.text_files import with_line_feeds
from pagebase.xml_names import allowed_text, key_name

_LONGEST_CELL = 100 << 20


def clean_csv(content: bytes) -> bytes:
    """`content` is UTF-8."""
    text = with_line_feeds(content.decode(errors="replace")).removesuffix("\x1a")
    rows, size = [], 0
    for row in rows_xml(io.StringIO(text), find_layout(text[:SAMPLE_CHARACTERS])):
        rows.append(row)
        if (size := size + len(row)) > MAX_TREE_CHARACTERS:
            raise too_large()
    return f"<csv>{''.join(rows)}</csv>".encode() if rows else b"<csv/>"


def is_table(content: bytes) -> bool:
    """For a text that nothing labels: whether all its first lines have the same columns."""
    text = with_line_feeds(content[:SAMPLE_CHARACTERS].decode(errors="replace"))
    layout = find_layout(text.rpartition("\n")[0] if len(content) > SAMPLE_CHARACTERS else text)
    return layout.columns > 1 and layout.agreeing == layout.rows > 0


def rows_xml(lines: Iterable[str], layout: Layout) -> Iterator[str]:
    """A `row` element for each record below the header. Raises InputError."""
    records = _records(lines, layout)
    _, header = next(records, (0, []))
    keys = [key.strip() for key in header]
    names = list(map(key_name, keys))
    # Spreadsheets pad a table with columns that have no name and no value.
    tags = [
        (f"<{name}>", f"</{name}>", f"<{name}/>" if key else "")
        for key, name in zip(keys, names, strict=True)
    ]
    for line, cells in records:
        if len(cells) < len(tags):
            cells += [""] * (len(tags) - len(cells))
        elif any(map(str.strip, cells[len(tags) :])):
            raise InputError(
                f"the CSV is malformed at line {line}: it has {len(cells)} cells, and the header "
                f"has {len(tags)}; put quotes around a cell that holds {layout.delimiter!r}"
            )
        joined = "\0".join(cells).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        elements = [
            f"{start}{cell}{end}" if cell else empty
            for (start, end, empty), cell in zip(tags, joined.split("\0"), strict=False)
        ]
        yield f"<row>{''.join(elements)}</row>"


def _records(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line; without the titles and the empty ones."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    reader = csv.reader(
        map(allowed_text, islice(lines, layout.title_lines, None)),
        delimiter=layout.delimiter,
        skipinitialspace=layout.is_spaced,
        strict=True,
    )
    line = layout.title_lines + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = layout.title_lines + reader.line_num + 1
    except csv.Error as error:
        reason = (
            "text follows a closing quote; inside quotes, write a quote twice"
            if "expected after" in str(error)
            else "a quote is never closed"
        )
        raise InputError(f"the CSV is malformed at line {line}: {reason}") from None
