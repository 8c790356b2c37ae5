"""Rows as an Arrow table. A column that no one Arrow type holds exactly becomes text."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from functools import reduce
from itertools import accumulate
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column
from pagebase.rows.formats.by_type import atomic_texts, atomic_types
from pagebase.rows.formats.cells import DOUBLE_DIGITS, cell_texts, has_at_most
from pagebase.rows.items import Atomic, Item, Value, members
from pagebase.rows.python_values import column_to_python
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import VALUE, checked_names
from pagebase.rows.typed import DECIMAL, SCALAR_TYPES

_PLAIN = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
# Arrow takes nothing else for these, whereas it would round a double to make an integer.
_STRICT = (str, bool)
_TEXTUAL = ("untypedAtomic", "anyURI")
_TEMPORAL = {
    "date": [pa.date32()],
    "dateTime": [pa.timestamp("us", "UTC"), pa.timestamp("us")],
}
_MOST_DIGITS = {pa.decimal128: 38, pa.decimal256: 76}


def arrow_table(items: Iterable[Item], if_empty: Iterable[str] = ()) -> pa.Table:
    columns = arrow_columns(Spool.of(items), if_empty)
    return pa.Table.from_arrays(list(columns.values()), names=list(columns))


def for_other_libraries(table: pa.Table) -> pa.Table:
    """Polars and DuckDB have no decimals of over 38 digits, and DuckDB needs a column."""
    if not table.num_columns:
        return pa.table({VALUE: pa.nulls(0)})
    return pa.Table.from_arrays(list(map(_narrowed, table.columns)), names=table.column_names)


def _narrowed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Wide decimals become doubles, or text if a double would change their whole part."""
    values, depth = column, 0
    while pa.types.is_list(values.type):
        values, depth = pc.list_flatten(values), depth + 1
    if not pa.types.is_decimal256(values.type):
        return column
    # Arrow's own cast to a double can be one bit off.
    largest = pc.max(pc.abs(values.cast(pa.string()).cast(pa.float64()))).as_py()
    for type in [pa.string()] + [pa.float64()] * (largest < 10**DOUBLE_DIGITS):
        column = column.cast(reduce(lambda inner, _: pa.list_(inner), range(depth), type))
    return column


def arrow_columns(rows: Spool, if_empty: Iterable[str] = ()) -> dict[str, pa.ChunkedArray]:
    """`if_empty` names the columns for when no row does."""
    if not rows:
        return {name: pa.chunked_array([], pa.null()) for name in if_empty}

    def converted(batch: Batch) -> tuple[int, dict[str, pa.Array]]:
        return len(batch), {name: _column_array(it) for name, it in batch.columns.items()}

    # Threads would only wait for each other over Python's objects.
    is_in_arrow = rows and next(rows.batches()).is_flat
    names: dict[str, None] = {}
    batches = []
    for count, arrays in rows.map(converted) if is_in_arrow else map(converted, rows.batches()):
        names = checked_names(names | dict.fromkeys(arrays))
        batches.append((count, arrays))
    return {
        name: _joined([own[name] if name in own else pa.nulls(n) for n, own in batches], rows, name)
        for name in names or rows.names
    }


def _column_array(column: Column) -> pa.Array:
    if not (typed := column.typed):
        return arrow_array(column.values())
    if typed.tag in SCALAR_TYPES:
        return typed.spread_array(typed.entries)
    # Over 2 GB of text is an error here, and so is a value that fits no type.
    with suppress(pa.ArrowException, OverflowError, ValueError):
        if typed.holds_text and len(typed.entries):
            texts = typed.entries.cast(pa.string())
            if typed.tag == DECIMAL:
                return typed.spread_array(_decimal_array(texts))
            if typed.tag[0] == "atomic" and typed.tag[1] not in _TEXTUAL:
                texts = _temporal_array(texts, _TEMPORAL.get(typed.tag[1], []))
            return typed.spread_array(texts)
    return arrow_array(column.values())


def arrow_array(values: list[Value]) -> pa.Array:
    if values and type(values[0]) in _STRICT:
        with suppress(pa.ArrowException):
            return pa.array(values, _PLAIN[type(values[0])])
    kinds = set(map(type, values))
    if {tuple, list} & kinds:
        return _list_array(values)
    with suppress(pa.ArrowException, OverflowError, ValueError):
        return _uniform_array(values, kinds)
    with suppress(pa.ArrowException, OverflowError):
        if (typed := _typed_array(column_to_python(values))) is not None:
            return typed
    return text_array(values)


