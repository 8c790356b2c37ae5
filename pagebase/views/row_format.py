"""Rows as a run records them: lines of JSON, and the bytes of typed columns.

docs/views.md has the format, which every later release must read. Add tags and kinds of line;
never change what one means.
"""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain
from operator import itemgetter
from types import NoneType
from typing import IO, Any

from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column, Objects
from pagebase.rows.items import Atomic, Node, Value

# A run is compressed against the one before, so a row must stay near where it was.
_ROWS_PER_LINE = 8192
_PLAIN = {str, bool, int, NoneType}
# Python refuses to write or read integers of thousands of digits.
_LARGEST_PLAIN_INTEGER = 2**63 - 1
_NUMBER_TAGS: dict[type, str] = {Decimal: "decimal", float: "double"}
_CONTAINER_TAGS: dict[type, str] = {tuple: "sequence", list: "array"}

_READERS: dict[str, Callable[..., Any]] = {
    "integer": lambda text: int(Decimal(text)),
    "decimal": Decimal,
    "double": float,
    "atomic": Atomic,
    "node": Node,
    "sequence": lambda *members: tuple(map(decode_value, members)),
    "array": lambda *members: list(map(decode_value, members)),
    "map": lambda *entries: dict(map(decode_value, entry) for entry in entries),  # type: ignore[misc]
}


def encode(batch: Batch) -> bytes:
    starts = range(0, len(batch), _ROWS_PER_LINE)
    return b"".join(
        part
        for start in starts
        for part in _encode_line(batch.slice(start, start + _ROWS_PER_LINE))
    )


def decode(pieces: Iterable[bytes]) -> Iterator[Batch]:
    """The batches in these bytes, however those are cut."""
    stream = io.BufferedReader(_Pieces(pieces))
    for line in stream:
        yield _decode_line(json.loads(line), stream)


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._left or memoryview(next(self._pieces, b""))
        count = min(len(buffer), len(left))
        buffer[:count], self._left = left[:count], left[count:]
        return count


def encode_value(value: Any) -> Any:
    kind = type(value)
    if kind is int and abs(value) > _LARGEST_PLAIN_INTEGER:
        return ["integer", str(Decimal(value))]
    if kind in _PLAIN:
        return value
    if kind in _NUMBER_TAGS:
        return [_NUMBER_TAGS[kind], str(value)]
    if kind in _CONTAINER_TAGS:
        return [_CONTAINER_TAGS[kind], *map(encode_value, value)]
    if kind is dict:
        return ["map", *([encode_value(key), encode_value(each)] for key, each in value.items())]
    return ["node" if kind is Node else "atomic", *value]


def decode_value(encoded: Any) -> Value:
    value: Value = _READERS[encoded[0]](*encoded[1:]) if type(encoded) is list else encoded
    return value


def _encode_line(batch: Batch) -> list[bytes]:
    """The line, and the bytes that follow it."""
    from pagebase.rows.elements import Elements

    packed: list[bytes] = []

    def encoded(column: Column) -> dict[str, Any]:
        if not column.typed:
            return _encode_values(column.values())
        from pagebase.views.packed_columns import pack

        runs, data = pack(column.typed)
        packed.append(data)
        return {"type": column.typed.tag, "runs": runs, "bytes": len(data)}

    def encoded_columns() -> dict[str, Any]:
        return {name: encoded(column) for name, column in batch.columns.items()}

    line: dict[str, Any]
    if (content := batch.content) is None:
        line = {"maps": encoded_columns()}
    elif isinstance(content, Elements):
        line = {"elements": content.name, "forms": content.forms, "fields": encoded_columns()}
    elif (shapes := _shapes(content)) is not None:
        line = {"maps": encoded_columns(), **shapes}
    else:
        line = {"items": encoded(content)}
    text = json.dumps(line, ensure_ascii=False, check_circular=False, separators=(",", ":"))
    return [text.encode(), b"\n", *packed]


def _shapes(items: Column) -> dict[str, Any] | None:
    """For maps with text keys: if those vary, the lists that occur, and which each map has."""
    if items.kinds() != {dict}:
        return None
    keys = list(map(tuple, items.values()))
    numbers = {shape: number for number, shape in enumerate(dict.fromkeys(keys))}
    if set(map(type, chain.from_iterable(numbers))) != {str}:
        return None
    if len(numbers) == 1:
        return {}
    return {"shapes": list(numbers), "shape": list(map(numbers.__getitem__, keys))}


def _encode_values(values: list[Any]) -> dict[str, Any]:
    has_gaps = NoneType in (kinds := set(map(type, values)))
    kinds.discard(NoneType)
    if kinds <= _PLAIN - {int}:
        return {"values": values}
    present = [v for v in values if v is not None] if has_gaps else values
    if kinds == {int} and max(max(present), -min(present)) <= _LARGEST_PLAIN_INTEGER:
        return {"values": values}
    if len(kinds) > 1 or not (tag := _shared_tag(present)):
        return {"values": list(map(encode_value, values))}
    text_of: Callable[[Any], str] = str if len(tag) == 1 else itemgetter(-1)
    if present is values:
        return {"tag": tag, "values": list(map(text_of, values))}
    return {"tag": tag, "values": [None if v is None else text_of(v) for v in values]}


def _shared_tag(values: list[Any]) -> list[str] | None:
    """What comes before the text in each value's encoding, if that is the same for all."""
    first = values[0]
    if type(first) in (Atomic, Node):
        if any(len(set(map(itemgetter(place), values))) > 1 for place in range(len(first) - 1)):
            return None
    elif type(first) not in _NUMBER_TAGS:
        return None
    return list(encode_value(first)[:-1])


def _decode_line(line: dict[str, Any], stream: IO[bytes]) -> Batch:
    def decoded(column: dict[str, Any]) -> Column:
        if "values" in column:
            return Objects(_decode_values(column))
        from pagebase.views.packed_columns import unpack

        return unpack(tuple(column["type"]), column["runs"], stream.read(column["bytes"]))

    if "items" in line:
        return Batch(decoded(line["items"]))
    if "elements" in line:
        from pagebase.rows.elements import Elements

        fields: dict[str, Any] = {name: decoded(each) for name, each in line["fields"].items()}
        return Batch(Elements(line["elements"], fields, line["forms"]))
    batch = Batch(None, {name: decoded(each) for name, each in line["maps"].items()})
    if "shapes" not in line:
        return batch
    shapes = map(line["shapes"].__getitem__, line["shape"])
    rows = zip(batch.rows(), shapes, strict=True)
    return Batch.of([{key: row[key] for key in keys} for row, keys in rows])


def _decode_values(column: dict[str, Any]) -> list[Any]:
    values: list[Any] = column["values"]
    if "tag" in column:
        read = partial(_READERS[column["tag"][0]], *column["tag"][1:])
        return [None if text is None else read(text) for text in values]
    return list(map(decode_value, values)) if list in set(map(type, values)) else values
