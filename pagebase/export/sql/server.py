"""One connection to a database, and the SQL that is the same on all of them.

A name is only ever quoted, and a value only ever bound or loaded in bulk.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import URL, Connection, NullPool, create_engine

from pagebase.export.sql.columns import Kind, SqlColumn, Type
from pagebase.export.sql.names import is_plain, tagged
from pagebase.export.sql.values import Values

MARK = "pagebase "
"""Starts the comment of a column that an export made. The maker follows."""
WAIT_SECONDS = 60
"""How long to wait for another writer."""
CONNECT_SECONDS = 15
KEY_MARK = "pagebase_key"
"""The name of a primary key that an export made, or its comment."""
STAGE = "pagebase_stage"
SEPARATOR, GAP = "\x1f", "\x1e"
"""Part cells, and stand for null, where many are read as one text. XML has neither."""


class Retyped(NamedTuple):
    old: SqlColumn
    new: SqlColumn
    is_empty: bool


@dataclass
class ColumnChanges:
    """With `old_key`, that primary key gives way to `new_key`, or to none."""

    added: list[SqlColumn] = field(default_factory=list)
    retyped: list[Retyped] = field(default_factory=list)
    old_key: list[SqlColumn] = field(default_factory=list)
    new_key: list[SqlColumn] = field(default_factory=list)


class Lookup(NamedTuple):
    """Finds the staged row `s` for a row `t` of the table, without a scan for each."""

    source: str
    condition: str


class Comparison(NamedTuple):
    """A table's rows and those that it should have, in types that are equal where `same` says so.

    `ids` are the database's own numbers for the rows held, if it has such.
    """

    held: pa.Table
    wanted: pa.Table
    ids: pa.ChunkedArray | None = None


class Server(ABC):
    types: ClassVar[dict[Kind, Type]]
    has_nan: ClassVar[bool] = False
    join: ClassVar[str] = "CROSS JOIN"
    """Joins by the WHERE clause, and reads its left side first where the planner needs telling."""
    stage_order: ClassVar[str] = "PRIMARY KEY"
    """What lets a temporary table be joined by a column."""

    def __init__(self, url: URL) -> None:
        # Transactions are begun by hand, since drivers leave DDL out of theirs.
        self.engine = create_engine(
            url,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            connect_args=self.settings(url),
            hide_parameters=True,
        )
        self.is_committing = False
        self._connection: Connection

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Closing the connection undoes whatever was not committed."""
        with self.engine.connect() as self._connection:
            try:
                yield
            except BaseException:
                self._connection.invalidate()
                raise

    def run(self, statement: str, parameters: Sequence[object] = ()) -> Any:
        options = {"no_parameters": not parameters}
        return self._connection.exec_driver_sql(statement, tuple(parameters), options)

    def cursor(self, *options: Any) -> Any:
        return self._connection.connection.cursor(*options)

    def commit(self) -> None:
        self.is_committing = True
        self.run("COMMIT")

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def listed(self, names: Iterable[str], prefix: str = "") -> str:
        return ", ".join(prefix + self.quote(name) for name in names)

    def table_name(self, name: str) -> str:
        return name if self.takes_table(name) else tagged(name)

    def takes_table(self, name: str) -> bool:
        return is_plain(name) and not name.lower().startswith(STAGE)

    def type_for(self, values: Values) -> Type:
        """The type of a new column: text, if no other holds the values exactly."""
        if values.kind is Kind.DECIMAL:
            type = self.decimal_type(values.array.type, 0)
        else:
            type = self.types.get(values.kind, self.types[Kind.TEXT])
        fits = type.kind is Kind.JSON or values.stored_as(type) is not None
        return type if fits else self.types[Kind.TEXT]

    def decimal_type(self, needed: pa.DataType, least_scale: int) -> Type:
        return self.types[Kind.DECIMAL]

    def takes_key(self, key: Sequence[SqlColumn], data: pa.Table) -> bool:
        """Whether a primary key of these columns can tell the rows apart as exactly as we do."""
        return all(
            column.type.kind is not Kind.JSON
            and not (values := data[column.name]).null_count
            and (column.type.kind is not Kind.TEXT or self.takes_key_texts(values, len(key)))
            for column in key
        )

    def takes_key_texts(self, texts: pa.ChunkedArray, key_columns: int) -> bool:
        return True

    def position_type(self) -> Type:
        """For the column that numbers the staged rows."""
        integer = self.types[Kind.INTEGER]
        return replace(integer, declared=f"{integer.declared} {self.stage_order}")

    def read_beside(self, table: str, data: pa.Table) -> Comparison | None:
        """None if the database compares sooner itself, or if a value is of another type."""
        return None

    def change_by_id(self, table: str, gone: pa.Array, changed: pa.Array, data: pa.Table) -> None:
        """For a database whose comparison has ids. `data` has the changed rows' new values."""
        raise NotImplementedError

    def has_row(self, table: str, condition: str) -> bool:
        return bool(self.run(f"SELECT 1 FROM {self.quote(table)} WHERE {condition} LIMIT 1").all())

    def count(self, table: str) -> int:
        return int(self.run(f"SELECT count(*) FROM {self.quote(table)}").scalar())

    def value_counts(self, table: str, names: Sequence[str]) -> tuple[int, dict[str, int]]:
        """The number of rows, and by column that of the values that are neither null nor empty."""
        # The type of a user's own column may not compare with text.
        texts = {it.name for it in self.columns(table) if it.maker and it.type.kind is Kind.TEXT}
        values = (f"nullif({self.quote(n)}, '')" if n in texts else self.quote(n) for n in names)
        counts = "".join(f", count({value})" for value in values)
        rows, *found = self.run(f"SELECT count(*){counts} FROM {self.quote(table)}").one()
        return rows, dict(zip(names, found, strict=True))

    def make_temporary(self, name: str, columns: Sequence[SqlColumn], data: pa.Table) -> None:
        definitions = ", ".join(f"{self.quote(each.name)} {each.type.declared}" for each in columns)
        self.run(f"CREATE TEMPORARY TABLE {name} ({definitions})")
        self.load(name, data)

    def converted(self, change: Retyped) -> str:
        """The SQL that gives a column's values in its new type."""
        value, kind = self.quote(change.old.name), change.old.type.kind
        if change.is_empty:
            return "NULL"
        if change.new.type.kind is Kind.JSON:
            return f"CASE WHEN {value} IS NOT NULL THEN {self.as_list(value, kind)} END"
        return self.as_text(value, kind) if change.new.type.kind is Kind.TEXT else value

    def as_text(self, value: str, kind: Kind) -> str:
        """Spells a value as a later run will, so that a key still finds its row."""
        if kind is Kind.BOOLEAN:
            return f"CASE WHEN {value} THEN 'true' WHEN NOT {value} THEN 'false' END"
        return self.plain_text(value, kind)

    @abstractmethod
    def settings(self, url: URL) -> dict[str, object]:
        """What the driver connects with."""

    @abstractmethod
    def begin(self, table: str) -> None:
        """Starts the transaction, once no other export writes to the table."""

    @abstractmethod
    def takes_column(self, name: str) -> bool: ...

    @abstractmethod
    def columns(self, table: str) -> list[SqlColumn]:
        """None of them, if there is no such table."""

    @abstractmethod
    def own_key(self, table: str) -> list[str]:
        """The columns of the primary key, if an export made that."""

    @abstractmethod
    def create(
        self, table: str, columns: Sequence[SqlColumn], key: Sequence[SqlColumn], data: pa.Table
    ) -> None: ...

    @abstractmethod
    def altered(
        self, table: str, changes: ColumnChanges, notes: list[str]
    ) -> AbstractContextManager[str]:
        """Gives the name of the table with the changes, for the block to write to."""

    @abstractmethod
    def load(self, table: str, data: pa.Table) -> None: ...

    @abstractmethod
    def plain_text(self, value: str, kind: Kind) -> str: ...

    @abstractmethod
    def as_list(self, value: str, kind: Kind) -> str: ...

    @abstractmethod
    def same(self, column: SqlColumn) -> str:
        """Whether `t` and `s` agree exactly in the column, null being equal to null."""

    @abstractmethod
    def lookup(self, key: Sequence[SqlColumn], data: pa.Table, position: str, first: str) -> Lookup:
        """Indexes the staged rows that pass the test `first`."""

    @abstractmethod
    def update(self, table: str, lookup: Lookup, names: Sequence[str], condition: str) -> None: ...

    def delete(self, table: str, condition: str) -> int:
        return int(self.run(f"DELETE FROM {self.quote(table)} AS t WHERE {condition}").rowcount)


