"""Values as text, to cross to and from Saxon or BaseX in one string. values.xqm has the other half.

An atomic value is "TYPE:TEXT", with no type for a string.

Variables go in as JSON, where a sequence is a list of items, an array ["array", sequence...] and a
map ["map", [key, sequence]...]. A node is ["node", kind, name, content].

A result comes out as separated tokens, which Saxon writes several times faster than JSON. A node
is "KIND:NAME CONTENT". "(" opens an array or a map, "," ends a member or an entry (its key, then
its value), and "]" or "}" closes it.
"""

import json
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, get_args

from pagebase.errors import QueryError
from pagebase.rows.items import (
    Atomic,
    AtomicItem,
    Item,
    Node,
    NodeKind,
    Value,
    atomic_text,
    members,
    sequence_of,
)

# No XQuery value can hold this character.
SEPARATOR = "\uffff"
# Deeper values would overflow the stack of whatever writes or compares them.
MAX_NESTING = 200

_TYPE_NAMES = {str: "", bool: "boolean", int: "integer", float: "double", Decimal: "decimal"}
_RAW_OR_REFERENCE = re.compile(r"<!--.*?-->|<\?.*?\?>|\r|&#(x?)([0-9a-fA-F]+);", re.DOTALL)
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
        return ["node", *item]
    return f"{_TYPE_NAMES[type(item)]}:{atomic_text(item)}"


def read_result(text: str) -> list[Item]:
    items: list[Item] = []
    # For each open array or map: the sequence that it belongs to, and its sequences so far.
    unclosed: list[tuple[list[Item], list[list[Any]]]] = []
    for token in text.split(SEPARATOR) if text else ():
        label, colon, content = token.partition(":")
        if colon:
            reader = _READERS.get(label)
            items.append(reader(content) if reader else Atomic(label, content))
        elif token == ",":
            unclosed[-1][1].append(items)
            items = []
        elif token == "(":
            if len(unclosed) == MAX_NESTING:
                raise QueryError(f"the result nests more than {MAX_NESTING} maps or arrays")
            unclosed.append((items, []))
            items = []
        else:
            items, sequences = unclosed.pop()
            items.append(_map_of(sequences) if token == "}" else list(map(sequence_of, sequences)))
    return items


def _map_of(entries: list[list[Any]]) -> dict[AtomicItem, Value]:
    result = {e[0]: e[1] if len(e) == 2 else sequence_of(e[1:]) for e in entries}
    if len(result) < len(entries):
        raise QueryError("a map in the result has both booleans and numbers as keys: use strings")
    return result


def _read_node(kind: NodeKind, text: str) -> Node:
    name, _, content = text.partition(" ")
    if kind in ("element", "document") and ("&#" in content or "\r" in content):
        content = _RAW_OR_REFERENCE.sub(_canonical_reference, content)
    return Node(kind, name, content)


def _canonical_reference(match: re.Match[str]) -> str:
    if match[2] is None:
        # Saxon leaves a carriage return raw in some text, where a parser would make it a line feed.
        return "&#13;" if match[0] == "\r" else match[0]
    code = int(match[2], 16 if match[1] else 10)
    return _CANONICAL_REFERENCES.get(code) or chr(code)


_READERS: dict[str, Callable[[str], Item]] = {
    "": str,
    "boolean": lambda text: text == "true",
    # int() refuses very long text.
    "integer": lambda text: int(text) if len(text) < 100 else int(Decimal(text)),
    "double": float,
    "decimal": Decimal,
    **{kind: partial(_read_node, kind) for kind in get_args(NodeKind)},
}
