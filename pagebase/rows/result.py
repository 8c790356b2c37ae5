"""A query's answer."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias

from pagebase.rows import formats
from pagebase.rows.formats import output
from pagebase.rows.formats.options import Options, Origin
from pagebase.rows.items import Item, Node
from pagebase.rows.python_values import column_to_python, to_python
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import Rows, is_record

Items: TypeAlias = list[Item] | Spool[Item]


class Result:
    """The items that a query gave. They stay valid after the database is closed.

    Iteration gives Python's own values, and a `Node` for a node. `items` keeps every XQuery type.
    `plan` says how the query ran.
    """

    def __init__(
        self, items: Items, plan: str = "", hint: Callable[[], str | None] = lambda: None
    ) -> None:
        self._items = items
        self.plan = plan
        self._hint = hint

    @property
    def items(self) -> list[Item]:
        return self._items if isinstance(self._items, list) else list(self._items)

    @property
    def stream(self) -> Items:
        """The same as `items`, but left in their temporary file if the result is large."""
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

    def as_rows(self) -> Rows:
        """The items as rows that are read column by column, with their XQuery types."""
        return Rows(self._items)

    def rows(self) -> list[dict[str, Any]]:
        """One dict for each item, all with the same keys. A missing value is None."""
        rows = self.as_rows()
        columns = map(column_to_python, rows.columns())
        return [dict(zip(rows.names, row, strict=True)) for row in zip(*columns, strict=True)]

    def dumps(self, format: str = "items", *, exact: bool = False) -> str:
        """The result as text. With `exact`, CSV cells that look like formulas stay as they are."""
        return "".join(formats.writer_for(format)(self._items, Options(exact, None, self.origin())))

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
