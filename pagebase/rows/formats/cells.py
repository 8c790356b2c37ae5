"""A value as the text of one cell, for formats that have no types."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import repeat
from types import NoneType
from typing import TYPE_CHECKING

from pagebase.rows.columns import Column
from pagebase.rows.formats.by_type import (
    EXACT_TEXTS,
    Conversion,
    atomic_texts,
    by_type,
    double_texts,
)
from pagebase.rows.formats.json import json_text
from pagebase.rows.items import Atomic, Node, Value, atomic_text

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed

DOUBLE_DIGITS = 15
"""How many significant digits a double keeps of any number."""


def cell_text(value: Value) -> str:
    """Null is empty, and a list or a map is JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and math.isfinite(value):
        # XQuery would write 1250000 as 1.25E6.
        return repr(value).removesuffix(".0")
    if isinstance(value, Atomic | Node):
        return value.text
    return json_text(value) if isinstance(value, tuple | list | dict) else atomic_text(value)


def cell_texts(values: list[Value]) -> Iterable[str]:
    return by_type(values, _CONVERSIONS, cell_text)


def cell_strings(column: Column) -> "Typed":
    """The same texts, in Arrow."""
    from pagebase.rows.text_kernels import converted, spelled

    return spelled(column, "") or converted(column, cell_texts)


def column_texts(column: Column) -> list[str]:
    if column.typed:
        return cell_strings(column).values()
    return list(cell_texts(column.values()))


def is_numeric(column: Column) -> bool:
    return column.kinds() <= {int, float, Decimal, NoneType}


def has_at_most(digits: int, number: int | Decimal) -> bool:
    """Whether a floating-point number with so many significant digits gives the number back."""
    return Decimal(f"{float(Decimal(number)):.{digits}g}") == number


def escaped(texts: Iterable[str], escape: Callable[[str], str]) -> list[str]:
    """Escapes all the texts in one go. NUL can part them, since no XQuery string holds it."""
    texts = list(texts)
    together = "\0".join(texts)
    changed = escape(together)
    if len(changed) == len(together):
        return texts
    parts = changed.split("\0")
    return parts if len(parts) == len(texts) else list(map(escape, texts))


def _double_cells(values: list[float]) -> Iterable[str] | None:
    texts = double_texts(values)
    return texts and map(str.removesuffix, texts, repeat(".0"))


_CONVERSIONS: dict[type, Conversion] = {
    **EXACT_TEXTS,
    str: lambda texts: texts,
    float: _double_cells,
    Atomic: atomic_texts,
}
