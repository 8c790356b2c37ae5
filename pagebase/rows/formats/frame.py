"""Rows as a pandas DataFrame, with the types of their Arrow table."""

from collections.abc import Iterable
from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase.extras import needs_extra
from pagebase.rows.formats.arrow import Chunks
from pagebase.rows.items import Item
from pagebase.rows.tabular import Row, Rows, values_of

with needs_extra("pandas", "to_pandas"):
    import pandas


def data_frame(items: Iterable[Item]) -> Any:
    chunks = Chunks()
    # These would come back from Arrow as what they already are.
    decimals: dict[str, list[Any]] = {}

    def add(batch: list[Row], names: list[str]) -> None:
        kept = {name for name in names if name in decimals or type(batch[0].get(name)) is Decimal}
        for name in kept:
            found = decimals.setdefault(name, [])
            if set(map(type, values := values_of(name, batch))) <= {Decimal, NoneType}:
                found += values
        chunks.add(batch, [name for name in names if name not in kept])

    rows = Rows(items, add)
    # The type of text depends on the release of pandas.
    text_type = pandas.api.types.pandas_dtype(str)
    columns = {
        name: np.fromiter(decimals[name], object, len(rows))
        if len(decimals.get(name, ())) == len(rows)
        else _column(chunks.column(rows, name), text_type)
        for name in rows.names
    }
    return pandas.DataFrame(columns, copy=False)


def _column(array: pa.ChunkedArray, text_type: Any) -> Any:
    """Arrow's own `to_pandas` takes longer to set out than a thousand rows take to convert."""
    type = array.type
    if type == pa.string() and isinstance(text_type, pandas.StringDtype):
        return text_type.__from_arrow__(array)
    if type == pa.int64():
        # By default an integer column with a gap turns into floats, and loses digits.
        if not array.null_count:
            return pandas.arrays.IntegerArray(array.to_numpy().copy(), np.zeros(len(array), bool))
        gaps = array.is_null().to_numpy()
        return pandas.arrays.IntegerArray(array.fill_null(0).to_numpy(), gaps, copy=True)
    if type in (pa.float64(), pa.bool_()):
        return array.to_numpy().copy()
    if type == pa.date32():
        return array.to_numpy().astype(object)
    return array.to_pandas().copy()
