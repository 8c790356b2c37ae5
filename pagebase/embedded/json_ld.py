"""The things in a page's JSON-LD scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pagebase.embedded.addresses import Element, absolute
from pagebase.embedded.flight import flight_stream, read_flight
from pagebase.embedded.literals import BrokenError, decode_references, json_values
from pagebase.embedded.things import DEEPEST, NoRoomError, Room, Thing, short_name

_MEDIA_TYPE = re.compile(r"\s*application/ld\+json\s*(?:;|\Z)", re.IGNORECASE)
_VOCABULARY = re.compile(r"https?://|schema:")
_ONLY_NAMING = frozenset({"@id", "@type", "@context"})
_STEPS = (8, 3, 2, 1)
"""How many references in a row are followed: the most whose copies have room."""


def json_ld_things(root: Element, base: str) -> tuple[list[Thing], int]:
    """The things, and the number of scripts that could not be read to their end."""
    values, broken, size = [], 0, 0
    for script in root.iter("{*}script"):
        if _MEDIA_TYPE.match(script.get("type", "")):
            text = "".join(script.itertext())
            size += len(text)
            try:
                for value in json_values(text):
                    values.append(value)
            except BrokenError:
                broken += 1
    if b"ld+json" in (stream := flight_stream(root)):
        size += len(stream)
        values += _not_yet_written(read_flight(stream).json_ld, values)
    graph = _Graph(values, base)
    for steps in _STEPS:
        with suppress(NoRoomError):
            return graph.things(steps, Room(lambda: size)), broken
    return graph.things(0, None), broken


def _not_yet_written(texts: list[str], written: list[Any]) -> list[Any]:
    """The values of the scripts that React would add to the page."""
    known, values = set(map(repr, written)), {}
    for text in texts:
        with suppress(BrokenError):
            values.update({repr(value): value for value in json_values(text)})
    return [value for key, value in values.items() if key not in known]


def _top_level(values: list[Any]) -> Iterator[dict[str, Any]]:
    pending = values[::-1]
    while pending:
        if isinstance(value := pending.pop(), list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if value.keys() - {"@context"} and ("@graph" not in value or "@type" in value):
                yield value
            pending.append(value.get("@graph"))


class _Graph:
    def __init__(self, values: list[Any], base: str) -> None:
        self._base = base
        self._nodes = list(_top_level(values))
        self._defined: dict[str, dict[str, Any]] = {}
        self._room: Room | None = None
        pending = values[::-1]
        while pending:
            if isinstance(value := pending.pop(), list):
                pending += reversed(value)
            elif isinstance(value, dict):
                pending += reversed(value.values())
                # Pages give one id to several objects. The one that says most is the thing.
                id = self._id_of(value)
                if (
                    id
                    and value.keys() - _ONLY_NAMING
                    and len(value) > len(self._defined.get(id, ()))
                ):
                    self._defined[id] = value

    def things(self, steps: int, room: Room | None) -> list[Thing]:
        self._room = room
        things = [self._thing(node, steps, (self._id_of(node),)) for node in self._nodes]
        for thing in things:
            thing.syntax = "json-ld"
        return things

    def _id_of(self, node: dict[str, Any]) -> str:
        if not isinstance(id := node.get("@id"), str) or not id:
            return ""
        return str(id) if id.startswith("_:") else absolute(decode_references(id), self._base) or id

    def _thing(self, node: dict[str, Any], steps: int, path: tuple[str, ...]) -> Thing:
        """`path` has the ids of this thing and those around it, to which no reference leads."""
        thing = Thing(_types_of(node), path[-1])
        for key, value in node.items():
            if key not in _ONLY_NAMING and key != "@graph":
                name = short_name(key) if _VOCABULARY.match(key) else key
                thing.add(name, self._value(value, steps, path, name))
        return thing

    def _value(self, value: Any, steps: int, path: tuple[str, ...], name: str) -> Any:
        if self._room and not self._room.take(name + value if isinstance(value, str) else name):
            raise NoRoomError
        if isinstance(value, str):
            return decode_references(value) if "&" in value else value
        if not isinstance(value, dict | list) or len(path) > DEEPEST:
            return value if isinstance(value, bool) else None
        if isinstance(value, list):
            items = (self._value(item, steps, (*path, ""), name) for item in value)
            return [each for item in items for each in (item if type(item) is list else [item])]
        for key in ("@value", "@list", "@set"):
            if key in value:
                return self._value(value[key], steps, (*path, ""), name)
        if (id := self._id_of(value)) and value.keys() <= _ONLY_NAMING:
            defined = self._defined.get(id)
            if defined is None and "@type" not in value:
                return id
            if defined and _agree(value, defined):
                if not steps or id in path:
                    return Thing(_types_of(defined), id)
                value, steps = value | defined, steps - 1
        return self._thing(value, steps, (*path, id))


def _types_of(node: dict[str, Any]) -> list[str]:
    types = node.get("@type")
    return [it for it in (types if isinstance(types, list) else [types]) if isinstance(it, str)]


def _agree(reference: dict[str, Any], defined: dict[str, Any]) -> bool:
    """A page's address is often the id of both the WebPage and the Product on it."""
    wanted, found = (Thing(_types_of(each)).types for each in (reference, defined))
    return "WebPage" not in wanted or not found or any(type.endswith("Page") for type in found)
