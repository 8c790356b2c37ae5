"""PostgreSQL. Rows go in by COPY, and DDL is part of the transaction."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from sqlalchemy import URL

from pagebase.export.sql.columns import Kind, SqlColumn, Type, parse_type
from pagebase.export.sql.names import is_plain
from pagebase.export.sql.server import (
    CONNECT_SECONDS,
    KEY_MARK,
    MARK,
    STAGE,
    WAIT_SECONDS,
    ColumnChanges,
    Lookup,
    Server,
    in_slices,
    maker_in,
)

_LONGEST_NAME = 63
_SYSTEM_COLUMNS = {"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}
_REAL_DIGITS = 6
_LONGEST_KEY = 2400  # An entry of a B-tree has up to 2,704 bytes.
_BYTES_PER_MESSAGE = 1 << 18
_COLUMNS = """
    SELECT attname,
           CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod)
                        ELSE format_type(atttypid, atttypmod) END,
           col_description(attrelid, attnum)
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped
    ORDER BY attnum
"""
_KEY_NAME = "SELECT conname FROM pg_constraint WHERE conrelid = to_regclass(%s) AND contype = 'p'"
_OWN_KEY = """
    SELECT attname FROM pg_constraint AS key
    JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
    WHERE conrelid = to_regclass(%s) AND obj_description(key.oid, 'pg_constraint') = %s
    ORDER BY array_position(conkey, attnum)
