"""Keeps each answer within a size, and says how to ask for the rest.

Rows are paged by `offset`. Whatever is still too long is a text, which is paged by `start`.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pagebase.errors import UsageError
from pagebase.rows.items import Node
from pagebase.rows.result import Result

MOST_BYTES = 24_000
MOST_ROWS = 1000
MOST_BYTES_OF_NOTES = 3000

_BYTES_FOR_PAGING = 400
_LEAST_BYTES_OF_A_ROW = 1000
_HOW_TO_READ_SHORTENED = "To read a shortened row whole, give its number as offset, with limit 1."


class Text(NamedTuple):
    """An answer that is a document, and not JSON."""

    content: str


def as_json(answer: Mapping[str, Any]) -> str:
    """As the format `json` writes it, which keeps the digits of decimals."""
    row: dict[Any, Any] = dict(answer)
    return Result([row]).dumps("jsonl").rstrip("\n")


def blocks_of(answer: Mapping[str, Any] | Text, start: int) -> list[str]:
    """One block of JSON, or else a piece of text after a block that says where it lies."""
    text = answer.content if isinstance(answer, Text) else as_json(answer)
    if start > len(text):
        raise UsageError(f"start is past the answer's {len(text):,} characters; give less")
    piece = _first_bytes(text[start : start + MOST_BYTES], MOST_BYTES - _BYTES_FOR_PAGING)
    if piece == text and not isinstance(answer, Text):
        return [text]
    if start + len(piece) < len(text) and (line_end := piece.rfind("\n")) > len(piece) // 2:
        piece = piece[: line_end + 1]
    end = start + len(piece)
    following = {"start": end} if end < len(text) else None
    return [as_json({"characters": len(text), "start": start, "next": following}), piece]


def with_rows(
    head: Mapping[str, Any], result: Result, offset: int, limit: int, total: int | None = None
) -> dict[str, Any]:
    """`head`, and as many rows from `offset` on as fit. Long ones are shortened, unless alone.

    `total` is for a result that holds only the first rows.
    """
    rows = [_shown(item) for item in result[offset : offset + min(limit, MOST_ROWS)].items]
    return paged({**head, **_hint_of(result)}, rows, total or len(result), offset)


def paged(head: Mapping[str, Any], rows: list[Any], total: int, offset: int) -> dict[str, Any]:
    """Like `with_rows`, for rows that start at `offset` already."""
    room = MOST_BYTES - 2 * _BYTES_FOR_PAGING - _size(head)
    sizes = list(map(_size, rows))
    may_shorten = len(rows) > 1 and sum(sizes) > room
    share = max(_LEAST_BYTES_OF_A_ROW, room // len(rows) - 20) if may_shorten else None
    shown: list[Any] = []
    shortened_rows = []
    for number, (row, size) in enumerate(zip(rows, sizes, strict=True), offset):
        fitting = shortened(row, share) if share and size > share else row
        room -= size if fitting is row else _size(fitting) + len(f"{number}, ")
        if shown and room < 0:
            break
        shown.append(fitting)
        if fitting is not row:
            shortened_rows.append(number)
    end = offset + len(shown)
    may_come_in_pieces = len(shown) == 1 and _size(head) + _size(shown) > MOST_BYTES // 2
    following = {"offset": end, "start": 0} if may_come_in_pieces else {"offset": end}
    answer = {**head, "total": total, "next": following if shown and end < total else None}
    if shortened_rows:
        answer |= {"shortened": shortened_rows, "note": _HOW_TO_READ_SHORTENED}
    return answer | {"rows": shown}


def shortened(value: Any, most_bytes: int) -> Any:
    """With its texts and lists cut until it fits. Each cut says how much is missing."""
    longest = most_bytes
    while longest >= 20:
        if _size(cut := _cut(value, longest)) <= most_bytes:
            return cut
        longest = longest * 2 // 3
    return shortened(as_json({"value": value}), most_bytes)


def cut_text(text: str, longest: int) -> str:
    if len(text) <= longest + 20:
        return text
    return f"{text[:longest]}… [{len(text) - longest:,} more]"


def _cut(value: Any, longest: int) -> Any:
    if isinstance(value, str | Node):
        return cut_text(value if isinstance(value, str) else value.text, longest)
    if isinstance(value, dict):
        return {key: _cut(member, longest) for key, member in value.items()}
    if type(value) in (list, tuple):
        kept = [_cut(member, longest) for member in value[: longest // 20]]
        return [*kept, f"… [{len(value) - len(kept):,} more]"] if len(kept) < len(value) else kept
    return value


def _shown(item: object) -> object:
    is_markup = isinstance(item, Node) and item.kind in ("document", "element")
    return item.xml if isinstance(item, Node) and is_markup else item


def _hint_of(result: Result) -> dict[str, str]:
    hint = result.hint()
    return {"hint": hint} if hint else {}


def _size(value: object) -> int:
    """In a list, with its comma."""
    return len(as_json({"_": [value]}).encode()) - len('{"_": []}') + len(", ")


def _first_bytes(text: str, count: int) -> str:
    return text.encode()[:count].decode(errors="ignore")
