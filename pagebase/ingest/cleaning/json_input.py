"""JSON and JSON Lines to canonical XML."""

import re

from pagebase.json_trees.to_tree import element_xml, lines_xml
from pagebase.json_trees.values import MalformedJsonError, read_json

# Some APIs put this first, so that no other site can run the answer as a script.
_SCRIPT_GUARD = re.compile(r"\)\]\}',?|for ?\(;;\);|while ?\(1\);")
_FIRST_OF_LINES = re.compile(r"\s*+([^\n]++)\s++\S")


def clean_json(content: bytes, *, is_lines: bool) -> bytes:
    """`content` is UTF-8."""
    text = without_guard(content.decode(errors="replace")).removesuffix("\x1a")
    if not (is_lines or holds_lines(text)):
        return element_xml("json", read_json(text, members=tuple)).encode()
    lines = enumerate(text.split("\n"), start=1)
    # Files that were joined have a byte-order mark each.
    return lines_xml(
        read_json(line.removeprefix("\ufeff"), members=tuple, line=number)
        for number, line in lines
        if line.strip()
    ).encode()


def without_guard(text: str) -> str:
    guard = _SCRIPT_GUARD.match(text)
    return " " * guard.end() + text[guard.end() :] if guard else text


def holds_lines(text: str) -> bool:
    """Whether the first line is a whole value, and more follows."""
    first = _FIRST_OF_LINES.match(text)
    try:
        return bool(first and [read_json(first[1])])
    except MalformedJsonError:
        return False
