"""Rows as a pandas DataFrame, with the types of their Arrow table."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase.extras import needs_extra
from pagebase.rows.formats.arrow import arrow_columns
from pagebase.rows.formats.cells import DOUBLE_DIGITS
from pagebase.rows.items import Item
from pagebase.rows.spool import Spool

with needs_extra("pandas", "to_pandas"):
    import pandas


def data_frame(items: Iterable[Item], if_empty: Iterable[str] = ()) -> Any:
    arrays = arrow_columns(Spool.of(items), if_empty)
    # The type of text depends on the release of pandas.
    text_type = pandas.api.types.pandas_dtype(str)
    columns = {name: _column(array, text_type) for name, array in arrays.items()}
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
    if pa.types.is_decimal(type):
        # Arrow's own cast to a double can be one bit off, so that 4.55 would not equal 4.55.
        numbers = array.cast(pa.string()).cast(pa.float64()).to_numpy().copy()
        if not (np.abs(numbers) >= 10**DOUBLE_DIGITS).any():
            return numbers
    if type in (pa.float64(), pa.bool_()):
        return array.to_numpy().copy()
    if type == pa.date32():
        return array.to_numpy().astype(object)
    return array.to_pandas().copy()
