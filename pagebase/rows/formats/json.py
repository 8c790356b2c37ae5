"""The formats `json` and `jsonl`. The json module would round decimals and write a bare NaN."""

import math
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring
from typing import TYPE_CHECKING, Any

from pagebase.rows.columns import Column
from pagebase.rows.formats.by_type import (
    EXACT_TEXTS,
    Conversion,
    atomic_texts,
    atomic_types,
    by_type,
    double_texts,
)
from pagebase.rows.formats.options import Options, Piece
from pagebase.rows.items import Atomic, Item, Node, Value, atomic_text
from pagebase.rows.python_values import NUMBER_TYPES, as_number
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import with_text_keys

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed

_ESCAPES = {each: encode_basestring(each)[1:-1] for each in '\\"\n\r\t'}
"""XML has no other character that JSON escapes."""


def write_json(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    """An array of objects, one on each line."""
    rows = Spool.of(items)
    pieces = (
        piece
        for columns in rows.columns_in_batches()
        for piece in json_objects(rows.names, columns, ",\n  ", "")
    )
    first = next(pieces, "")
    yield "["
    yield first[1:]  # It has no comma before it.
    yield from pieces
    yield "\n]\n" if rows else "]\n"


def write_jsonl(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    rows = Spool.of(items)
    for columns in rows.columns_in_batches():
        yield from json_objects(rows.names, columns, "", "\n")


def json_objects(
    names: Iterable[str], columns: list[Column], before: str, after: str
) -> Iterator[Piece]:
    """An object for each row, with these texts around it."""
    keys = list(map(encode_basestring, names))
    if not any(column.typed for column in columns):
        fields = ", ".join(f"{key.replace('%', '%%')}: %s" for key in keys)
        texts = zip(*(json_texts(column.values()) for column in columns), strict=True)
        yield "".join(map(f"{before}{{{fields}}}{after}".__mod__, texts))
        return
    from pagebase.rows.text_kernels import joined

    parts: list[str | Typed] = []
    start, quote = f"{before}{{", ""
    for key, column in zip(keys, columns, strict=True):
        cells, quote = _json_strings(column)
        parts += [f"{start}{key}: {quote}", cells]
        start = f"{quote}, "
    yield from joined([*parts, f"{quote}}}{after}"])


def _json_strings(column: Column) -> tuple["Typed", str]:
    """The cells as JSON, once the second result is put on either side of each."""
    from pagebase.rows import text_kernels as arrow

    typed, cells = column.typed, arrow.spelled(column, "null")
    if not (typed and cells) or (typed.tag[0] == "atomic" and typed.tag[1] in NUMBER_TYPES):
        return arrow.converted(column, json_texts), ""
    if typed.tag[0] in ("integer", "decimal", "boolean"):
        return cells, ""
    special = arrow.holding(typed.entries, '"\\', controls=True)
    if typed.gaps() is None:
        return cells.rewritten(special, arrow.replacing(_ESCAPES)), '"'
    return typed.with_texts(arrow.replacing(_ESCAPES, around='"')(typed.entries), "null"), ""


def json_text(value: Value) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        return _object_text(value)
    if value is None:
        return "null"
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else f'"{atomic_text(value)}"'
    if isinstance(value, Atomic):
        number = as_number(value)
        return json_text(value.text if number is None else number)
    if isinstance(value, Node):
        return encode_basestring(value.text)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(json_text, value))}]"
    return atomic_text(value)


def _object_text(entries: dict[Any, Value]) -> str:
    try:
        fields = [
            f"{encode_basestring(k)}: {encode_basestring(v) if type(v) is str else json_text(v)}"
            for k, v in entries.items()
        ]
    except TypeError:  # a key that is not a string
        return _object_text(with_text_keys(entries))
    return f"{{{', '.join(fields)}}}"


def json_texts(values: list[Value]) -> Iterable[str]:
    return by_type(values, _CONVERSIONS, json_text)


def _quoted_atomics(values: list[Atomic]) -> Iterable[str] | None:
    has_numbers = atomic_types(values) & NUMBER_TYPES
    return None if has_numbers else map(encode_basestring, atomic_texts(values))


_CONVERSIONS: dict[type, Conversion] = {
    **EXACT_TEXTS,
    str: lambda texts: map(encode_basestring, texts),
    float: double_texts,
    Atomic: _quoted_atomics,
}