def maker_in(comment: str | None) -> str | None:
    return comment.split(" ")[1] if comment and comment.startswith(MARK) else None


def plain_texts(array: pa.Array) -> pa.Array:
    """Values as a database reads them. A moment is in UTC, without saying so."""
    if pa.types.is_timestamp(array.type):
        array = array.cast(pa.timestamp("us"))
    texts = array.cast(pa.string())
    if pa.types.is_timestamp(array.type) or pa.types.is_time(array.type):
        return pc.replace_substring(texts, ".000000", "")
    return texts


def cells_in(texts: list[bytes], count: int) -> pa.Array:
    """The cells of texts that have so many each."""
    lists = pc.split_pattern(pa.array(texts, pa.string()), SEPARATOR)
    if lists.value_lengths().unique().to_pylist() != [count]:
        raise pa.ArrowInvalid("a cell holds the separator, or a text was too long for the server")
    return pc.if_else(pc.equal(cells := lists.flatten(), GAP), None, cells)


def in_slices(data: pa.Table, size: int) -> Iterator[pa.Table]:
    """Runs of rows of about so many bytes. A run with a few huge rows is halved until it fits."""
    step = max(1, size * data.num_rows // (data.nbytes + 1))
    for start in range(0, data.num_rows, step):
        part = data.slice(start, step)
        if part.num_rows > 1 and part.nbytes > 2 * size:
            yield from in_slices(part, size)
        else:
            yield part
