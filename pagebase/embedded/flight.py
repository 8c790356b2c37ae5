"""React's flight data, which Next.js streams as `self.__next_f.push([1, "…"])`.

The pushed pieces join into rows. A row is `ID:JSON` and a line break, or `ID:T`, a length in
bytes, a comma and a text. Other letters mark modules, hints and binary data. In the JSON,
`["$", type, key, props]` is an element, and a string such as `$1f`, `$L1f` or `$1f:props:item`
stands for a row or a part of one.

Ids and the nesting of elements differ from page to page, so only the elements' props are given.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple, TypeGuard

from pagebase.embedded.addresses import Element
from pagebase.embedded.literals import CODE, BrokenError, LiteralReader
from pagebase.embedded.references import Limits, deepest_copy
from pagebase.errors import InputError
from pagebase.json_trees.values import Number, read_json

NAME = "__next_f"
_SCRIPT = re.compile(rf"[\s(]*+(?:self|window)\.{NAME}\b")
_PUSH = re.compile(r"\.push\(")
_TEXT_PIECE, _BINARY_PIECE = "1", "3"
_ROW = re.compile(rb"([0-9a-f]*+):(?:([TAOoUSsLlGgMmVb])([0-9a-f]{1,12}),)?")
_REFERENCE = re.compile(r"\$([L@QW]?)([0-9a-f]+)((?::[^:]*)*)")
_WHOLE_ROW = re.compile(rb'"\$[L@QW]?([0-9a-f]+)"')
_NOT_DATA = re.compile(r"\$(?:[A-Za-z]|-Infinity)")
_PARTS = {"type": 1, "key": 2, "props": 3}
_LONGEST_CHAIN = 50
# The router holds these for each page, whether or not they are shown.
_UNSHOWN = frozenset({"notFound", "forbidden", "unauthorized"})
_ROUTER = "parallelRouterKey"
_INNER_HTML = "dangerouslySetInnerHTML"


class Flight(NamedTuple):
    """`values` are props, and lists of them. `json_ld` has the texts of such scripts."""

    values: list[Any]
    json_ld: list[str]


class _Text(NamedTuple):
    """A text row, in which `$` is no mark."""

    text: str


def is_flight(script: Element) -> bool:
    return bool(_SCRIPT.match(script.text or ""))


def flight_stream(root: Element) -> bytes:
    """The pieces in a page's scripts, joined."""
    pieces = (
        it for script in root.iter("{*}script") if is_flight(script) for it in _pushed(script)
    )
    stream = []
    for kind, run in groupby(pieces, key=lambda piece: piece[0]):
        texts = [text for _, text in run]
        if kind == _TEXT_PIECE:
            # A piece may end between the halves of a surrogate pair.
            units = "".join(texts).encode("utf-16", "surrogatepass")
            stream.append(units.decode("utf-16", "replace").encode())
        elif kind == _BINARY_PIECE:
            with suppress(ValueError):
                stream += map(b64decode, texts)
    return b"".join(stream)


def _pushed(script: Element) -> Iterator[list[Any]]:
    reader = LiteralReader(script.text, is_script=True)
    with suppress(BrokenError):
        while call := _PUSH.search(reader.text, reader.at):
            reader.at = call.end()
            piece = reader.value()
            if isinstance(piece, list) and len(piece) == 2 and isinstance(piece[1], str):
                yield piece


def read_flight(stream: bytes) -> Flight:
    rows = dict(_rows(stream))
    inner = {id.decode() for id in _WHOLE_ROW.findall(stream)} - {"0"}
    roots = [row for id, row in rows.items() if id not in inner and isinstance(row, dict | list)]
    flight = deepest_copy(lambda limits: _Reader(rows, limits).read(roots), len(stream))
    return flight or Flight([], [])


def _rows(stream: bytes) -> Iterator[tuple[str, Any]]:
    at = 0
    while at < len(stream):
        head = _ROW.match(stream, at)
        if head and head[2]:
            at = head.end() + int(head[3], 16)
            if head[2] == b"T" and at <= len(stream):
                yield head[1].decode(), _Text(stream[head.end() : at].decode(errors="replace"))
            continue
        at = stream.find(b"\n", at) + 1 or len(stream)
        if head and not (row := stream[head.end() : at])[:1].isupper():
            with suppress(InputError):
                yield head[1].decode(), read_json(row.decode(errors="replace"), strict=False)


def _is_element(value: Any) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and len(value) > 3 and value[0] == "$"


