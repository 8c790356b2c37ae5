"""Files with one web address a line, as editors and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator

from pagebase.ingest.inputs import Failure
from pagebase.text_files import decode_text
from pagebase.urls import without_credentials

_SAMPLE_BYTES = 4096
_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_ADDRESS_CELL = re.compile(r'(\A|[\t;,]"?)https?://', re.IGNORECASE)
_MARKUP = re.compile(rb"<(?!https?://)")
_HOST_FIRST = re.compile(r"([\w-]+\.)+[a-z]{2,}(:\d+)?([/?]\S*)?\Z", re.IGNORECASE)
_SECOND_ADDRESS = re.compile(r"\shttps?://|\A[^?]*[,;|\"]https?://", re.IGNORECASE)
_LIST_MARK = re.compile(r"([-*•]|\d+[.)])\s+")
_COMMENT = re.compile(r"(\A|\s+)#.*")
_HEADING = re.compile(r"[^./:]*\b(urls?|address(es)?|links?|pages?)\b[^./:]*:?\Z", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
_QUOTES = {'"': '"', "'": "'", "<": ">", "\u201c": "\u201d"}
_DELIMITERS = "\t;,"


def is_url_list(content: bytes) -> bool:
    """Whether it has no markup, and most of its first lines are addresses."""
    sample = content[:_SAMPLE_BYTES]
    if _MARKUP.search(sample):
        return False
    lines = [_bare(line) for _, line in _lines(decode_text(sample))]
    count = sum(bool(_ADDRESS_CELL.search(line) or _HOST_FIRST.match(line)) for line in lines)
    return count > 0 and 2 * count >= len(lines)


def read_urls(text: str, label: str) -> Iterator[str | Failure]:
    """Each line's address, or why it has none. No line ever names a local file."""
    lines = list(_lines(text))
    # The lines before the first address are headings, if the last of them reads like one.
    first = next((n for n, (_, line) in enumerate(lines) if "." in line or "://" in line), 0)
    heading = lines[first - 1][1].replace("_", " ") if first else ""
    rows = [line for _, line in lines[first:]]
    marks = (it for it in _DELIMITERS if it in heading)
    delimiter = next((it for it in marks if 2 * sum(it in row for row in rows) > len(rows)), None)
    columns = heading.count(delimiter) + 1 if delimiter else None
    if delimiter or _HEADING.match(heading):
        lines = lines[first:]
    if not lines:
        yield Failure(label, "it lists no address")
    delimiter = delimiter or _delimiter_of([line for _, line in lines])
    for number, line in lines:
        cells = _cells(line, delimiter)
        addresses = [cell for cell in cells if _ADDRESS.match(cell)]
        if problem := _problem(addresses, cells, columns):
            shown = without_credentials(line)[:200]
            yield Failure(f"{label}, line {number}", f"{shown!r} {problem}")
        else:
            yield addresses[0]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """With their numbers; without comments and empty rows."""
    for number, line in enumerate(text.translate(_INVISIBLE).split("\n"), start=1):
        content = line.strip()
        if content.strip(_DELIMITERS + '" ') and not content.startswith("#"):
            yield number, content


def _delimiter_of(lines: list[str]) -> str:
    """Commas and semicolons occur in addresses, so only empty cells show that they delimit."""
    for mark in ",;":
        padded = sum(line.endswith(mark) or line.startswith(mark) for line in lines)
        if padded >= max(1, len(lines) - 1):
            return mark
    return "\t"


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        [row] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        row = [line]
    return [_bare(cell) for cell in row]


def _bare(cell: str) -> str:
    text = _COMMENT.sub("", cell.strip())
    text = text[mark.end() :] if (mark := _LIST_MARK.match(text)) else text
    return text[1:-1].strip() if text and _QUOTES.get(text[0]) == text[-1] else text


def _problem(addresses: list[str], cells: list[str], columns: int | None) -> str | None:
    if not addresses:
        return "is not an address that starts with http:// or https://"
    if len(addresses) > 1 or _SECOND_ADDRESS.search(addresses[0]):
        return "has several addresses: give one a line"
    if columns and any(cells[columns:]):
        return "has more cells than the header: put its address in quotes"
    return None
