"""Matches the columns of the rows to those of a table, and finds what the table lacks."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from pagebase.errors import OutputError
from pagebase.export.sql.columns import NUMBERS, Kind, SqlColumn, Type
from pagebase.export.sql.names import column_names
from pagebase.export.sql.server import ColumnChanges, Retyped, Server
from pagebase.export.sql.values import Values
from pagebase.rows.formats.arrow import arrow_columns
from pagebase.rows.formats.cells import DOUBLE_DIGITS
from pagebase.rows.formats.options import Origin
from pagebase.rows.items import Item
from pagebase.rows.spool import Spool

RUN_MAKER = "(run)"
"""The maker of the column that holds each appended run's time. No view's name is spelled so."""


@dataclass
class Plan:
    """`columns` and `arrays` go by the names in the rows, and are as they will be stored.

    `new_key` is the primary key of a table that is yet to be made.
    """

    columns: dict[str, SqlColumn] = field(default_factory=dict)
    arrays: dict[str, pa.Array] = field(default_factory=dict)
    changes: ColumnChanges = field(default_factory=ColumnChanges)
    notes: list[str] = field(default_factory=list)
    new_key: list[SqlColumn] = field(default_factory=list)

    def data(self) -> pa.Table:
        names = [column.name for column in self.columns.values()]
        return pa.table(list(self.arrays.values()), names=names)


def values_of(items: Iterable[Item], key: list[str]) -> dict[str, Values]:
    rows = Spool.of(items)
    arrays = arrow_columns(rows).items()
    values = {name: Values(array, partial(rows.values, name)) for name, array in arrays}
    return values | {name: Values.of([None] * len(rows)) for name in key if name not in values}


class Planner:
    def __init__(
        self, server: Server, table: str, existing: list[SqlColumn], origin: Origin
    ) -> None:
        self._server = server
        self._table = table
        self._existing = {column.name: column for column in existing}
        self._maker = quote(origin.view, safe="")
        self._plan = Plan()

    def plan(self, rows: dict[str, Values], key: list[str], run_time: str | None) -> Plan:
        """`run_time` names the column of the run's time, when the rows are appended."""
        names = column_names(list(rows), self._existing, self._server.takes_column)
        for name, values in rows.items():
            if (column := self._existing.get(names[name])) is None:
                maker = RUN_MAKER if name == run_time else self._maker
                column = SqlColumn(names[name], self._server.type_for(values), maker)
                self._note_new(name, column, values)
            self._fill(name, column, values, is_run_time=name == run_time)
        if not run_time:
            self._empty_the_rest(set(names.values()), len(next(iter(rows.values())).array))
        self._plan_key([self._plan.columns[name] for name in key])
        return self._plan

    def _plan_key(self, key: list[SqlColumn]) -> None:
        """A primary key that an export made goes rather than refuse rows that the view may have."""
        plan, server = self._plan, self._server
        fits = server.takes_key(key, plan.data())
        unfit = "the view's key is null, a list or too long in some row"
        if not self._existing:
            plan.new_key = key if fits else []
            plan.notes += [] if fits else [f"the table has no primary key, since {unfit}"]
        elif old := [self._existing[name] for name in server.own_key(self._table)]:
            is_same = {column.name for column in old} == {column.name for column in key}
            if not (is_same and fits):
                plan.changes.old_key = old
                cause = unfit if is_same else "these rows have another key"
                plan.notes.append(f"dropped the primary key, since {cause}")
            elif set(old) != set(key):
                plan.changes.old_key, plan.changes.new_key = old, key

    def _note_new(self, name: str, column: SqlColumn, values: Values) -> None:
        self._plan.changes.added.append(column)
        if name != column.name:
            self._plan.notes.append(f"the column {name!r} is {column.name!r} in the table")
        elif self._existing:
            self._plan.notes.append(f"added the column {name!r}")
        if values.kind in NUMBERS and column.type.kind is Kind.TEXT:
            self._plan.notes.append(
                f"the column {name!r} is text, since no type of number here holds its values "
                "exactly; round them in the view to get numbers"
            )

    def _empty_the_rest(self, filled: set[str], count: int) -> None:
        """A column that every row lacks is not among their columns, but is null all the same."""
        for column in self._existing.values():
            if column.maker == self._maker and column.name not in filled:
                self._plan.columns[f"\0{column.name}"] = column
                self._plan.arrays[f"\0{column.name}"] = pa.nulls(count, pa.string())

    def _fill(self, name: str, column: SqlColumn, values: Values, *, is_run_time: bool) -> None:
        if column.type.kind is Kind.ANY:
            array = values.stored_as(self._server.type_for(values))
        elif column.maker is None:
            if (array := values.converted_to(column.type)) is None:
                advice = (
                    "runs are told apart by it, so give it a type with microseconds"
                    if is_run_time
                    else "change its type, or convert or round the value in the view"
                )
                raise OutputError(
                    f"the column {column.name!r} of the table {self._table} is {column.type}, "
                    f"which cannot hold {values.first_refused(column.type)[:80]!r} exactly; "
                    f"{advice}"
                )
        elif column.name in self._existing:
            column, array = self._fitted(column, values)
        else:
            array = values.stored_as(column.type)
        assert array is not None
        self._plan.columns[name], self._plan.arrays[name] = column, self._without_nan(name, array)

    def _fitted(self, column: SqlColumn, values: Values) -> tuple[SqlColumn, pa.Array]:
        """The column with the first type that holds both what it has and what it gets."""
        old = column.type
        is_empty = values.kind not in (old.kind, Kind.NULL) and not self._has(column, "IS NOT NULL")
        if is_empty:
            new = self._server.type_for(values)
        else:
            new = self._server.types[Kind.JSON] if values.kind is Kind.JSON else old
        if (array := values.stored_as(new)) is None:
            for new in self._wider(column, values):
                if (array := values.stored_as(new)) is not None:
                    break
        if replace(new, declared=old.declared) == old:
            return column, array
        retyped = replace(column, type=new)
        self._plan.changes.retyped.append(Retyped(column, retyped, is_empty))
        self._plan.notes.append(f"changed the column {column.name!r} from {old} to {new}")
        return retyped, array

    def _wider(self, column: SqlColumn, values: Values) -> list[Type]:
        server, old, types = self._server, column.type, []
        if old.kind in (Kind.INTEGER, Kind.DECIMAL) and values.kind in NUMBERS:
            if (old.kind, values.kind) == (Kind.INTEGER, Kind.DOUBLE):
                if not self._has(column, f"NOT BETWEEN -1e{DOUBLE_DIGITS} AND 1e{DOUBLE_DIGITS}"):
                    types.append(server.types[Kind.DOUBLE])
            if (exact := values.as_decimals()) is not None:
                types.append(server.decimal_type(exact.type, old.scale or 0))
        return [*types, server.types[Kind.TEXT]]

    def _has(self, column: SqlColumn, test: str) -> bool:
        return self._server.has_row(self._table, f"{self._server.quote(column.name)} {test}")

    def _without_nan(self, name: str, array: pa.Array) -> pa.Array:
        if self._server.has_nan or array.type != pa.float64():
            return array
        is_nan = pc.is_nan(array)
        if count := pc.sum(is_nan).as_py():
            self._plan.notes.append(
                f"this database has no NaN, so {count:,} in the column {name!r} became null"
            )
        return pc.if_else(is_nan, None, array)
