"""JSON and JSON Lines to canonical XML."""

import re
from contextlib import suppress

from pagebase.json_trees.to_tree import element_xml, lines_xml
from pagebase.json_trees.values import MalformedJsonError, read_json

# Some APIs put this first, so that no other site can run the answer as a script.
_SCRIPT_GUARD = re.compile(r"\)\]\}',?|for ?\(;;\);|while ?\(1\);")
_OPENING_LINE = re.compile(r"\s*[\[{]\s*\n")
_WORTH_ARRAYS = 8192


def clean_json(content: bytes, *, is_lines: bool) -> bytes:
    """`content` is UTF-8."""
    text = without_guard(content.decode(errors="replace")).removesuffix("\x1a")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    is_lines = reads_as_lines(text, is_labelled=is_lines)
    if len(text) >= _WORTH_ARRAYS and (xml := by_arrays(text, is_lines=is_lines)):
        return xml
    return by_values(text, is_lines=is_lines)


def by_values(text: str, *, is_lines: bool) -> bytes:
    if not is_lines:
        return element_xml("json", read_json(text, members=tuple)).encode()
    # Files that were joined have a byte-order mark each.
    return lines_xml(
        read_json(line.removeprefix("\ufeff"), members=tuple, line=number)
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    ).encode()


def by_arrays(text: str, *, is_lines: bool) -> bytes | None:
    """The same, several times as fast. None if the JSON is malformed or has something rare."""
    from pagebase.ingest.cleaning.json_arrays import json_xml
    from pagebase.ingest.cleaning.json_tokens import LINE_END, UnusualError, require

    with suppress(UnusualError):
        require("\ufffe" not in text and "\uffff" not in text)
        if not is_lines:
            return json_xml(text.encode())
        require(lines := list(filter(bytes.strip, text.encode().split(b"\n"))))
        return json_xml(b"[%s]" % LINE_END.join(lines), len(lines))
    return None


def without_guard(text: str) -> str:
    guard = _SCRIPT_GUARD.match(text)
    return " " * guard.end() + text[guard.end() :] if guard else text


def reads_as_lines(text: str, *, is_labelled: bool) -> bool:
    """Indented JSON is not JSON Lines, whatever its label says."""
    return not _OPENING_LINE.match(text) if is_labelled else holds_lines(text)


def holds_lines(text: str) -> bool:
    """Whether the first line is a whole value, and more follows."""
    first, _, rest = text.lstrip().partition("\n")
    try:
        return bool(rest and not rest.isspace() and [read_json(first)])
    except MalformedJsonError:
        return False
