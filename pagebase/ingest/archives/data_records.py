"""Cutting JSON or CSV into records, in constant memory.

A record's tree is the file's with only that element and its ancestors, so it is read by the same
paths and functions.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from pagebase.errors import InputError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.cleaning.csv_input import rows_xml
from pagebase.ingest.cleaning.csv_layout import find_layout
from pagebase.ingest.cleaning.json_input import reads_as_lines, without_guard
from pagebase.ingest.cleaning.sniffing import Reading
from pagebase.json_trees.to_tree import element_xml
from pagebase.json_trees.values import MAX_DEPTH, malformed, read_value, too_deep
from pagebase.xml_names import key_name

_MOST_NAMES_SHOWN = 8
_SPACE = re.compile("[ \t\r\n\ufeff\x1a]*")
# An error, or a number, this near the end of what was read may be due to the cut.
_NEAR_END = 16
# Each record repeats them.
_LONGEST_ANCESTORS = 1 << 14


class _Ancestors(NamedTuple):
    start_tags: str = ""
    end_tags: str = ""
    depth: int = 0

    def with_child(self, name: str, marks: dict[str, str]) -> "_Ancestors":
        attributes = "".join(f' {key}="{text}"' for key, text in marks.items())
        start = f"{self.start_tags}<{name}{attributes}>"
        if self.depth >= MAX_DEPTH:
            raise too_deep()
        if len(start) > _LONGEST_ANCESTORS:
            raise InputError(f"its nested keys pass the limit of {_LONGEST_ANCESTORS:,} characters")
        return _Ancestors(start, f"</{name}>{self.end_tags}", self.depth + 1)


def data_records(chunks: Iterator[bytes], reading: Reading, name: str) -> Iterator[str]:
    """The XML of a record for each outermost element of that name. The chunks are UTF-8."""
    texts = _texts(chunks)
    start = next(texts, "")
    if reading in (Reading.CSV, Reading.CSV_IF_TABLE):
        if name != "row":
            raise InputError(f"it has no element {name} to split at; CSV is split at row")
        rows = rows_xml(_lines(chain([start], texts)), find_layout(start))
        return (f"<csv>{row}</csv>" for row in rows)
    is_lines = reads_as_lines(start, is_labelled=reading is Reading.JSON_LINES)
    return _JsonReader(chain([without_guard(start)], texts), name).records(is_lines)


def _texts(chunks: Iterator[bytes]) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    try:
        yield from map(decoder.decode, chunks)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        raise InputError("it starts as UTF-8 and goes on otherwise: give --encoding") from None


def _lines(texts: Iterator[str]) -> Iterator[str]:
    rest = ""
    for text in texts:
        whole, mark, after = text.rpartition("\n")
        if mark:
            yield from io.StringIO(rest + whole + mark)
            rest = ""
        if len(rest := rest + after) > MAX_PAGE_BYTES:
            raise _too_large()
    yield rest.removesuffix("\x1a")


def _too_large() -> InputError:
    return InputError(f"a record is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB for a page")


class _JsonReader:
    """Steps through the arrays and objects around the records, and reads each record whole."""

    def __init__(self, texts: Iterator[str], name: str) -> None:
        self._texts, self._name = texts, name
        self._text, self._place = "", 0
        self._lines_passed = self._columns_passed = 0
        self._other_names: dict[str, None] = {}

    def records(self, is_lines: bool) -> Iterator[str]:
        records = self._document(is_lines)
        if (first := next(records, None)) is None:
            names = ", ".join(self._other_names)
            raise InputError(f"it has no element {self._name} to split at; it starts with {names}")
        yield first
        yield from records

    def _document(self, is_lines: bool) -> Iterator[str]:
        lines = _Ancestors().with_child("json", {"kind": "lines"})
        while is_lines and self._next_mark():
            yield from self._element("item", {}, lines)
        if not is_lines:
            yield from self._element("json", {}, _Ancestors())
        if self._next_mark():
            raise self._malformed("Extra data", self._place)

    def _element(self, name: str, marks: dict[str, str], around: _Ancestors) -> Iterator[str]:
        if len(self._other_names) < _MOST_NAMES_SHOWN:
            self._other_names[name] = None
        if name == self._name:
            yield around.start_tags + element_xml(name, self._value(), marks) + around.end_tags
        elif self._next_mark() == "[":
            around = around.with_child(name, marks | {"kind": "array"})
            for _ in self._entries("]"):
                yield from self._element("item", {}, around)
        elif self._next_mark() == "{":
            around = around.with_child(name, marks)
            for _ in self._entries("}"):
                child = key_name(self._key())
                if self._next_mark() != "[":
                    yield from self._element(child, {}, around)
                    continue
                for _ in self._entries("]"):
                    yield from self._element(child, {"array": "true"}, around)
        else:
            self._value()

    def _entries(self, end: str) -> Iterator[None]:
        """Stops before each entry of the array or object that starts here."""
        self._place += 1
        if self._next_mark() != end:
            yield
            while self._next_mark() != end:
                self._pass(",")
                yield
        self._place += 1

    def _key(self) -> str:
        if self._next_mark() != '"':
            raise self._malformed("Expecting property name enclosed in double quotes", self._place)
        key: str = self._value()
        self._pass(":")
        return key

    def _pass(self, mark: str) -> None:
        if self._next_mark() != mark:
            raise self._malformed(f"Expecting '{mark}' delimiter", self._place)
        self._place += 1

    def _next_mark(self) -> str:
        """After any white space. Empty at the end."""
        while True:
            space = _SPACE.match(self._text, self._place)
            assert space
            self._place = space.end()
            if self._place < len(self._text) or not self._read_more():
                return self._text[self._place : self._place + 1]

    def _value(self) -> Any:
        self._next_mark()
        while True:
            near_end = len(self._text) - _NEAR_END
            try:
                value, end = read_value(self._text, self._place)
            except json.JSONDecodeError as error:
                may_be_cut = error.pos >= near_end or error.msg.startswith("Unterminated")
                if not (may_be_cut and self._read_more()):
                    raise self._malformed(error.msg, error.pos) from None
            else:
                if end < near_end or not self._read_more():
                    self._place = end
                    return value

    def _read_more(self) -> bool:
        """Doubles what is waiting, so that a long record is read a few times only."""
        waiting = len(self._text) - self._place
        if waiting > MAX_PAGE_BYTES:
            raise _too_large()
        more = ""
        while len(more) <= waiting and (text := next(self._texts, None)) is not None:
            more += text
        if more:
            self._lines_passed, self._columns_passed = self._position(self._place)
            self._text, self._place = self._text[self._place :] + more, 0
        return bool(more)

    def _position(self, place: int) -> tuple[int, int]:
        """How many lines lie before it, and how many characters of its own line."""
        lines = self._text.count("\n", 0, place)
        column = place - self._text.rfind("\n", 0, place) - 1
        return self._lines_passed + lines, column + (0 if lines else self._columns_passed)

    def _malformed(self, reason: str, place: int) -> InputError:
        lines, columns = self._position(place)
        return malformed(reason, lines + 1, columns + 1, is_at_end=place >= len(self._text))
