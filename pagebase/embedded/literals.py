"""Reads JavaScript's literals, and JSON as pages break it, in linear time. Nothing is run.

A value is a dict, a list, a string, a `Number`, a boolean or None. Libraries for this turn code,
such as `undefined` or `price * 2`, into strings. Here such a member is left out.
"""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from typing import Any, NamedTuple
from urllib.parse import unquote

from pagebase.embedded.tokens import (
    BLANK,
    NAME,
    PLAIN_TEMPLATE,
    STRING,
    Punctuation,
    end_of,
    unquoted,
)
from pagebase.json_trees.values import NUMBER, Number
from pagebase.xml_names import FORBIDDEN

CODE = object()
"""Stands for a value that only running the script would give."""

_DEEPEST = 100
# Python counts the lines before each fault in JSON, so many tries would take quadratic time.
_TRIES_AS_JSON = 30
_LOOKS_LIKE_JSON = re.compile(r'(?:\[\s*){0,3}\{\s*"|\[\s*["\d]')
_HOLDS_OBJECT = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_SCRIPT_STRING = re.compile(f"{STRING}|{PLAIN_TEMPLATE}", re.DOTALL)
# It may hold line breaks, and quotes that nothing of JSON follows.
_LOOSE_STRING = re.compile(
    r'"(?:[^"\\]++|\\.|"(?!\s*+(?:[,:}\]]|"[^"]*+"\s*+:|/[/*]|\Z)|[ \t\r]*+\n\s*+"))*+"|' + STRING,
    re.DOTALL,
)
_WORD = re.compile(rf"[-+]?[\d.](?:[eE][-+]|[\w.])*+|![01]|void 0|{NAME}")
_WORDS = {"true": True, "!0": True, "false": False, "!1": False}
_NULLS = ("null", "undefined", "void 0")
_JSON_NUMBER = re.compile(NUMBER)
_DECIMAL = re.compile(r"(?:\+|(-))?(?=\.?[0-9])(0|[1-9][0-9]*)?(?:\.([0-9]*))?([eE][-+]?[0-9]+)?")
_WHOLE = re.compile(r"-?0(?:[xX][0-9a-fA-F]{1,32}|[oO][0-7]{1,32}|[bB][01]{1,64})")
_PARSE = re.compile(r"JSON\s*\.\s*parse\s*\(\s*(decodeURIComponent\s*\(\s*)?")
_CLOSING = re.compile(r"\s*,?\s*\)")
_WRAPPING = re.compile(
    r"(?:[\s\ufeff;,]++|(?://\s*+)?(?:<!\[CDATA\[|\]\]>|<!--|-->)|//[^\n{\[]*+|/\*.*?(?:\*/|\Z))*+",
    re.DOTALL,
)
_ESCAPED_AS_HTML = re.compile(r'[^"]*?\{\s*+&(?:quot|#0*34|#x0*22);', re.IGNORECASE)
_ANGULAR_ESCAPES = {"q": '"', "a": "&", "s": "'", "l": "<", "g": ">"}
_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z0-9]+));")
_DECODER = json.JSONDecoder(
    strict=False, parse_int=Number, parse_float=Number, parse_constant=lambda _: None
)


class Variable(NamedTuple):
    name: str


class BrokenError(Exception):
    """The text is no literal."""


