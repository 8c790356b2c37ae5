"""MySQL and MariaDB, where DDL commits at once and so cannot be part of a transaction.

A new table, or one whose columns change, is built as a draft, which takes its place by one RENAME
when it is complete.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import URL
from sqlalchemy.exc import SQLAlchemyError

from pagebase.errors import OutputError
from pagebase.export.sql.columns import Kind, SqlColumn, Type, parse_type
from pagebase.export.sql.names import is_plain, tagged
from pagebase.export.sql.server import (
    CONNECT_SECONDS,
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
    in_slices,
    maker_in,
    plain_texts,
)

_LONGEST_NAME = 64
# A table is a file, in whose name most signs and scripts take five bytes.
_LONGEST_FILE_NAME = 240
_SYSTEM_COLUMNS = {"db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"}
_MOST_WHOLE_DIGITS, _MOST_SCALE = 35, 30
_FLOAT_DIGITS = 6
_LONGEST_KEY = 760  # Characters of four bytes, in an index entry of 3,072.
_BYTES_PER_STATEMENT = 1 << 18
_ROWS_READ_AT_ONCE = 8192
# These share their declared type with another kind, so the column's comment tells them apart.
_REMARKS = {Kind.BOOLEAN: " boolean", Kind.INSTANT: " UTC", Kind.JSON: " JSON"}
_THIS_TABLE = "table_schema = DATABASE() AND table_name = %s"
_TIES = """
    SELECT 1 FROM information_schema.triggers
    WHERE event_object_schema = DATABASE() AND event_object_table = %s
    UNION SELECT 1 FROM information_schema.referential_constraints
    WHERE (constraint_schema = DATABASE() AND table_name = %s)
       OR (unique_constraint_schema = DATABASE() AND referenced_table_name = %s)