"""


class Postgresql(Server):
    types: ClassVar = {
        Kind.BOOLEAN: Type(Kind.BOOLEAN, "boolean"),
        Kind.INTEGER: Type(Kind.INTEGER, "bigint"),
        Kind.DECIMAL: Type(Kind.DECIMAL, "numeric"),
        Kind.DOUBLE: Type(Kind.DOUBLE, "double precision"),
        Kind.DATE: Type(Kind.DATE, "date"),
        Kind.DATETIME: Type(Kind.DATETIME, "timestamp without time zone"),
        Kind.INSTANT: Type(Kind.INSTANT, "timestamp with time zone"),
        Kind.TIME: Type(Kind.TIME, "time without time zone"),
        Kind.ZONED_TIME: Type(Kind.ZONED_TIME, "time with time zone"),
        Kind.JSON: Type(Kind.JSON, "jsonb"),
        Kind.TEXT: Type(Kind.TEXT, "text"),
    }
    has_nan = True
    stage_order = ""

    def settings(self, url: URL) -> dict[str, object]:
        defaults = {"connect_timeout": CONNECT_SECONDS, "keepalives_idle": WAIT_SECONDS}
        unset = {name: value for name, value in defaults.items() if name not in url.query}
        # No statement runs often enough to be worth preparing, and a pooler may not allow it.
        return {**unset, "client_encoding": "utf8", "prepare_threshold": None}

    def begin(self, table: str) -> None:
        # A table without statistics can look so small that a join would scan it for each row.
        self.run(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL TimeZone = 'UTC'; "
            f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; SET LOCAL extra_float_digits = 3; "
            "SET LOCAL enable_nestloop = off; SET LOCAL jit = off"
        )
        self.run("SELECT pg_advisory_xact_lock(hashtext(%s))", [MARK + table])
        if self.run("SELECT to_regclass(%s)", [self.quote(table)]).scalar():
            self.run(f"LOCK TABLE {self.quote(table)} IN SHARE ROW EXCLUSIVE MODE")

    def takes_table(self, name: str) -> bool:
        # The system's own tables come first in every search path.
        is_free = super().takes_table(name) and not name.startswith("pg_")
        return is_free and len(name.encode()) <= _LONGEST_NAME

    def takes_column(self, name: str) -> bool:
        fits = is_plain(name) and len(name.encode()) <= _LONGEST_NAME
        return fits and name not in _SYSTEM_COLUMNS

    def columns(self, table: str) -> list[SqlColumn]:
        columns = []
        for name, declared, comment in self.run(_COLUMNS, [self.quote(table)]):
            type = parse_type(declared)
            if declared == "real":
                type = replace(type, digits=_REAL_DIGITS)
            is_ours = type in self.types.values()
            columns.append(SqlColumn(name, type, maker_in(comment) if is_ours else None))
        return columns

    def takes_key_texts(self, texts: pa.ChunkedArray, key_columns: int) -> bool:
        return (pc.max(pc.binary_length(texts)).as_py() or 0) <= _LONGEST_KEY // key_columns

    def own_key(self, table: str) -> list[str]:
        return [name for (name,) in self.run(_OWN_KEY, [self.quote(table), KEY_MARK])]

    def create(
        self, table: str, columns: Sequence[SqlColumn], key: Sequence[SqlColumn], data: pa.Table
    ) -> None:
        definitions = ", ".join(f"{self.quote(each.name)} {each.type}" for each in columns)
        self._define(table, f"CREATE TABLE {self.quote(table)} ({definitions})", columns)
        self.load(table, data)
        if key:
            name = self.quote(table)
            self.run(f"ALTER TABLE {name} ADD PRIMARY KEY ({self.listed(it.name for it in key)})")
            constraint = self.quote(self.run(_KEY_NAME, [name]).scalar())
            self.run(f"COMMENT ON CONSTRAINT {constraint} ON {name} IS '{KEY_MARK}'")

    @contextmanager
    def altered(self, table: str, changes: ColumnChanges, notes: list[str]) -> Iterator[str]:
        steps = [f"ADD {self.quote(column.name)} {column.type}" for column in changes.added] + [
            f"ALTER {self.quote(each.new.name)} TYPE {each.new.type} USING {self.converted(each)}"
            for each in changes.retyped
        ]
        if changes.old_key and not changes.new_key:
            constraint = self.quote(self.run(_KEY_NAME, [self.quote(table)]).scalar())
            self.run(f"ALTER TABLE {self.quote(table)} DROP CONSTRAINT {constraint}")
            steps += [f"ALTER {self.quote(each.name)} DROP NOT NULL" for each in changes.old_key]
        if steps:
            self._define(
                table, f"ALTER TABLE {self.quote(table)} {', '.join(steps)}", changes.added
            )
        yield table

    def _define(self, table: str, statement: str, new: Sequence[SqlColumn]) -> None:
        marks = (
            f"COMMENT ON COLUMN {self.quote(table)}.{self.quote(each.name)} IS '{MARK}{each.maker}'"
            for each in new
        )
        self.run("; ".join([statement, *marks]))

    def load(self, table: str, data: pa.Table) -> None:
        # Arrow quotes every string and no null, which is how COPY tells them apart.
        style = pyarrow.csv.WriteOptions(include_header=False)
        statement = f"COPY {self.quote(table)} ({self.listed(data.column_names)}) FROM STDIN CSV"
        with self.cursor().copy(statement) as copy:
            for part in in_slices(data, _BYTES_PER_MESSAGE):
                pyarrow.csv.write_csv(part, text := io.BytesIO(), style)
                copy.write(text.getbuffer())

    def plain_text(self, value: str, kind: Kind) -> str:
        if kind is Kind.DECIMAL:
            return f"trim_scale({value})::text"
        if kind in (Kind.DATE, Kind.DATETIME, Kind.INSTANT):
            return f"replace(to_jsonb({value}) #>> '{{}}', '+00:00', 'Z')"
        return f"{value}::text"

    def as_list(self, value: str, kind: Kind) -> str:
        return f"jsonb_build_array({value})"

    def same(self, column: SqlColumn) -> str:
        return " IS NOT DISTINCT FROM ".join(self._sides(column))

    def _sides(self, column: SqlColumn) -> list[str]:
        """Not every type has an equality, and that of text may pass over case."""
        by_text = column.type.kind in (Kind.TEXT, Kind.OTHER, Kind.ARRAY)
        cast = '::text COLLATE "C"' if by_text else "::jsonb" * (column.type.kind is Kind.JSON)
        return [f"({row}.{self.quote(column.name)}{cast})" for row in "ts"]

    def lookup(self, key: Sequence[SqlColumn], data: pa.Table, position: str, first: str) -> Lookup:
        tests = [f"s.{first}"]
        for column in key:
            # In an array null equals null, and unlike IS NOT DISTINCT FROM that allows a hash join.
            form = "ARRAY[{}] = ARRAY[{}]" if data[column.name].null_count else "{} = {}"
            tests.append(form.format(*self._sides(column)))
        self.run(f"ANALYZE {STAGE} ({self.listed(column.name for column in key)}, {position})")
        return Lookup(f"{STAGE} AS s", " AND ".join(tests))

    def update(self, table: str, lookup: Lookup, names: Sequence[str], condition: str) -> None:
        settings = ", ".join(f"{name} = s.{name}" for name in map(self.quote, names))
        self.run(
            f"UPDATE {self.quote(table)} AS t SET {settings} FROM {lookup.source} "
            f"WHERE {lookup.condition} AND {condition}"
        )