def text_array(values: list[Value]) -> pa.Array:
    """The values as CSV spells them."""
    texts = list(cell_texts(values))
    gaps = pa.array([value is None for value in values]) if "" in texts else None
    return pa.array(texts, pa.string(), mask=gaps)


def _joined(arrays: list[pa.Array], rows: Spool, name: str) -> pa.ChunkedArray:
    types = {array.type for array in arrays} - {pa.null()} or {pa.null()}
    with suppress(ValueError):
        if all(map(pa.types.is_decimal, types)):
            whole = max(type.precision - type.scale for type in types)
            types = {_decimal_type(whole, max(type.scale for type in types))}
    if len(types) > 1:
        return pa.chunked_array(arrow_array(rows.values(name)))
    [type] = types
    # An array is itself in chunks if it holds over 2 GB of text.
    chunks = [chunk for array in arrays for chunk in getattr(array, "chunks", [array])]
    return pa.chunked_array(
        [each if each.type == type else each.cast(type) for each in chunks], type
    )


def _uniform_array(values: list[Any], kinds: set[type]) -> pa.Array:
    """The quick way, for values of one type. Raises ValueError or an Arrow error otherwise."""
    [kind] = kinds - {NoneType}
    if kind in _PLAIN:
        return pa.array(values, _PLAIN[kind])
    has_gaps = NoneType in kinds
    texts: Iterable[str | None]
    if kind is Decimal:
        spell = Decimal.to_eng_string  # It is quicker than str, and the same without an exponent.
        texts = [v if v is None else spell(v) for v in values] if has_gaps else map(spell, values)
        return _decimal_array(pa.array(list(texts), pa.string()))
    if kind is Atomic:
        [name] = atomic_types(filter(None, values) if has_gaps else values)
        texts = [value and value.text for value in values] if has_gaps else atomic_texts(values)
        array = pa.array(list(texts), pa.string())
        return array if name in _TEXTUAL else _temporal_array(array, _TEMPORAL.get(name, []))
    raise ValueError(kind)


def _temporal_array(texts: pa.Array, types: list[pa.DataType]) -> pa.Array:
    for type in types:
        with suppress(pa.ArrowInvalid):
            array = texts.cast(type)
            pc.min(array).as_py()  # Python has no year 0, and raises.
            return array
    raise ValueError("no type holds them")


def _decimal_array(texts: pa.Array) -> pa.Array:
    if b"E" in texts.buffers()[2].to_pybytes():
        raise ValueError("a number has an exponent")
    present = texts.drop_null()
    lengths, points = pc.binary_length(present).to_numpy(), pc.find_substring(present, ".")
    whole = np.where(points.to_numpy() < 0, lengths, points)
    return texts.cast(_decimal_type(int(whole.max()), max(int((lengths - whole).max()) - 1, 0)))


def _decimal_type(whole: int, scale: int) -> pa.DataType:
    for make, most in _MOST_DIGITS.items():
        if whole + scale <= most:
            return make(max(whole + scale, 1), scale)
    raise ValueError("too many digits")


def _list_array(values: list[Value]) -> pa.Array:
    """Where one row repeats a value, every row has a list."""
    lists = [value if isinstance(value, list) else members(value) for value in values]
    offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int32())
    flat = arrow_array([member for each in lists for member in each])
    return pa.ListArray.from_arrays(offsets, flat, mask=pa.array([v is None for v in values]))


def _typed_array(values: list[Any]) -> pa.Array | None:
    kinds = set(map(type, values)) - {NoneType}
    if kinds in ({int}, {int, float}):
        with suppress(OverflowError):
            return pa.array(values)
    if kinds and kinds <= {int, Decimal}:
        return pa.array([None if value is None else Decimal(value) for value in values])
    if Decimal in kinds and kinds <= {int, Decimal, float}:
        exact = all(
            v is None or isinstance(v, float) or has_at_most(DOUBLE_DIGITS, v) for v in values
        )
        return pa.array([None if v is None else float(v) for v in values]) if exact else None
    if len(kinds) > 1 or kinds == {dict}:
        return None
    if kinds in ({datetime}, {time}):
        zoned = {value.tzinfo is not None for value in values if value is not None}
        if True in zoned:
            in_utc = kinds == {datetime} and zoned == {True}
            return pa.array(values, pa.timestamp("us", "UTC")) if in_utc else None
    return pa.array(values)
