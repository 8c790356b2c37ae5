"""SQLite. A column's comment is kept in the text of the table's definition."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import URL

from pagebase.export.sql.columns import Kind, SqlColumn, Type, parse_type
from pagebase.export.sql.names import is_plain, tagged
from pagebase.export.sql.server import (
    GAP,
    KEY_MARK,
    MARK,
    SEPARATOR,
    STAGE,
    WAIT_SECONDS,
    ColumnChanges,
    Comparison,
    Lookup,
    Server,
    cells_in,
    plain_texts,
)
from pagebase.rows.formats.cells import DOUBLE_DIGITS, cell_text

_MOST_VARIABLES = 999
_ROWS_PER_BATCH = 8192
_ID, _LAST_ID = "_rowid_", 2**63 - 1
_CACHE_KIB = 256 << 10


class Sqlite(Server):
    types: ClassVar = {
        Kind.BOOLEAN: Type(Kind.BOOLEAN, "BOOLEAN"),
        Kind.INTEGER: Type(Kind.INTEGER, "INTEGER"),
        Kind.DECIMAL: Type(Kind.DECIMAL, "NUMERIC", whole=DOUBLE_DIGITS, digits=DOUBLE_DIGITS),
        Kind.DOUBLE: Type(Kind.DOUBLE, "REAL"),
        Kind.DATE: Type(Kind.DATE, "DATE"),
        Kind.DATETIME: Type(Kind.DATETIME, "DATETIME"),
        Kind.INSTANT: Type(Kind.INSTANT, "TIMESTAMP"),
        Kind.TIME: Type(Kind.TIME, "TIME"),
        Kind.JSON: Type(Kind.JSON, "JSON"),
        Kind.TEXT: Type(Kind.TEXT, "TEXT"),
    }

    def settings(self, url: URL) -> dict[str, object]:
        return {"timeout": WAIT_SECONDS}

    def begin(self, table: str) -> None:
        # Or rebuilding a table would delete the rows that refer to it.
        self.run("PRAGMA foreign_keys = OFF")
        self.run(f"PRAGMA temp.cache_size = -{_CACHE_KIB}")
        self.run("BEGIN IMMEDIATE")

    def table_name(self, name: str) -> str:
        return (
            tagged(f"_{name}") if name.lower().startswith("sqlite_") else super().table_name(name)
        )

    def takes_column(self, name: str) -> bool:
        return is_plain(name)

    def columns(self, table: str) -> list[SqlColumn]:
        definition = "".join(self._definitions(table, "table"))
        ours = {type.declared: type for type in self.types.values()}
        columns = []
        for name, declared in self.run("SELECT name, type FROM pragma_table_info(?)", [table]):
            mark = re.search(rf"{re.escape(self.quote(name))} /\* {MARK}(\S+) \*/", definition)
            is_ours = mark and declared in ours
            type = ours[declared] if is_ours else _foreign_type(declared)
            columns.append(SqlColumn(name, type, mark[1] if mark and is_ours else None))
        return columns

    def own_key(self, table: str) -> list[str]:
        query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        names = [name for (name,) in self.run(query, [table])]
        return (
            names if self._key_clause(names) in "".join(self._definitions(table, "table")) else []
        )

    def _key_clause(self, names: Sequence[str]) -> str:
        return f", CONSTRAINT {KEY_MARK} PRIMARY KEY ({self.listed(names)})" if names else ""

    def create(
        self, table: str, columns: Sequence[SqlColumn], key: Sequence[SqlColumn], data: pa.Table
    ) -> None:
        definitions = ", ".join(map(self._definition, columns))
        clause = self._key_clause([column.name for column in key])
        self.run(f"CREATE TABLE {self.quote(table)} ({definitions}{clause})")
        self.load(table, data)

    @contextmanager
    def altered(self, table: str, changes: ColumnChanges, notes: list[str]) -> Iterator[str]:
        if changes.retyped or changes.old_key:
            self._rebuild(table, changes)
        for column in changes.added:
            self.run(f"ALTER TABLE {self.quote(table)} ADD COLUMN {self._definition(column)}")
        yield table

    def _rebuild(self, table: str, changes: ColumnChanges) -> None:
        """SQLite cannot change a column's type, so the table is made again with all that it has."""
        [definition] = self._definitions(table, "table")
        others = self._definitions(table, "index") + self._definitions(table, "trigger")
        values = {column.name: self.quote(column.name) for column in self.columns(table)}
        if changes.old_key and not changes.new_key:
            clause = self._key_clause([column.name for column in changes.old_key])
            definition = definition.replace(clause, "", 1)
        for change in changes.retyped:
            old, new = self._definition(change.old), self._definition(change.new)
            definition = definition.replace(old, new, 1)
            values[change.old.name] = f"{self.converted(change)} AS {values[change.old.name]}"
        name, aside = self.quote(table), f"{STAGE}_aside"
        self.run(
            f"CREATE TEMPORARY TABLE {aside} AS SELECT {', '.join(values.values())} FROM {name}"
        )
        self.run(f"DROP TABLE {name}")
        self.run(definition)
        self.run(f"INSERT INTO {name} ({self.listed(values)}) SELECT * FROM {aside}")
        for statement in others:
            self.run(statement)

    def _definitions(self, table: str, kind: str) -> list[str]:
        query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND type = ?"
        return [sql for (sql,) in self.run(query, [table, kind]) if sql]

    def _definition(self, column: SqlColumn) -> str:
        return f"{self.quote(column.name)} /* {MARK}{column.maker} */ {column.type.declared}"

    def load(self, table: str, data: pa.Table) -> None:
        """Many rows to a statement, which is twice as quick as one."""
        width, cursor = data.num_columns, self.cursor()
        start = f"INSERT INTO {self.quote(table)} ({self.listed(data.column_names)}) VALUES "
        row, step = f"({','.join('?' * width)})", max(_MOST_VARIABLES // width, 1) * width
        for batch in data.to_batches(_ROWS_PER_BATCH):
            cells: list[Any] = [None] * (batch.num_rows * width)
            for index, array in enumerate(batch.columns):
                cells[index::width] = _bound(array)
            for at in range(0, len(cells), step):
                some = cells[at : at + step]
                cursor.execute(start + ",".join([row] * (len(some) // width)), some)

    def read_beside(self, table: str, data: pa.Table) -> Comparison | None:
        if _ID in (column.name.lower() for column in self.columns(table)):
            return None
        wanted = pa.table(list(map(_stored, data.columns)), names=data.column_names)
        schema = wanted.schema.append(pa.field(_ID, pa.int64()))
        try:
            held = pa.Table.from_batches(self._read(table, schema), schema)
        except (pa.ArrowException, sqlite3.OperationalError):
            return None
        return Comparison(held, wanted, held[_ID])

    def _read(self, table: str, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        """A column comes as one text, which is quicker than its cells. That would round doubles."""
        doubles = pa.struct(field for field in schema if field.type == pa.float64())
        others = [field for field in schema if field.type != pa.float64()]
        joined = ", ".join(
            f"CAST(group_concat(ifnull({self.quote(it.name)}, '{GAP}'), '{SEPARATOR}') AS BLOB)"
            for it in others
        )
        cursor, source = self.cursor(), f"FROM {self.quote(table)} NOT INDEXED"
        some = f"{source} WHERE {_ID} BETWEEN ? AND ?"
        [first] = cursor.execute(f"SELECT min({_ID}) {source}").fetchone()
        following = f"SELECT {_ID} {source} WHERE {_ID} >= ? ORDER BY 1 LIMIT 1 OFFSET ?"
        while first is not None:
            [stop] = cursor.execute(following, [first, _ROWS_PER_BATCH]).fetchone() or [None]
            bounds = first, _LAST_ID if stop is None else stop - 1
            count, *texts = cursor.execute(f"SELECT count(*), {joined} {some}", bounds).fetchone()
            arrays = {
                field.name: cells_in([text or b""], count).cast(field.type)
                for field, text in zip(others, texts, strict=True)
            }
            if names := [field.name for field in doubles]:
                rows = cursor.execute(f"SELECT {self.listed(names)} {some}", bounds).fetchall()
                arrays.update(zip(names, pa.array(rows, doubles).flatten(), strict=True))
            yield pa.record_batch(list(map(arrays.get, schema.names)), schema)
            first = stop

    def change_by_id(self, table: str, gone: pa.Array, changed: pa.Array, data: pa.Table) -> None:
        cursor, name = self.cursor(), self.quote(table)
        cursor.executemany(f"DELETE FROM {name} WHERE {_ID} = ?", zip(_bound(gone)))
        settings = ", ".join(f"{self.quote(each)} = ?" for each in data.column_names)
        for batch in (
            data.append_column(_ID, changed).to_batches(_ROWS_PER_BATCH) if settings else ()
        ):
            rows = zip(*map(_bound, batch.columns), strict=True)
            cursor.executemany(f"UPDATE {name} SET {settings} WHERE {_ID} = ?", rows)

    def plain_text(self, value: str, kind: Kind) -> str:
        if kind is Kind.INSTANT:
            return f"replace({value}, '+00:00', 'Z')"
        # SQLite's own text of a double has only 15 digits.
        self.cursor().connection.create_function("pagebase_text", 1, _text)
        return f"pagebase_text({value})"

    def as_list(self, value: str, kind: Kind) -> str:
        if kind in (Kind.BOOLEAN, Kind.DOUBLE, Kind.DECIMAL):
            return f"'[' || {self.as_text(value, kind)} || ']'"
        return f"json_array({value})"

    def same(self, column: SqlColumn) -> str:
        name = self.quote(column.name)
        if column.type.kind is Kind.DATETIME and not column.maker:
            return f"s.{name} IS replace(replace(t.{name}, ' ', 'T'), '.000000', '')"
        # The left side decides how text is compared, and the staged columns compare exactly.
        return f"s.{name} IS t.{name}"

    def lookup(self, key: Sequence[SqlColumn], data: pa.Table, position: str, first: str) -> Lookup:
        names = self.listed(column.name for column in key)
        self.run(f"CREATE INDEX {STAGE}_key ON {STAGE} ({names}) WHERE {first}")
        source = f"{STAGE} AS s INDEXED BY {STAGE}_key"
        return Lookup(source, " AND ".join([f"s.{first}", *map(self.same, key)]))

    def update(self, table: str, lookup: Lookup, names: Sequence[str], condition: str) -> None:
        staged = f"FROM {lookup.source} WHERE {lookup.condition}"
        self.run(
            f"UPDATE {self.quote(table)} AS t SET ({self.listed(names)}) = "
            f"(SELECT {self.listed(names, 's.')} {staged}) "
            f"WHERE EXISTS (SELECT 1 {staged} AND {condition})"
        )


def _foreign_type(declared: str) -> Type:
    """SQLite heeds no sizes, and goes by parts of a type's name."""
    kind, name = parse_type(declared).kind, declared.lower()
    if name in ("", "any") or "blob" in name:
        return Type(Kind.ANY, "BLOB")
    if kind is Kind.DECIMAL:
        return replace(Sqlite.types[kind], declared=declared)
    if kind in (Kind.OTHER, Kind.ARRAY):
        return Type(Kind.OTHER, "NUMERIC", reads_numerals=True)
    return Type(kind, declared)


def _stored(array: pa.Array) -> pa.Array:
    """As one of SQLite's own types."""
    if pa.types.is_decimal(array.type):
        array = plain_texts(array).cast(pa.float64())
    elif pa.types.is_timestamp(array.type):
        zone = "+00:00" if array.type.tz else ""
        array = pc.binary_join_element_wise(
            pc.replace_substring(plain_texts(array), " ", "T"), zone, ""
        )
    elif pa.types.is_temporal(array.type):
        array = plain_texts(array)
    elif array.type == pa.bool_():
        array = array.cast(pa.int64())
    return array


def _bound(array: pa.Array) -> list[Any]:
    array = _stored(array)
    # NumPy is the quicker way, but turns integers with gaps into doubles.
    slow = array.null_count and array.type != pa.string()
    values: list[Any] = array.to_pylist() if slow else array.to_numpy(zero_copy_only=False).tolist()
    return values


def _text(value: str | float | None) -> str | None:
    return None if value is None else cell_text(value)
