"""Values as JSON, to cross to and from Saxon in one string. values.xqm has the other half.

A sequence is a list of items. An atomic value is "TYPE:TEXT", with no type for a string. Any other
item is a list: ["array", sequence...], ["map", [key, sequence]...] or [kind, name, content].
"""

import json
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from pagebase.errors import QueryError
from pagebase.query.items import (
    Atomic,
    AtomicItem,
    Item,
    Node,
    Value,
    atomic_text,
    members,
    sequence_of,
)

_TYPE_NAMES = {str: "", bool: "boolean", int: "integer", float: "double", Decimal: "decimal"}
_READERS: dict[str, Callable[[str], AtomicItem]] = {
    "": str,
    "boolean": lambda text: text == "true",
    # int() refuses very long text.
    "integer": lambda text: int(text) if len(text) < 100 else int(Decimal(text)),
    "double": float,
    "decimal": Decimal,
}
_RAW_OR_REFERENCE = re.compile(r"<!--.*?-->|<\?.*?\?>|&#(x?)([0-9a-fA-F]+);", re.DOTALL)
_CANONICAL_REFERENCES = {9: "&#9;", 10: "&#10;", 13: "&#13;", 34: "&quot;"}


def write_variables(variables: Mapping[str, Value]) -> str:
    return json.dumps({name: _write_sequence(value) for name, value in variables.items()})


def _write_sequence(value: Value) -> list[Any]:
    return [_write_item(item) for item in members(value)]


def _write_item(item: Item) -> Any:
    if isinstance(item, Atomic):
        return f"{item.type}:{item.text}"
    if isinstance(item, list):
        return ["array", *map(_write_sequence, item)]
    if isinstance(item, dict):
        return ["map", *([_write_item(key), _write_sequence(value)] for key, value in item.items())]
    if isinstance(item, Node):
        raise QueryError("a variable cannot hold a node: pass its text, or its XML to parse")
    return f"{_TYPE_NAMES[type(item)]}:{atomic_text(item)}"


def read_result(text: str) -> list[Item]:
    try:
        return list(map(_read_item, json.loads(text)))
    except RecursionError:
        raise QueryError("the result nests maps or arrays too deeply: flatten it") from None


def _read_sequence(items: list[Any]) -> Value:
    return _read_item(items[0]) if len(items) == 1 else sequence_of(map(_read_item, items))


def _read_item(item: Any) -> Item:
    if type(item) is str:
        return _read_atomic(item)
    kind, *rest = item
    if kind == "map":
        entries = {_read_atomic(key): _read_sequence(value) for key, value in rest}
        if len(entries) < len(rest):
            raise QueryError("a map in the result has both a boolean and a number as keys")
        return entries
    if kind == "array":
        return list(map(_read_sequence, rest))
    name, content = rest
    if kind in ("element", "document") and "&#" in content:
        content = _RAW_OR_REFERENCE.sub(_canonical_reference, content)
    return Node(kind, name, content)


def _read_atomic(item: str) -> AtomicItem:
    type_name, _, text = item.partition(":")
    reader = _READERS.get(type_name)
    return reader(text) if reader else Atomic(type_name, text)


def _canonical_reference(match: re.Match[str]) -> str:
    if match[2] is None:
        return match[0]
    code = int(match[2], 16 if match[1] else 10)
    return _CANONICAL_REFERENCES.get(code) or chr(code)
