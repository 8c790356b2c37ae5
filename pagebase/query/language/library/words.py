"""Month names and currencies for Python code, from the tables that the library reads."""

import re
from collections.abc import Iterator
from functools import cache

from pagebase.query.language import library


def _lines(function: str, table: str) -> Iterator[list[list[str]]]:
    """The words of each field of each line, as pb:word-table reads them."""
    for line in library.constant(function, table).split(";")[:-1]:
        yield [field.split() for field in line.split("=")]


@cache
def month_numbers(language: str | None = None) -> dict[str, int]:
    """Names and their short forms, in lower case. One that may mean two months is left out."""
    months: dict[str, set[int]] = {}
    for (month,), languages, names in _lines("date", "months"):
        if language is None or language in languages:
            for name in names:
                months.setdefault(name, set()).add(int(month))
    return {name: numbers.pop() for name, numbers in months.items() if len(numbers) == 1}


@cache
def currency_pattern() -> str:
    """A regular expression for any currency's sign or code, which keeps its case."""
    signs = {sign for *_, signs in _lines("number", "currencies") for sign in signs}
    longest_first = sorted(signs, key=lambda sign: (-len(sign), sign))
    return f"(?-i:{'|'.join(map(re.escape, longest_first))})"