"""


class Mysql(Server):
    types: ClassVar = {
        Kind.BOOLEAN: Type(Kind.BOOLEAN, "boolean"),
        Kind.INTEGER: Type(Kind.INTEGER, "bigint"),
        Kind.DOUBLE: Type(Kind.DOUBLE, "double", has_infinity=False),
        Kind.DATE: Type(Kind.DATE, "date"),
        Kind.DATETIME: Type(Kind.DATETIME, "datetime(6)", scale=6),
        Kind.INSTANT: Type(Kind.INSTANT, "datetime(6)", scale=6),
        Kind.TIME: Type(Kind.TIME, "time(6)", scale=6),
        Kind.JSON: Type(Kind.JSON, "json"),
        Kind.TEXT: Type(Kind.TEXT, "longtext COLLATE utf8mb4_bin"),
    }
    join = "STRAIGHT_JOIN"
    _drafted: str | None = None

    def settings(self, url: URL) -> dict[str, object]:
        wait = {} if "connect_timeout" in url.query else {"connect_timeout": CONNECT_SECONDS}
        # Escaping is only safe in the character set that it was meant for.
        return {**wait, "charset": "utf8mb4", "local_infile": False}

    @contextmanager
    def connected(self) -> Iterator[None]:
        try:
            with super().connected():
                yield
        except BaseException:
            if self._drafted:
                self._clear_away(self._drafted)
            raise

    def _clear_away(self, table: str) -> None:
        """Drops the draft over a new connection. If that fails too, the next export does it."""
        other = Mysql(self.engine.url.update_query_dict({"read_timeout": str(CONNECT_SECONDS)}))
        with suppress(SQLAlchemyError, OutputError), other.connected():
            other.begin(table)

    def begin(self, table: str) -> None:
        self.run(
            "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO', "
            f"time_zone = '+00:00', sql_safe_updates = 0, lock_wait_timeout = {WAIT_SECONDS}"
        )
        lock = "SELECT GET_LOCK(SHA2(CONCAT(DATABASE(), '.', %s), 224), %s)"
        if not self.run(lock, [table, WAIT_SECONDS]).scalar():
            raise OutputError(f"another export is writing the table {table}; try again later")
        for leftover in filter(self._facts, _stand_ins(table)):
            self.run(f"DROP TABLE {leftover}")
        self.run("START TRANSACTION")

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def takes_table(self, name: str) -> bool:
        file_name = sum(1 if each.isascii() and each.isalnum() else 5 for each in name)
        fits = file_name <= _LONGEST_FILE_NAME and self.takes_column(name)
        return fits and super().takes_table(name) and not name.startswith("#mysql50#")

    def takes_column(self, name: str) -> bool:
        fits = is_plain(name) and name == name.strip() and len(name) <= _LONGEST_NAME
        return fits and name.lower() not in _SYSTEM_COLUMNS

    def decimal_type(self, needed: pa.DataType, least_scale: int) -> Type:
        scale = max(needed.scale, least_scale)
        if scale > _MOST_SCALE or needed.precision - needed.scale > _MOST_WHOLE_DIGITS:
            return self.types[Kind.TEXT]
        declared = f"decimal({_MOST_WHOLE_DIGITS + scale},{scale})"
        return Type(Kind.DECIMAL, declared, scale, whole=_MOST_WHOLE_DIGITS)

    def columns(self, table: str) -> list[SqlColumn]:
        found = self.run(
            "SELECT column_name, column_type, collation_name, column_comment "
            f"FROM information_schema.columns WHERE {_THIS_TABLE} ORDER BY ordinal_position",
            [table],
        )
        return [
            _column(name, f"{type} COLLATE {collation}" if collation else type, comment)
            for name, type, collation, comment in found
        ]

    def _facts(self, table: str) -> tuple[str, str | None, int | None] | None:
        query = "SELECT table_type, engine, auto_increment FROM information_schema.tables"
        facts = self.run(f"{query} WHERE {_THIS_TABLE}", [table]).first()
        return facts and tuple(facts)

    def takes_key_texts(self, texts: pa.ChunkedArray, key_columns: int) -> bool:
        longest = pc.max(pc.utf8_length(texts)).as_py() or 0
        # MySQL's binary collation passes over trailing spaces.
        is_exact = self._is_mariadb or not pc.any(pc.ends_with(texts, " ")).as_py()
        return is_exact and longest <= _LONGEST_KEY // key_columns

    @property
    def _is_mariadb(self) -> bool:
        return bool(self.engine.dialect.is_mariadb)  # type: ignore[attr-defined]

    def own_key(self, table: str) -> list[str]:
        found = self.run(
            f"SELECT column_name FROM information_schema.statistics WHERE {_THIS_TABLE} "
            "AND index_name = 'PRIMARY' AND index_comment = %s ORDER BY seq_in_index",
            [table, KEY_MARK],
        )
        return [name for (name,) in found]

    def _key_clause(self, key: Sequence[SqlColumn]) -> str:
        prefix = f"({_LONGEST_KEY // len(key)})"
        parts = (self.quote(it.name) + prefix * (it.type.kind is Kind.TEXT) for it in key)
        return f"PRIMARY KEY ({', '.join(parts)}) COMMENT '{KEY_MARK}'"

    def create(
        self, table: str, columns: Sequence[SqlColumn], key: Sequence[SqlColumn], data: pa.Table
    ) -> None:
        draft, _ = _stand_ins(table)
        definitions = ", ".join(map(self._definition, columns))
        if key:
            definitions += f", {self._key_clause(key)}"
        self._drafted = table
        self.run(f"CREATE TABLE {draft} ({definitions}) ENGINE = InnoDB")
        self.run("START TRANSACTION")
        self.load(draft, data)
        self.run("COMMIT")
        self.is_committing = True
        self.run(f"RENAME TABLE {draft} TO {self.quote(table)}")

    def _definition(self, column: SqlColumn) -> str:
        comment = f"{MARK}{column.maker}{_REMARKS.get(column.type.kind, '')}"
        declared = column.type.declared
        if self._is_mariadb:
            # So that the user's own queries and indexes heed trailing spaces too.
            declared = declared.replace("utf8mb4_bin", "utf8mb4_nopad_bin")
        return f"{self.quote(column.name)} {declared} COMMENT '{comment}'"

    @contextmanager
    def altered(self, table: str, changes: ColumnChanges, notes: list[str]) -> Iterator[str]:
        steps = [f"ADD {self._definition(column)}" for column in changes.added]
        # A column of a primary key stays NOT NULL until it is defined again.
        modified = {it.name: it for it in (*changes.old_key, *(it.new for it in changes.retyped))}
        steps += ["DROP PRIMARY KEY"] if changes.old_key else []
        steps += [f"MODIFY {self._definition(column)}" for column in modified.values()]
        steps += [f"ADD {self._key_clause(changes.new_key)}"] if changes.new_key else []
        kind, engine, counter = self._facts(table) or ("", None, None)
        if not steps and engine in ("InnoDB", "ROCKSDB"):
            yield table
            return
        name = self.quote(table)
        if kind == "VIEW":
            raise OutputError(f"{table} is an SQL view; give the name of a table with --table")
        if kind != "BASE TABLE" or self.run(_TIES, [table] * 3).all():
            raise OutputError(
                f"the table {table} cannot be changed all at once, since a copy of it would lack "
                "its triggers, foreign keys or history; run this, and export again:\n"
                f"ALTER TABLE {name} {', '.join(steps) or 'ENGINE = InnoDB'};"
            )
        draft, old = _stand_ins(table)
        self._drafted = table
        self.run(f"CREATE TABLE {draft} LIKE {name}")
        self.run(f"ALTER TABLE {draft} {', '.join([*steps, f'AUTO_INCREMENT = {counter or 1}'])}")
        self.run("START TRANSACTION")
        before = self._checksum(name)
        self._copy(table, draft, changes)
        yield draft
        self.run("COMMIT")
        if self._checksum(name) != before:
            raise OutputError(f"something else wrote to the table {table} meanwhile; export again")
        self.is_committing = True
        self.run(f"RENAME TABLE {name} TO {old}, {draft} TO {name}")
        if self._checksum(old) == before:
            self.run(f"DROP TABLE {old}")
        else:
            kept = tagged(f"{table} {before}")
            self.run(f"RENAME TABLE {old} TO {self.quote(kept)}")
            notes.append(f"something else wrote to the table just now; that version is in {kept!r}")

    def _checksum(self, name: str) -> int:
        return int(self.run(f"CHECKSUM TABLE {name}").one()[1])

    def _copy(self, table: str, draft: str, changes: ColumnChanges) -> None:
        stored = self.run(
            f"SELECT column_name FROM information_schema.columns WHERE {_THIS_TABLE} "
            "AND coalesce(generation_expression, '') = ''",
            [table],
        )
        values = {name: self.quote(name) for (name,) in stored}
        values |= {change.old.name: self.converted(change) for change in changes.retyped}
        self.run(
            f"INSERT INTO {draft} ({self.listed(values)}) "
            f"SELECT {', '.join(values.values())} FROM {self.quote(table)}"
        )

    def load(self, table: str, data: pa.Table) -> None:
        """LOAD DATA would let the server ask for any file, and cuts values without an error."""
        start = f"INSERT INTO {self.quote(table)} ({self.listed(data.column_names)}) VALUES ("
        cursor = self.cursor()
        for part in in_slices(data, _BYTES_PER_STATEMENT):
            rows = pc.binary_join_element_wise(*map(_literals, part.columns), ",")
            cursor.execute(f"{start}{'),('.join(rows.to_numpy())})")

    def read_beside(self, table: str, data: pa.Table) -> Comparison | None:
        """Each row comes as one text, since the driver is slow to take a row apart."""
        wanted = pa.table(list(map(_comparable, data.columns)), names=data.column_names)
        cells = (
            f"IFNULL(CAST({self.quote(name)} AS BINARY), '{GAP}')" for name in data.column_names
        )
        line = f"CONCAT_WS('{SEPARATOR}', {', '.join(cells)})"
        batches = []
        with self.cursor(self.engine.dialect.loaded_dbapi.cursors.SSCursor) as cursor:
            cursor.execute(f"SELECT {line} FROM {self.quote(table)} LOCK IN SHARE MODE")
            try:
                while rows := cursor.fetchmany(_ROWS_READ_AT_ONCE):
                    arrays = _parsed(
                        [line for (line,) in rows], data.schema.types, wanted.schema.types
                    )
                    batches.append(pa.record_batch(arrays, wanted.schema))
            except pa.ArrowException:
                return None
        return Comparison(pa.Table.from_batches(batches, wanted.schema), wanted)

    def plain_text(self, value: str, kind: Kind) -> str:
        text = f"CAST({value} AS CHAR)"
        if kind in (Kind.DECIMAL, Kind.DATETIME, Kind.INSTANT, Kind.TIME):
            short = f"TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {text}))"
            text = f"REPLACE(IF(LOCATE('.', {text}), {short}, {text}), ' ', 'T')"
        return f"CONCAT({text}, 'Z')" if kind is Kind.INSTANT else text

    def as_list(self, value: str, kind: Kind) -> str:
        if kind in (Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE):
            return f"CONCAT('[', {self.as_text(value, kind)}, ']')"
        return f"JSON_ARRAY({self.as_text(value, kind)})"

    def same(self, column: SqlColumn) -> str:
        return " <=> ".join(self._exact(row, column) for row in "ts")

    def _exact(self, row: str, column: SqlColumn) -> str:
        value = f"{row}.{self.quote(column.name)}"
        is_text = column.type.kind in (Kind.TEXT, Kind.JSON, Kind.OTHER)
        return f"CAST({value} AS BINARY)" if is_text else value

    def lookup(self, key: Sequence[SqlColumn], data: pa.Table, position: str, first: str) -> Lookup:
        """Long text has no index here, so a digest of the key stands in for it."""

        def digest(row: str) -> str:
            parts = ", ".join(f"QUOTE({self._exact(row, column)})" for column in key)
            return f"UNHEX(SHA2(CONCAT_WS(',', {parts}), 224))"

        self.run(
            f"CREATE TEMPORARY TABLE {STAGE}_key (digest binary(28) PRIMARY KEY, place bigint) "
            f"SELECT {digest('s')} AS digest, s.{position} AS place FROM {STAGE} AS s "
            f"WHERE s.{first} ORDER BY 1"
        )
        source = f"{STAGE}_key AS k STRAIGHT_JOIN {STAGE} AS s"
        return Lookup(source, f"k.digest = {digest('t')} AND s.{position} = k.place")

    def update(self, table: str, lookup: Lookup, names: Sequence[str], condition: str) -> None:
        settings = ", ".join(f"t.{name} = s.{name}" for name in map(self.quote, names))
        self.run(
            f"UPDATE {self.quote(table)} AS t STRAIGHT_JOIN {lookup.source} SET {settings} "
            f"WHERE {lookup.condition} AND {condition}"
        )

    def delete(self, table: str, condition: str) -> int:
        return int(self.run(f"DELETE t FROM {self.quote(table)} AS t WHERE {condition}").rowcount)


def _stand_ins(table: str) -> tuple[str, str]:
    """The names of the draft, and of the table while it makes way for that."""
    digest = tagged(table)[-8:]
    return f"{STAGE}_draft_{digest}", f"{STAGE}_old_{digest}"


def _column(name: str, declared: str, comment: str) -> SqlColumn:
    type, maker = parse_type(declared), maker_in(comment)
    for kind, remark in _REMARKS.items():
        if maker and comment == f"{MARK}{maker}{remark}":
            return SqlColumn(name, Mysql.types[kind], maker)
    if type.kind in (Kind.DATETIME, Kind.TIME):
        type = replace(type, scale=type.scale or 0)
    if type.kind is Kind.DECIMAL and maker:
        type = replace(type, whole=_MOST_WHOLE_DIGITS)
    if type.kind is Kind.DOUBLE:
        digits = _FLOAT_DIGITS if declared.startswith("float") else None
        type = replace(type, digits=digits, has_infinity=False)
    return SqlColumn(name, type, maker)


def _comparable(array: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_decimal(array.type):
        return array.cast(pa.decimal256(76, max(array.type.scale, _MOST_SCALE)))
    return plain_texts(array) if pa.types.is_temporal(array.type) else array


def _parsed(
    lines: list[bytes], sent_as: list[pa.DataType], types: list[pa.DataType]
) -> list[pa.Array]:
    cells = cells_in(lines, len(types))
    arrays = []
    for place, (original, type) in enumerate(zip(sent_as, types, strict=True)):
        texts = cells.take(np.arange(place, len(cells), len(types)))
        if pa.types.is_temporal(original):
            texts = pc.replace_substring(texts, ".000000", "")
        arrays.append(texts.cast(type))
    return arrays


def _literals(array: pa.ChunkedArray) -> pa.ChunkedArray:
    if array.type in (pa.bool_(), pa.int64()):
        return plain_texts(array).fill_null("NULL")
    texts = plain_texts(array)
    if array.type == pa.string():
        texts = pc.replace_substring(pc.replace_substring(texts, "\\", "\\\\"), "'", "''")
    return pc.binary_join_element_wise("'", texts, "'", "").fill_null("NULL")
