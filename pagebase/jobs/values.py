"""Splits an element's text into values, and refuses lines that could be one value or several."""

import re

from pagebase.errors import QueryError, UsageError
from pagebase.jobs import environment
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source

_URL_START = re.compile(r"https?://|\$\{", re.IGNORECASE)
_BEFORE_URL = re.compile(r",?\s+(?=https?://)", re.IGNORECASE)


def lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n"))))


def urls(text: str) -> list[str]:
    found = lines(_BEFORE_URL.sub("\n", text))
    if not all(map(_URL_START.match, found[1:])):
        raise UsageError("a line of <start> is no http or https URL; write each URL on one line")
    return found


def filled_hosts(text: str) -> list[str]:
    return environment.filled(text).replace(",", " ").split() or [""]


def one_line(text: str) -> list[str]:
    if "\n" in text.strip():
        raise UsageError(
            "this value has several lines; give each value an element of its own, and write it on "
            "one line"
        )
    return [text.strip()]


def require_one_path(text: str) -> None:
    """XPath would join `//a` and a line `//b` into `//a//b`. Deeper indentation asks for that."""
    rows = [row for row in text.split("\n") if row.strip()]
    starts_a_line = "\n" in text[: len(text) - len(text.lstrip())]
    for number, row in enumerate(rows[1:], 1):
        is_indented = starts_a_line and _indent(row) > _indent(rows[0])
        if row.lstrip().startswith("//") and not is_indented and _is_whole(rows[:number]):
            raise UsageError(
                "these lines would be read as one path; put | between two paths, or write one "
                "path on one line"
            )


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def _is_whole(rows: list[str]) -> bool:
    try:
        parse(Source("\n".join(rows).replace("&", "&amp;")))
    except QueryError:
        return False
    return True
