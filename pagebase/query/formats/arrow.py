"""Rows as an Arrow table. A column that no one Arrow type holds exactly becomes text."""

from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from itertools import accumulate
from typing import Any

import pyarrow as pa

from pagebase.query.formats.cells import cell_text
from pagebase.query.items import Value, members
from pagebase.query.natural import natural_column
from pagebase.query.rows import Rows


def arrow_table(rows: Rows) -> pa.Table:
    return pa.table([_array(values) for values in rows.columns()], names=rows.names)


def _array(values: list[Value]) -> pa.Array:
    if {tuple, list} & set(map(type, values)):
        return _list_array(values)
    with suppress(pa.ArrowException, OverflowError):
        if (typed := _typed_array(natural_column(values))) is not None:
            return typed
    return pa.array([None if value is None else cell_text(value) for value in values], pa.string())


def _list_array(values: list[Value]) -> pa.Array:
    """Where one row repeats a value, every row has a list."""
    lists = [value if isinstance(value, list) else members(value) for value in values]
    offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int32())
    flat = _array([member for each in lists for member in each])
    return pa.ListArray.from_arrays(offsets, flat, mask=pa.array([v is None for v in values]))


def _typed_array(values: list[Any]) -> pa.Array | None:
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({int}, {int, float}):
        with suppress(OverflowError):
            return pa.array(values)
    if kinds and kinds <= {int, Decimal}:
        return pa.array([None if value is None else Decimal(value) for value in values])
    if len(kinds) > 1 or kinds == {dict}:
        return None
    if kinds in ({datetime}, {time}):
        zoned = {value.tzinfo is not None for value in values if value is not None}
        if True in zoned:
            in_utc = kinds == {datetime} and zoned == {True}
            return pa.array(values, pa.timestamp("us", "UTC")) if in_utc else None
    return pa.array(values)
