"""The formats `json` and `jsonl`. The json module would round decimals and write a bare NaN."""

import math
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring
from typing import Any

from pagebase.rows.formats.by_type import (
    EXACT_TEXTS,
    Conversion,
    atomic_texts,
    atomic_types,
    by_type,
    double_texts,
)
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Atomic, Item, Node, Value, atomic_text
from pagebase.rows.python_values import NUMBER_TYPES, as_number
from pagebase.rows.tabular import Rows, with_text_keys


def write_json(items: Iterable[Item], options: Options) -> Iterator[str]:
    """An array of objects, one on each line."""
    rows = Rows(items)
    yield "["
    for index, objects in enumerate(_object_batches(rows)):
        yield ",\n  " if index else "\n  "
        yield ",\n  ".join(objects)
    yield "\n]\n" if rows else "]\n"


def write_jsonl(items: Iterable[Item], options: Options) -> Iterator[str]:
    for objects in _object_batches(Rows(items)):
        yield "\n".join(objects)
        yield "\n"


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


def _object_batches(rows: Rows) -> Iterator[Iterable[str]]:
    keys = [encode_basestring(name).replace("%", "%%") for name in rows.names]
    template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
    for columns in rows.batches():
        yield map(template.__mod__, zip(*map(json_texts, columns), strict=True))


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
