"""A query's answer."""

from collections.abc import Callable, Iterator, Sequence
from operator import index
from os import PathLike
from pathlib import Path
from typing import IO, Any, overload

from pagebase.rows import formats
from pagebase.rows.formats import output
from pagebase.rows.formats.options import Options, Origin
from pagebase.rows.items import Item, Node
from pagebase.rows.python_values import column_to_python, to_python
from pagebase.rows.spool import Items, Spool
from pagebase.rows.tabular import is_record


class Result:
    """The items that a query gave. They stay valid after the database is closed.

    Iteration gives Python's own values, and a `Node` for a node. `items` keeps every XQuery type.
    A slice is a `Result` too. `plan` says how the query ran. Polars and DuckDB read it directly.
    """

    def __init__(
        self,
        items: Items,
        plan: str = "",
        hint: Callable[[], str | None] = lambda: None,
        columns: Sequence[str] = (),
    ) -> None:
        self._items = items
        self._columns_if_empty = columns
        self._listed: tuple[Spool, list[Item]] | None = None
        self.plan = plan
        self._hint = hint
        self._as_seen: Callable[[Items], Items] = lambda items: items

    @property
    def items(self) -> list[Item]:
        if isinstance(self._items, list):
            return self._items
        if not self._items.is_in_memory:
            return list(self._items)
        if self._listed is None or self._listed[0] is not self._items:
            self._listed = self._items, list(self._items)
        return self._listed[1]

    @property
    def stream(self) -> Items:
        """The same as `items`, but left in their columns, and in their file if they are many."""
        return self._items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return (item if isinstance(item, str | Node) else to_python(item) for item in self._items)

    @overload
    def __getitem__(self, place: slice) -> "Result": ...

    @overload
    def __getitem__(self, place: int) -> Any: ...

    def __getitem__(self, place: int | slice) -> Any:
        if isinstance(place, slice):
            items = self._at(range(len(self))[place])
            part = Result(items, self.plan, columns=() if items else self._first_columns())
            part._as_seen = self._as_seen
            return part
        if isinstance(place, str):
            raise TypeError(
                f"a result is indexed by place; for a column, use to_pandas()[{place!r}]"
            )
        if not -len(self) <= index(place) < len(self):
            raise IndexError(f"there is no item {place} among {len(self):,}")
        first = place % len(self)
        return next(iter(self[first : first + 1]))

    def _first_columns(self) -> Sequence[str]:
        return Spool.of(self._at(range(1))).names if self._items else self._columns_if_empty

    def _at(self, places: range) -> Items:
        if isinstance(self._items, Spool) and places.step == 1:
            return self._items.slice(places.start, places.stop)
        return list(map(self.items.__getitem__, places))

    def __repr__(self) -> str:
        return f"<Result of {len(self)} item{'s' * (len(self) != 1)}>"

    def _repr_html_(self) -> str:
        from pagebase.rows import notebook

        rows = notebook.table(self[: notebook.MOST_ROWS].items, len(self))
        return notebook.card(repr(self)[1:-1], rows, notes=self._notes())

    def _notes(self) -> list[str]:
        return list(filter(None, [self.hint()]))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from pagebase.rows.formats.arrow import for_other_libraries

        return for_other_libraries(self.to_arrow()).__arrow_c_stream__(requested_schema)

    def hint(self) -> str | None:
        """Why the result is empty, if it is and the cause is known."""
        return None if self._items else self._hint()

    def origin(self) -> Origin | None:
        """The run of a view that gave the items, if one did."""
        return None

    def holds_records(self) -> bool:
        """Whether a table would show all there is in every item."""
        return bool(self._items) and all(map(is_record, self._items))

    def rows(self) -> list[dict[str, Any]]:
        """One dict for each item, all with the same keys. A missing value is None."""
        rows = Spool.of(self._items)
        return [
            dict(zip(rows.names, row, strict=True))
            for columns in rows.columns_in_batches()
            for row in zip(*(column_to_python(each.values()) for each in columns), strict=True)
        ]

    def dumps(self, format: str = "items", *, exact: bool = False) -> str:
        """The result as text. With `exact`, CSV cells that look like formulas stay as they are."""
        pieces = formats.writer_for(format)(self._for(format), Options(exact, None, self.origin()))
        return "".join(map(output.as_text, pieces))

    def write(
        self,
        target: str | PathLike[str] | IO[str] | IO[bytes],
        format: str | None = None,
        *,
        exact: bool = False,
        bom: bool = False,
    ) -> None:
        """Write to a stream, or replace a file, whose extension gives the default format."""
        file = Path(target) if isinstance(target, str | PathLike) else None
        format = formats.choose(format, file, bom=bom)
        with output.opened(target) as stream:
            options = Options(exact, output.terminal_width(stream), self.origin())
            if format in formats.BINARY:
                formats.BINARY[format](self._items, options, output.for_bytes(stream, format))
                stream.flush()
            else:
                pieces = formats.WRITERS[format](self._for(format), options)
                output.write_text(stream, pieces, bom=bom)

    def _for(self, format: str) -> Items:
        return self._as_seen(self._items) if format == "markdown" else self._items

    def to_arrow(self) -> Any:
        """The rows as a `pyarrow.Table`."""
        from pagebase.rows.formats.arrow import arrow_table

        return arrow_table(self._items, self._columns_if_empty)

    def to_pandas(self) -> Any:
        """The rows as a `pandas.DataFrame`."""
        from pagebase.rows.formats.frame import data_frame

        return data_frame(self._items, self._columns_if_empty)
