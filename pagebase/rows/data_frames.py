"""Tables of pandas, Polars and Arrow as plain Python values."""

import sys
from typing import Any

from pagebase.errors import UsageError


def is_table(value: object) -> bool:
    """Or one of its columns."""
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def plain_rows(table: Any) -> list[Any]:
    """A dict for each row of a table, or the values of a column. What is missing is None."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame | pandas.Series):
        # Arrow would refuse a column that mixes numbers and text.
        return _pandas_rows(table)
    import pyarrow as pa

    column = pa.chunked_array(table if hasattr(table, "__arrow_c_stream__") else [pa.array(table)])
    if pa.types.is_struct(column.type):
        _refuse_repeats([field.name for field in column.type])
    return list(column.to_pylist(maps_as_pydicts="lossy"))


def _pandas_rows(table: Any) -> list[Any]:
    if table.ndim == 1:
        cells = zip(table.tolist(), table.isna().tolist(), strict=True)
        return [None if is_missing else _plain(cell) for cell, is_missing in cells]
    # An index with a name holds data, as after `set_index` or `groupby`.
    if levels := [name for name in table.index.names if name and name not in table.columns]:
        table = table.reset_index(levels)
    names = list(map(str, table.columns))
    _refuse_repeats(names)
    columns = (_pandas_rows(column) for _, column in table.items())
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _plain(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else cell


def _refuse_repeats(names: list[str]) -> None:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"a variable's table has two columns named {repeated[0]!r}; rename one")
