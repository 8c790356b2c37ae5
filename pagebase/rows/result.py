"""A query's answer."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, Any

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
    `plan` says how the query ran.
    """

    def __init__(
        self, items: Items, plan: str = "", hint: Callable[[], str | None] = lambda: None
    ) -> None:
        self._items = items
        self._listed: tuple[Spool, list[Item]] | None = None
        self.plan = plan
        self._hint = hint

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

    def __repr__(self) -> str:
        return f"<Result of {len(self)} item{'s' * (len(self) != 1)}>"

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
        pieces = formats.writer_for(format)(self._items, Options(exact, None, self.origin()))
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
                output.write_text(stream, formats.WRITERS[format](self._items, options), bom=bom)

    def to_arrow(self) -> Any:
        """The rows as a `pyarrow.Table`."""
        from pagebase.rows.formats.arrow import arrow_table

        return arrow_table(self._items)

    def to_pandas(self) -> Any:
        """The rows as a `pandas.DataFrame`."""
        from pagebase.rows.formats.frame import data_frame

        return data_frame(self._items)
