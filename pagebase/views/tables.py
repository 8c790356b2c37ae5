"""A view's rows in batches, column by column, so that Python loops over few of the cells."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, repeat
from operator import eq, is_not, itemgetter
from types import NoneType
from typing import Any

from pagebase.rows.flat_elements import flat_columns
from pagebase.rows.formats.cells import cell_texts
from pagebase.rows.items import Atomic, Item, Node
from pagebase.rows.tabular import Rows, in_batches, maps_of

# Text between tags, or an attribute that is the point of its element, as an image's source is.
_CONTENT = re.compile(r'(?:^|>)\s*+[^<]| (?:src|href|content|value)="[^"\s]')


@dataclass(frozen=True)
class CellColumn:
    """`kinds` holds the Python type of every value."""

    values: list[Any]
    kinds: set[type]

    @staticmethod
    def of(values: list[Any]) -> "CellColumn":
        return CellColumn(values, set(map(type, values)))

    def holds_maps(self) -> bool:
        """As values, or as members of lists."""
        if dict in self.kinds or self.kinds.isdisjoint({tuple, list}):
            return dict in self.kinds
        lists = (value for value in self.values if type(value) in (tuple, list))
        return dict in map(type, chain.from_iterable(lists))

    def texts(self) -> list[str]:
        return self.values if self.kinds == {str} else list(cell_texts(self.values))


class Table:
    """`is_uniform` says that the items are maps with the same text keys in the same order."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items
        shared = _shared_columns(items)
        self.is_uniform = shared is not None
        self._is_flat = shared is None and (shared := flat_columns(items)) is not None
        if shared is None:
            rows = Rows(items)
            shared = dict(zip(rows.names, rows.columns(), strict=True))
        self.columns = {name: CellColumn.of(values) for name, values in shared.items()}

    def __len__(self) -> int:
        return len(self.items)

    def may_nest(self) -> bool:
        """Whether a row may have records inside it. It is quick to say no."""
        if not self._is_flat and type(self.items[0]) is Node:
            return self.items[0].kind == "element"
        return any(column.holds_maps() for column in self.columns.values())

    def column(self, name: str) -> CellColumn:
        return self.columns.get(name) or CellColumn.of([None] * len(self))

    def keys(self, key: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """Each row's key, as text: a user can type it, and 7 and "7" are the same record."""
        return zip(*(self.column(name).texts() for name in key), strict=True)

    def identities(self, key: Sequence[str]) -> Iterable[Hashable]:
        """Like `keys`, without the cost of a tuple where the key has one column."""
        return self.keys(key) if key[1:] else self.column(key[0]).texts()

    def row(self, index: int) -> dict[str, Any]:
        return {name: column.values[index] for name, column in self.columns.items()}

    def rows(self) -> list[dict[str, Any]]:
        maps: list[Any] = self.items
        if self.is_uniform:
            return maps
        columns = {name: column.values for name, column in self.columns.items()}
        return maps_of(columns) if columns else [{} for _ in self.items]


def tables(items: Iterable[Item]) -> Iterator[Table]:
    return map(Table, in_batches(items))


def key_text(key: Sequence[str], texts: Sequence[str]) -> str:
    return ", ".join(f"{name}={text!r}" for name, text in zip(key, texts, strict=True))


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


def _shared_columns(items: list[Any]) -> dict[str, list[Any]] | None:
    if set(map(type, items)) != {dict}:
        return None
    names = list(items[0])
    if set(map(type, names)) != {str} or list(chain.from_iterable(items)) != names * len(items):
        return None
    cells = list(chain.from_iterable(map(dict.values, items)))
    return {name: cells[place :: len(names)] for place, name in enumerate(names)}
