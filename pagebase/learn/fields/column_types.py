"""Chooses each column's type, and how its numbers or dates are written."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pagebase.errors import UsageError
from pagebase.learn.fields.spellings import days_of
from pagebase.learn.page.kinds_of_value import is_amount, names_a_price, names_an_id
from pagebase.learn.page.writing import literal

TYPES = ("text", "number", "date")
_NUMBER = re.compile(r"[-−+]?(?!0\d)\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?(?: ?%)?")
_PRICE = re.compile(r"\D{0,8}\d[\d.,'’ €]*\D{0,8}")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?")
_DAY_AND_MONTH = re.compile(r"(?<!\d)(\d\d?)([-/.])(\d\d?)\2\d\d")
_LANGUAGE = re.compile(r"[a-z]{2}(?:-[A-Za-z]{2})?")
_CODE_WORDS = re.compile(r"(?i)zip|post|phone|tel|fax|model|version|(?<![a-z])(?:no|nr|number)$")
_LONGEST_INTEGER = 9
_LEAST_SHARE = 0.9


class ColumnType(NamedTuple):
    """`locale` is the second argument of `pb:number` or `pb:date`."""

    name: str = "text"
    locale: str = ""

    def write(self, texts: str) -> str:
        """A text that is no such value, or that may mean two, gives none."""
        if self.name == "text":
            return texts
        call = f"pb:{self.name}(.{self.locale and f', {literal(self.locale)}'})"
        return f"{texts} ! (try {{ {call} }} catch pb:invalid | pb:ambiguous {{ () }})"


def check_types(types: Mapping[str, str], fields: Sequence[str]) -> None:
    for field, name in types.items():
        if field not in fields:
            raise UsageError(f"no example has a field {field!r}; they have {', '.join(fields)}")
        if name not in TYPES:
            raise UsageError(f"the type of {field!r} must be text, number or date, not {name!r}")


def inferred_type(field: str, texts: Sequence[str]) -> str:
    """Codes stay text: a number would lose their leading zeros and their last digits."""

    def is_number(text: str) -> bool:
        is_long = text.isdecimal() and len(text) > _LONGEST_INTEGER
        return is_amount(text) or (bool(_NUMBER.fullmatch(text)) and not is_long)

    def is_date(text: str) -> bool:
        return bool(_ISO_DATE.fullmatch(text) or _is_written_date(text))

    some = list(dict.fromkeys(texts))[:1000]
    if not some or names_an_id(field) or _CODE_WORDS.search(field):
        return "text"
    if sum(map(is_date, some)) >= _LEAST_SHARE * len(some):
        return "date"
    if names_a_price(field) and any(is_number(it) or _PRICE.fullmatch(it) for it in some):
        return "number"
    has_code = any(re.fullmatch(r"0\d+", text) for text in texts)
    is_numeric = sum(map(is_number, some)) >= _LEAST_SHARE * len(some)
    return "number" if is_numeric and not has_code else "text"


def _is_written_date(text: str) -> bool:
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)(?:st|nd|rd|th|[年月日])", " ", text))
    return len(parts) == 3 and bool(days_of(parts))


def column_type(
    name: str, texts: Sequence[str], examples: Sequence[tuple[str, str]], language: str
) -> ColumnType:
    """`examples` has each value as it was typed and as its page shows it.

    The column's clear values say how to read the others. Failing those, the examples do, and
    then the pages' language. Values that contradict each other leave it to each text.
    """
    if name == "text":
        return ColumnType()
    clues = _decimal_marks if name == "number" else _date_orders
    settled = _marks_typed if name == "number" else _orders_typed
    found = {clue for text in set(texts) for clue in clues(text)}
    found = found or {clue for example in examples for clue in settled(*example)}
    if found:
        return ColumnType(name, found.pop() if len(found) == 1 else "")
    return ColumnType(name, language if _LANGUAGE.fullmatch(language) else "")


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _decimal_marks(text: str) -> set[str]:
    if not (number := _DIGITS.search(text)):
        return set()
    first, *_, last = re.split("[.,]", number[0])
    marks = re.findall("[.,]", number[0])
    if marks.count(marks[-1]) > 1:
        return {_other(marks[-1])}
    is_clear = len(marks) > 1 or len(last) != 3 or len(first) > 3 or first == "0"
    return {marks[-1]} if is_clear else set()


def _marks_typed(typed: str, shown: str) -> set[str]:
    """`1299` for `1.299` says that the point parts thousands."""
    marks = re.findall(r"(?<=\d)[.,](?=\d)", shown)
    return {_other(marks[-1])} if marks and typed == re.sub(r"\D", "", shown) else set()


def _date_orders(text: str) -> set[str]:
    if _ISO_DATE.fullmatch(text) or not (date := _DAY_AND_MONTH.search(text)):
        return set()
    return {order for order, day in (("dmy", date[1]), ("mdy", date[3])) if int(day) > 12}


def _orders_typed(typed: str, shown: str) -> set[str]:
    """`2024-03-01` for `01.03.2024` says that the day is first."""
    date = _DAY_AND_MONTH.search(shown)
    if not (date and _ISO_DATE.fullmatch(typed)) or int(date[1]) == int(date[3]):
        return set()
    return {"dmy" if int(date[1]) == int(typed[8:10]) else "mdy"}
