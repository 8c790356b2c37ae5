"""The format `parquet`, with the types of `to_arrow`."""

from collections.abc import Iterable
from typing import IO

from pagebase.rows.formats.options import Options
from pagebase.rows.items import Item
from pagebase.rows.tabular import VALUE

# A page can end where a chunk does, so even chunks make the same rows give the same file.
_ROWS_PER_CHUNK = 4096


def write_parquet(items: Iterable[Item], options: Options, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from pagebase.rows.formats.arrow import arrow_table

    table = arrow_table(items)
    if table.num_rows > _ROWS_PER_CHUNK:
        starts = range(0, table.num_rows, _ROWS_PER_CHUNK)
        table = pa.concat_tables(table.slice(at, _ROWS_PER_CHUNK).combine_chunks() for at in starts)
    else:
        table = table.combine_chunks()
    # Some readers refuse a file without columns.
    pq.write_table(table if table.num_columns else pa.table({VALUE: pa.nulls(0)}), stream)
