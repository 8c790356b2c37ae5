"""The batch: some thousand items of a result, which are also its rows."""

from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import Any

from pagebase.rows.columns import Column, Entries, Objects
from pagebase.rows.items import Item
from pagebase.rows.tabular import VALUE, checked_names, rows_of, with_text_keys


class Batch:
    """Is given its items as one column, or its rows as a column for each name.

    It makes either from the other when asked. Without `content`, the items are the maps that
    have these columns as their keys, in this order. A batch is never empty.
    """

    def __init__(self, content: Column | None, columns: Mapping[str, Column] | None = None) -> None:
        self.content = content
        self._columns = columns if content is None else content.fields
        self.is_flat = self._columns is not None
        """Whether the columns came ready, and so hold all there is in the items."""

    @staticmethod
    def of(items: list[Any]) -> "Batch":
        return Batch(Objects(items))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())) if self.content is None else self.content)

    def items(self) -> list[Item]:
        return self.rows() if self.content is None else self.content.values()  # type: ignore[return-value]

    @property
    def has_columns(self) -> bool:
        """Whether they are there without further work."""
        return self._columns is not None

    @property
    def columns(self) -> Mapping[str, Column]:
        if self._columns is None:
            assert self.content is not None
            self._columns = _columns_of(self.content)
        return self._columns

    def column(self, name: str) -> Column:
        return self.columns[name] if name in self.columns else Objects([None] * len(self))

    def rows(self) -> list[dict[str, Any]]:
        """A map for each row, with every column of the batch."""
        columns = {name: column.values() for name, column in self.columns.items()}
        return maps_of(columns) if columns else [{} for _ in range(len(self))]

    def rows_at(self, places: Iterable[int]) -> list[dict[str, Any]]:
        columns = {name: column.take(places).values() for name, column in self.columns.items()}
        return maps_of(columns) if columns else [{} for _ in places]

    def slice(self, start: int, stop: int) -> "Batch":
        if start == 0 and stop >= len(self):
            return self
        if self.content is None:
            return Batch(
                None, {name: each.slice(start, stop) for name, each in self.columns.items()}
            )
        return Batch(self.content.slice(start, stop))


def maps_of(columns: Mapping[str, list[Any]]) -> list[Any]:
    return list(map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True))))


def _columns_of(content: Column) -> dict[str, Column]:
    if content.typed and content.typed.tag[:2] != ("node", "element"):
        return {VALUE: content}
    rows = rows_of(content.values())
    names = rows[0] if set().union(*rows) <= rows[0].keys() else _names_in(rows)
    if any(type(name) is not str for name in names):
        rows = list(map(with_text_keys, rows))
        names = _names_in(rows)
    return {name: Entries(rows, name) for name in checked_names(names)}


def _names_in(rows: list[dict[Any, Any]]) -> dict[Any, Any]:
    return dict.fromkeys(chain.from_iterable(rows))
