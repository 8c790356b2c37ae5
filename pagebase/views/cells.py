"""What a view asks of its cells: whether they are filled, and which key they make."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import repeat
from operator import eq, is_not, itemgetter
from types import NoneType
from typing import TYPE_CHECKING, Any

from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import column_texts
from pagebase.rows.items import Atomic, Node

if TYPE_CHECKING:
    from pagebase.arrays import Mask
    from pagebase.rows.typed import Typed

# Text between tags, or an attribute that is the point of its element, as an image's source is.
_CONTENT = re.compile(r'(?:^|>)\s*+[^<]| (?:src|href|content|value)="[^"\s]')


def texts_in(batch: Batch, name: str) -> list[str]:
    return column_texts(batch.column(name))


def keys_in(batch: Batch, key: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each row's key, as text: a user can type it, and 7 and "7" are the same record."""
    return zip(*(texts_in(batch, name) for name in key), strict=True)


def identities_in(batch: Batch, key: Sequence[str]) -> Iterable[Hashable]:
    """Like `keys_in`, without the cost of a tuple where the key has one column."""
    return keys_in(batch, key) if key[1:] else texts_in(batch, key[0])


def key_text(key: Sequence[str], texts: Sequence[str]) -> str:
    return ", ".join(f"{name}={text!r}" for name, text in zip(key, texts, strict=True))


def filled(column: Column) -> "Mask":
    """Whether each cell has a value."""
    import numpy as np

    if (typed := column.typed) and not typed.is_markup:
        return np.asarray(typed.spread(_filled_entries(typed), False))
    values, kinds = column.values(), column.kinds()
    marks: Iterable[object]
    if kinds <= {int, bool, Decimal, NoneType}:
        marks = map(is_not, values, repeat(None))
    elif kinds == {float}:
        marks = map(eq, values, values)
    elif kinds == {str}:
        marks = map(str.strip, values)
    elif kinds == {str, NoneType}:
        marks = [value and value.strip() for value in values]
    elif kinds == {Atomic}:
        marks = map(str.strip, map(itemgetter(1), values))
    else:
        marks = map(has_value, values)
    return np.fromiter(map(bool, marks), np.bool_, len(values))


def _filled_entries(column: "Typed") -> "Mask":
    from pagebase import compute as pc
    from pagebase.arrays import to_numpy

    if not column.holds_text:
        numbers = to_numpy(column.entries)
        return numbers == numbers  # type: ignore[no-any-return]
    has_length = to_numpy(pc.binary_length(column.entries)) > 0
    is_filled: Mask = has_length & ~to_numpy(pc.utf8_is_space(column.entries))
    return is_filled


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


def comparable(value: Any) -> Hashable:
    """NaN equals NaN here, and containers can be hashed."""
    if type(value) is dict:
        return frozenset((key, comparable(member)) for key, member in value.items())
    if type(value) in (tuple, list):
        return tuple(map(comparable, value))
    return value if value == value else float
