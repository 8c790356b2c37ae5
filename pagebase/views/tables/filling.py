"""Which cells have a value."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import repeat
from operator import eq, is_not, itemgetter
from types import NoneType
from typing import Any

from pagebase.rows.items import Atomic, Node
from pagebase.views.tables.tables import CellColumn

# Text between tags, or an attribute that is the point of its element, as an image's source is.
_CONTENT = re.compile(r'(?:^|>)\s*+[^<]| (?:src|href|content|value)="[^"\s]')


def filled(column: CellColumn) -> list[bool] | None:
    """Whether each cell has a value, or None if all have."""
    values, kinds = column.values, column.kinds
    marks: Iterable[object]
    if kinds <= {int, bool, Decimal}:
        return None
    if kinds <= {int, bool, Decimal, NoneType}:
        marks = map(is_not, values, repeat(None))
    elif kinds == {float}:
        marks = map(eq, values, values)
    elif kinds == {str}:
        if all(map(str.strip, values)):
            return None
        marks = map(str.strip, values)
    elif kinds == {str, NoneType}:
        marks = [value and value.strip() for value in values]
    elif kinds == {Atomic}:
        marks = map(str.strip, map(itemgetter(1), values))
    else:
        marks = map(has_value, values)
    return list(map(bool, marks))


def has_value(value: Any) -> bool:
    """A rule that finds nothing gives null, blank text, an empty list, or NaN from number()."""
    if isinstance(value, str):
        return bool(value.strip())
    if isinstance(value, Node):
        is_markup = value.kind in ("element", "document")
        return bool(_CONTENT.search(value.content) if is_markup else value.content.strip())
    if isinstance(value, Atomic):
        return bool(value.text.strip())
    if isinstance(value, tuple | list | dict):
        return any(map(has_value, value.values() if isinstance(value, dict) else value))
    return value is not None and value == value
