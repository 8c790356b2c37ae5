"""Rows as a run records them: lines of JSON that keep every type. docs/views.md has the format.

Every later release must read this. Add tags and kinds of line; never change what one means.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain
from operator import itemgetter
from types import NoneType
from typing import Any

from pagebase.rows.items import Atomic, Item, Node, Value
from pagebase.rows.tabular import maps_of
from pagebase.views.tables import CellColumn, Table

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


def encode(table: Table) -> bytes:
    line: dict[str, Any]
    if table.is_uniform or (shapes := _shapes(table)):
        line = {"maps": {name: _encode_column(each) for name, each in table.columns.items()}}
        line |= {} if table.is_uniform else shapes
    else:
        line = {"items": _encode_column(CellColumn.of(table.items))}
    text = json.dumps(line, ensure_ascii=False, check_circular=False, separators=(",", ":"))
    return text.encode() + b"\n"


def decode(pieces: Iterable[bytes]) -> Iterator[list[Item]]:
    """The items in batches, from the lines' bytes, however those are cut."""
    unfinished: list[bytes] = []
    for piece in pieces:
        *ends, start = piece.split(b"\n")
        for end in ends:
            yield _decode_line(json.loads(b"".join([*unfinished, end])))
            unfinished = []
        unfinished.append(start)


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


def _shapes(table: Table) -> dict[str, Any]:
    """For maps whose text keys vary: the lists of keys that occur, and which each map has."""
    maps: list[Any] = table.items
    if set(map(type, maps)) != {dict}:
        return {}
    keys = list(map(tuple, maps))
    numbers = {shape: number for number, shape in enumerate(dict.fromkeys(keys))}
    if set(map(type, chain.from_iterable(numbers))) != {str}:
        return {}
    return {"shapes": list(numbers), "shape": list(map(numbers.__getitem__, keys))}


def _encode_column(column: CellColumn) -> dict[str, Any]:
    values, kinds = column.values, column.kinds - {NoneType}
    if kinds <= _PLAIN - {int}:
        return {"values": values}
    present = [v for v in values if v is not None] if NoneType in column.kinds else values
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


def _decode_line(line: dict[str, Any]) -> list[Item]:
    if "items" in line:
        return _decode_column(line["items"])
    maps: list[Any] = maps_of({name: _decode_column(each) for name, each in line["maps"].items()})
    if "shapes" not in line:
        return maps
    shapes = map(line["shapes"].__getitem__, line["shape"])
    return [{key: row[key] for key in keys} for row, keys in zip(maps, shapes, strict=True)]


def _decode_column(column: dict[str, Any]) -> list[Any]:
    values: list[Any] = column["values"]
    if "tag" in column:
        read = partial(_READERS[column["tag"][0]], *column["tag"][1:])
        return [None if text is None else read(text) for text in values]
    return list(map(decode_value, values)) if list in set(map(type, values)) else values
