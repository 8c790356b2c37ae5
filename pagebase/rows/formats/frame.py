"""Rows as a pandas DataFrame, with the types of their Arrow table."""

from collections.abc import Iterable
from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase.extras import needs_extra
from pagebase.rows.formats.arrow import arrow_columns
from pagebase.rows.items import Item
from pagebase.rows.spool import Spool

with needs_extra("pandas", "to_pandas"):
    import pandas


def data_frame(items: Iterable[Item]) -> Any:
    rows = Spool.of(items)
    # These would come back from Arrow as what they already are.
    arrays = arrow_columns(rows, {name for name in rows.names if _holds_decimals(rows, name)})
    # The type of text depends on the release of pandas.
    text_type = pandas.api.types.pandas_dtype(str)
    columns = {
        name: _column(arrays[name], text_type)
        if name in arrays
        else np.fromiter(rows.values(name), object, len(rows))
        for name in rows.names
    }
    return pandas.DataFrame(columns, copy=False)


def _holds_decimals(rows: Spool, name: str) -> bool:
    columns = (batch.column(name) for batch in rows.batches())
    return next(rows.batches()).column(name).take([0]).kinds() == {Decimal} and all(
        column.kinds() <= {Decimal, NoneType} for column in columns
    )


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
