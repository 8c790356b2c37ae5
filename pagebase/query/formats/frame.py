"""Rows as a pandas DataFrame, with the types of their Arrow table."""

from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase.extras import needs_extra
from pagebase.query.formats.arrow import arrow_table
from pagebase.query.rows import Rows

with needs_extra("pandas", "to_pandas"):
    import pandas


def data_frame(rows: Rows) -> Any:
    first = next(rows.row_batches(), [{}])[0]
    columns = {}
    for name in rows.names:
        # Decimals would come back from Arrow as what they already are.
        if type(first.get(name)) is Decimal:
            if set(map(type, values := rows.column(name))) <= {Decimal, NoneType}:
                columns[name] = np.fromiter(values, object, len(values))
    table = arrow_table(rows, [name for name in rows.names if name not in columns])
    # The type of text depends on the release of pandas.
    text_type = pandas.api.types.pandas_dtype(str)
    for name, array in zip(table.column_names, table.columns, strict=True):
        columns[name] = _column(array, text_type)
    return pandas.DataFrame({name: columns[name] for name in rows.names}, copy=False)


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
