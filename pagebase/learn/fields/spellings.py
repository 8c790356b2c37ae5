"""How a page may write a number or a date that a spreadsheet has saved in its own way."""

import re
from contextlib import suppress
from datetime import date

from pagebase.query.language.library.words import month_numbers

_PLAIN_NUMBER = re.compile(r"(\d{1,15})(?:[.,](\d{1,15}))?")
_DATE = re.compile(r"(\d{1,4})[-/.]?(\d\d?|[a-z]{3})[-/.]?(\d{1,4})")


def number_pattern(key: str) -> str | None:
    """A spreadsheet saves 1,299.50 as 1299.5, and 007 as 7."""
    if not (number := _PLAIN_NUMBER.fullmatch(key)):
        return None
    whole, fraction = "[.,']?".join(number[1]), (number[2] or "").rstrip("0")
    return f"0*{whole}" + (f"[.,]{fraction}0*" if fraction else "(?:[.,]0+)?")


def cents_pattern(key: str) -> str | None:
    """A shop sets the cents of 24.95 off by their size, or by the currency: 24⁹⁵, 24€95."""
    if not ((number := _PLAIN_NUMBER.fullmatch(key)) and len(number[2] or "...") <= 2):
        return None
    return "[.,']?".join(number[1]) + f"€?{number[2]:0<2}"


def date_patterns(key: str) -> list[str]:
    """One for each day that the key may mean: 01/03/2024 has two."""
    return [_spellings(day) for day in _days(key)]


def _days(key: str) -> set[date]:
    parts = re.findall(r"\d+|[a-z]+", key)
    return days_of(parts) if len(parts) == 3 and _DATE.fullmatch(key) else set()


def days_of(parts: list[str]) -> set[date]:
    """The days that three numbers, or two and a month's name, may mean."""
    first, middle, last = parts
    orders = [(first, middle, last), (last, middle, first), (last, first, middle)]
    days = set()
    for year, month, day in orders:
        with suppress(ValueError, OverflowError):
            number = month_numbers().get(month.lower()) or int(month)
            if len(year) == 4:
                days.add(date(int(year), number, int(day)))
    return days


def _spellings(when: date) -> str:
    year, month, day = when.year, f"0?{when.month}", f"0?{when.day}"
    names = (name for name, number in month_numbers().items() if number == when.month)
    name, nth = (
        rf"(?:{'|'.join(sorted(names, key=len, reverse=True))})\.?",
        f"{day}(?:st|nd|rd|th)?",
    )
    return (
        rf"{year}[-/.年]{month}[-/.月]{day}日?|{day}\.{month}\.{year}"
        rf"|{name}{nth},?{year}|{nth}\.?{name},?{year}"
    )
