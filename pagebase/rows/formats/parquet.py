"""The format `parquet`, with the types of `to_arrow`."""

from collections.abc import Iterable
from typing import IO

from pagebase.rows.formats.options import Options
from pagebase.rows.items import Item
from pagebase.rows.tabular import VALUE


def write_parquet(items: Iterable[Item], options: Options, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from pagebase.rows.formats.arrow import arrow_table

    table = arrow_table(items)
    # Some readers refuse a file without columns.
    pq.write_table(table if table.num_columns else pa.table({VALUE: pa.nulls(0)}), stream)
