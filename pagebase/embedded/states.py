"""The data that a page's scripts and attributes hold."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pagebase.embedded import flight
from pagebase.embedded.addresses import Element
from pagebase.embedded.literals import (
    CODE,
    BrokenError,
    LiteralReader,
    Variable,
    json_values,
    with_inner_json,
)
from pagebase.embedded.tokens import NAME, Punctuation
from pagebase.embedded.typed_json import from_astro, from_devalue

_RUNS = re.compile(r"\s*(?:module\s*)?\Z|[^;]*(?:java|ecma|j)script|[^;]*babel", re.IGNORECASE)
_ONLY_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# A brace before an escape, or after a single quote. Searching takes less time than a walk.
_INNER_JSON = re.compile(r"""\{(?: *+\\|(?<=['`]\{)|(?<=['`]\[\{))""")
_JSON_ATTRIBUTE = re.compile(r'\s*+(?:\[\s*+\{?|\{)\s*+"')
_NUXT = "__NUXT_DATA__"
# These two read backwards, from the `=` or the `(`.
_TARGET = re.compile(r"""\s*((?:[\w$]++|\s?\.\s?|\](?:"[^"]*"|'[^']*'|\d+)\[)++)""")
_FIRST_ARGUMENT = re.compile(r"\s*[^\s(),]+\s*\(\s*(?:ngissa|dnetxe)\.")
_LONGEST_TARGET = 200
_INDEX = re.compile(r"""\[["'](.*?)["']\]""")
_GLOBAL = re.compile(r"\A(?:window|self|globalThis)\.")
_KEYWORDS = frozenset({"if", "for", "while", "switch", "return", "of", "in"})
_BEFORE_VALUE = re.compile(r"\s*+(?:[\w$.]++\s*+(?:\|\||\?\?))?\s*+((?:Object\.freeze)?\(\s*+)?")
_STARTS_DATA = re.compile(r"\s*+(?:[{\[]|JSON\b)")
# SvelteKit passes a page's data in a literal that starts with `node_ids`.
_STARTS_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+(?:"|node_ids:)|JSON\b)')
_PARSE = "JSON.parse("
_CLOSING = re.compile(r"\s*+\)")
_FUNCTION = re.compile(r"function\s*+\(([\w$,\s]*+)\)\s*+\{")
_RETURN = re.compile(rf"(?:\s*+{NAME}[.\[][^;{{}}]*+(?:\{{[^;]*+)?;)*+\s*+return\s*+(?=\{{)")
_CALL = re.compile(r"[\s;]*+\}\s*+(\)\s*+)?\(")
_GOES_ON = frozenset(".[(+-*/%?&|<>=`^")


class State(NamedTuple):
    """`name` is the script's id, the variable or the attribute, and may be empty. `value` is as in
    `literals`."""

    element: Element
    name: str
    value: Any


def script_states(element: Element) -> Iterator[State]:
    """Those of the scripts in or below the element, in order."""
    return states_of(element.iter("{*}script"))


def states_of(scripts: Iterable[Element]) -> Iterator[State]:
    """The first of them that has a piece of the page's flight data stands for all of that."""
    has_flight = False
    for script in scripts:
        if not flight.is_flight(script):
            text = "".join(script.itertext())
            has_inner = _INNER_JSON.search(text)
            for name, value in _values_in(script, text):
                yield State(script, name, with_inner_json(value) if has_inner else value)
        elif not has_flight:
            has_flight, stream = True, flight.flight_stream(script.getroottree().getroot())
            for value in flight.read_flight(stream).values:
                yield State(script, flight.NAME, with_inner_json(value))


def attribute_states(root: Element, having: str = "") -> Iterator[State]:
    """Those of the attributes that hold a JSON object, or an array of objects or strings, and
    whose text has the given words."""
    for element in root.iter("*"):
        for name, text in element.items():
            may_count = '"' in text and having in text
            if may_count and (value := attribute_value(element, name)) is not None:
                yield State(element, name, value)


def attribute_value(element: Element, name: str) -> Any:
    """The data in an attribute, or None."""
    if name[0] != "{" and _JSON_ATTRIBUTE.match(text := element.get(name, "")):
        with suppress(BrokenError):
            value = next(json_values(text))
            is_astro = (element.tag, name) == ("astro-island", "props")
            return with_inner_json(from_astro(value) if is_astro else value)
    return None


def is_nuxt_payload(script: Element) -> bool:
    return script.get("id") == _NUXT or script.get("data-nuxt-data") is not None


def _values_in(script: Element, text: str) -> Iterator[tuple[str, Any]]:
    own_name = script.get("id", "")
    if _RUNS.match(script.get("type", "")) and not _ONLY_JSON.match(text):
        yield from ((name or own_name, value) for name, value in _literals_in(text))
        return
    with suppress(BrokenError):
        for value in json_values(text):
            if isinstance(value, list) and is_nuxt_payload(script):
                yield _NUXT, from_devalue(value, len(text))
            elif value or "json" in script.get("type", "").lower():
                yield own_name, value


def _literals_in(text: str) -> Iterator[tuple[str, Any]]:
    marks, reader = Punctuation(text), LiteralReader(text, is_script=True)
    for mark in marks:
        reader.at, reader.gaps, found = marks.at, 0, None
        with suppress(BrokenError, RecursionError):
            if mark == "=":
                found = _assigned(reader, is_outermost=not marks.depth)
            elif mark == "(" and text.endswith(_PARSE, 0, marks.at):
                reader.at -= len(_PARSE)
                found, reader.at = ("", reader.value()), marks.at
            elif mark in "(," and _STARTS_DATA.match(text, marks.at):
                found = _argument(reader, is_first=mark == "(")
        if found and found[1] is not CODE and found[1] not in ({}, []):
            yield found
        marks.at = reader.at


def _before(text: str, at: int) -> str:
    return text[max(0, at - _LONGEST_TARGET) : at][::-1]


def _name_before(text: str, at: int) -> str:
    found = _TARGET.match(_before(text, at))
    return _INDEX.sub(r".\1", "".join(found[1][::-1].split())) if found else ""


def _assigned(reader: LiteralReader, *, is_outermost: bool) -> tuple[str, Any] | None:
    """Within a function, only a global variable may be a scalar or have code among its members."""
    start, before = reader.at, reader.take(_BEFORE_VALUE)
    reader.peek()
    is_data = _STARTS_DATA.match(reader.text, reader.at)
    target = _name_before(reader.text, start - 1)
    name = _GLOBAL.sub("", target)
    is_global = is_outermost or name != target
    is_enclosed = bool(before and before[1])
    if not name or name.startswith(".") or not (is_data or is_global):
        reader.at = start
        return None
    if is_enclosed and (function := reader.take(_FUNCTION)):
        if reader.take(_RETURN):
            return name, _returned(reader, function[1])
        value = CODE
    else:
        value = reader.value()
    if value is CODE:
        reader.at = start
        return None
    is_whole = (not is_enclosed or reader.take(_CLOSING)) and reader.peek() not in _GOES_ON
    return (name, value) if is_whole and (is_global or not reader.gaps) else None


def _argument(reader: LiteralReader, *, is_first: bool) -> tuple[str, Any] | None:
    """What is pushed to an array, merged into an object, or passed on as JSON."""
    text, start = reader.text, reader.at
    is_merged = not is_first and _FIRST_ARGUMENT.match(_before(text, start - 1))
    name = _name_before(text, start - 1) if is_first or is_merged else ""
    if not (is_merged or name.endswith(".push") or _STARTS_JSON.match(text, start)):
        return None
    value = reader.value()
    if reader.peek() not in (",", ")"):
        return None
    return "" if name in _KEYWORDS else _GLOBAL.sub("", name.removesuffix(".push")), value


def _returned(reader: LiteralReader, parameters: str) -> Any:
    """Nuxt writes each repeated value once: `(function(a, b) {return {x: a, y: a}}(1, 2))`."""
    names = re.findall(NAME, parameters)
    reader.variables = frozenset(names)
    try:
        body = reader.value()
    finally:
        reader.variables = frozenset()
    if not (call := reader.take(_CALL)):
        return CODE
    # The function may have changed an argument that is an object, so only scalars are known.
    given = zip(names, reader.items(")", for_code=CODE), strict=False)
    known = {name: value for name, value in given if not isinstance(value, dict | list)}
    if not call[1]:
        reader.take(_CLOSING)
    # A long text that stands in very many places would not fit in memory.
    room = 20 * len(reader.text)

    def filled(value: Any) -> Any:
        nonlocal room
        if isinstance(value, Variable):
            value = known.get(value.name, CODE)
            if (room := room - len(str(value))) < 0:
                raise BrokenError
        if isinstance(value, dict):
            return {key: own for key, it in value.items() if (own := filled(it)) is not CODE}
        if isinstance(value, list):
            return [None if item is CODE else item for item in map(filled, value)]
        return value

    return filled(body)