class _List:
    """The props below a list of elements. It joins the list around it once it has any."""

    def __init__(self, outer: "_List | None" = None) -> None:
        self.values: list[Any] = []
        self._outer = outer

    def add(self, value: Any) -> None:
        if self._outer and not self.values:
            self._outer.add(self.values)
        self.values.append(value)


class _Reader:
    def __init__(self, rows: dict[str, Any], limits: Limits) -> None:
        self._rows, self._limits = rows, limits
        self._json_ld: list[str] = []
        self._seen: set[int] = set()
        self._met: list[tuple[Any, _List]] = []
        """The elements in the value that is being copied."""

    def read(self, roots: list[Any]) -> Flight:
        top = _List()
        pending = [(root, top) for root in reversed(roots)]
        while pending:
            value, owner = pending.pop()
            data = self._props(value, owner) if _is_element(value) else self._copy(value, owner)
            if data and data is not CODE:
                owner.add(data)
            pending += reversed(self._met)
            self._met.clear()
        return Flight(top.values, self._json_ld)

    def _props(self, element: list[Any], owner: _List) -> Any:
        """Those of an HTML element stand under its tag, and count only if it has text."""
        tag, props = element[1], self._target(element[3])
        if id(element) in self._seen or not isinstance(props, dict):
            return None
        self._seen.add(id(element))
        if _ROUTER in props:
            self._copy({key: it for key, it in props.items() if key not in _UNSHOWN}, owner)
            return None
        if (data := self._copy(props, owner)) is CODE:
            return None
        inner = data.get(_INNER_HTML)
        text = inner.get("__html") if isinstance(inner, dict) else data.get("children")
        if data.get("type") == "application/ld+json" and isinstance(text, str):
            self._json_ld.append(text)
            return None
        if not isinstance(tag, str) or tag.startswith("$"):
            return data
        return {tag: data} if text and tag not in ("script", "style") else None

    def _copy(self, value: Any, owner: _List) -> Any:
        """Without its elements. CODE if that leaves nothing."""
        is_map = isinstance(value, str) and value.startswith("$Q")
        value, limits = self._target(value), self._limits
        if not isinstance(value, dict | list):
            limits.count(value := _scalar(value))
            return value
        limits.count(value)
        if _is_element(value):
            self._met.append((value, owner))
            return CODE
        if not limits.admits(value):
            return CODE
        with limits.within(value):
            if isinstance(value, dict):
                members = ((key, self._copy(it, owner)) for key, it in value.items())
                return {key: it for key, it in members if it is not CODE}
            return self._items(value, owner, is_map=is_map)

    def _items(self, array: list[Any], owner: _List, *, is_map: bool) -> Any:
        # React asks for a key on each element of a list, such as the tiles of related products.
        filled = [it for it in map(self._target, array) if it not in (None, False, CODE)]
        if filled and all(_is_element(it) and it[2] is not None for it in filled):
            owner = _List(owner)
        items = [self._copy(it, owner) for it in array]
        if is_map:
            pairs = (it for it in items if isinstance(it, list) and len(it) == 2)
            return {key: it for key, it in pairs if isinstance(key, str)}
        if CODE not in items:
            return items
        if all(it in (None, False, CODE) for it in items):
            return CODE
        return [None if it is CODE else it for it in items]

    def _target(self, value: Any) -> Any:
        """What a reference stands for, or CODE. Any other value is itself."""
        keys: list[str] = []
        for _ in range(_LONGEST_CHAIN):
            while keys and not isinstance(value, str):
                value = _member(value, keys.pop())
            if not (isinstance(value, str) and (found := _REFERENCE.fullmatch(value))):
                return CODE if keys else value
            self._limits.count(value)
            value = self._rows.get(found[2], CODE)
            keys += reversed(found[3].split(":")[1:])
        return CODE


def _member(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return value.get(key, CODE)
    if _is_element(value) and key in _PARTS:
        return value[_PARTS[key]]
    with suppress(ValueError, IndexError):
        return value[int(key)] if isinstance(value, list) else CODE
    return CODE


def _scalar(value: Any) -> Any:
    if isinstance(value, _Text):
        return value.text
    if not (isinstance(value, str) and value.startswith("$")):
        return value
    if value.startswith(("$$", "$D")):
        return value[1:] if value[1] == "$" else value[2:]
    if number := re.fullmatch(r"\$(?:n(-?[0-9]+)|(-0))", value):
        return Number(number[1] or number[2])
    return CODE if _NOT_DATA.match(value) else value