class LiteralReader:
    """`at` is the place that it has reached, and `gaps` counts the members that were code.

    The names in `variables` are read as `Variable`s.
    """

    def __init__(self, text: str, *, is_script: bool) -> None:
        self.text = text
        self.at = self.gaps = 0
        self.variables: frozenset[str] = frozenset()
        self._is_script = is_script
        self._string = _SCRIPT_STRING if is_script else _LOOSE_STRING
        self._tries = _TRIES_AS_JSON

    def peek(self) -> str:
        """Moves to the next token, and gives its first character."""
        self.at = end_of(BLANK, self.text, self.at)
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def value(self, depth: int = 0) -> Any:
        """The literal that starts here, or CODE. Raises BrokenError."""
        if depth > _DEEPEST:
            raise BrokenError
        if (first := self.peek()) in ("{", "["):
            if self._tries and _LOOKS_LIKE_JSON.match(self.text, self.at):
                try:
                    value, self.at = _DECODER.raw_decode(self.text, self.at)
                    return value
                except (ValueError, RecursionError):
                    self._tries -= 1
            self.at += 1
            return self._object(depth + 1) if first == "{" else self.items("]", depth + 1)
        if found := self.take(self._string):
            return unquoted(found[0], is_script=self._is_script)
        if found := self.take(_PARSE):
            return self._parsed(is_encoded=bool(found[1]))
        return self._word(found[0]) if (found := self.take(_WORD)) else CODE

    def items(self, closing: str, depth: int = 0, for_code: Any = None) -> list[Any]:
        """Up to the closing bracket. Code leaves a stand-in, so the others keep their place."""
        items = []
        while self.peek() != closing:
            if self.text.startswith(",", self.at) and not self._is_script:
                self.at += 1
            else:
                item = self._member(closing, depth)
                items.append(for_code if item is CODE else item)
        self.at += 1
        return items

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        while self.peek() != "}":
            if found := self.take(self._string):
                key = unquoted(found[0], is_script=self._is_script)
            else:
                key = found[0] if (found := self.take(_WORD)) else ""
            if not found or self.peek() != ":":
                self._pass_code("}")
                continue
            self.at += 1
            if (value := self._member("}", depth)) is not CODE:
                members[key] = value
        self.at += 1
        return members

    def _member(self, closing: str, depth: int) -> Any:
        value, following = self.value(depth), self.peek()
        lacks_comma = not self._is_script and value is not CODE and following in ('"', "{", "[")
        if following == ",":
            self.at += 1
        elif following != closing and not lacks_comma:
            self._pass_code(closing)
            return CODE
        self.gaps += value is CODE
        return value

    def _pass_code(self, closing: str) -> None:
        """Moves past the next comma, or up to the closing bracket."""
        if not self._is_script and self.peek() != ",":
            raise BrokenError
        self.gaps += 1
        marks, depth = Punctuation(self.text, self.at), 0
        for mark in marks:
            depth += (mark in "([{") - (mark in ")]}")
            if depth < 0 or (mark == "," and not marks.depth):
                self.at = marks.at - (mark != ",")
                if mark not in (",", closing):
                    raise BrokenError
                return
        self.at = len(self.text)
        raise BrokenError

    def _word(self, word: str) -> Any:
        if _JSON_NUMBER.fullmatch(word):
            return Number(word)
        if word in _WORDS or word in _NULLS:
            return _WORDS.get(word)
        if word in self.variables:
            return Variable(word)
        if found := _DECIMAL.fullmatch(word.replace("_", "") if word[0].isdigit() else word):
            sign, whole, fraction, exponent = found.groups("")
            return Number(f"{sign}{whole or 0}{fraction and '.'}{fraction}{exponent}")
        return Number(int(word, 0)) if _WHOLE.fullmatch(word) else CODE

    def _parsed(self, *, is_encoded: bool) -> Any:
        """The value of `JSON.parse(`, if a string is all that it is given."""
        start, found = self.text.rindex("JSON", 0, self.at), self.take(_SCRIPT_STRING)
        if found and all(self.take(_CLOSING) for _ in range(1 + is_encoded)):
            text = unquoted(found[0])
            with suppress(ValueError, RecursionError):
                return _DECODER.decode(unquote(text) if is_encoded else text)
        self.at = start + len("JSON")
        return CODE


def json_values(text: str) -> Iterator[Any]:
    """The objects and arrays of a script that should be JSON. Raises BrokenError at a fault."""
    if _ESCAPED_AS_HTML.match(text):
        text = decode_references(text)
    elif text.lstrip().startswith("{&q;"):
        text = re.sub("&([qaslg]);", lambda found: _ANGULAR_ESCAPES[found[1]], text)
    elif text.lstrip().startswith("%7B%22"):
        text = unquote(text)
    reader = LiteralReader(text, is_script=False)
    while reader.take(_WRAPPING) and reader.at < len(text):
        if text[reader.at] not in "{[":
            raise BrokenError
        yield reader.value()


def with_inner_json(value: Any, depth: int = 0) -> Any:
    """With the data in place of each string that is a JSON object, or an array of objects."""
    if isinstance(value, str) and _HOLDS_OBJECT.match(value):
        with suppress(ValueError, RecursionError):
            value = _DECODER.decode(value)
    if depth < _DEEPEST and isinstance(value, dict):
        return {key: with_inner_json(it, depth + 1) for key, it in value.items()}
    if depth < _DEEPEST and isinstance(value, list):
        return [with_inner_json(it, depth + 1) for it in value]
    return value


def decode_references(text: str) -> str:
    """HTML's character references, but only with a semicolon, since `?a=1&copy=2` is a URL."""
    return _REFERENCE.sub(_referenced, text)


def _referenced(reference: re.Match[str]) -> str:
    if reference[3]:
        return html5.get(reference[3] + ";", reference[0])
    code = int(reference[1]) if reference[1] else int(reference[2], 16)
    if 128 <= code < 160:
        return html.unescape(reference[0])
    return reference[0] if code > 0x10FFFF or FORBIDDEN.match(chr(code)) else chr(code)
