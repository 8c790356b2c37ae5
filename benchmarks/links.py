"""python -m benchmarks.links DATABASE [--runs 3] [--cpu]"""

import io
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from benchmarks.measuring import BenchmarkError
from benchmarks.tables import duration, ratio, table
from pagebase import Database

_LINKS = "for $a in collection()//a[@href] return "
_QUERIES = {
    "maps": _LINKS + "map { 'page': pb:url($a), 'href': string($a/@href), 'text': string($a) }",
    "elements": _LINKS + "<a page='{pb:url($a)}' href='{$a/@href}'><text>{string($a)}</text></a>",
}
_FORMATS = ("parquet", "csv", "jsonl")
_ABOUT = """
Each time of pagebase includes the query. Both sides write to the null device, so that no disk
counts. A ratio is pagebase's time over that of pyarrow writing the ready table as Parquet, so
less is better.
"""


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--runs", type=click.IntRange(min=1), default=3, help="Timed runs for each median.")
@click.option("--cpu", is_flag=True, help="Count this process's CPU time, on a busy machine.")
def main(path: Path, runs: int, cpu: bool) -> None:
    clock = time.process_time if cpu else time.perf_counter

    def seconds(work: Callable[[], object]) -> float:
        times = []
        for _ in range(runs):
            start = clock()
            work()
            times.append(clock() - start)
        return statistics.median(times)

    with Database(path) as database, Path(os.devnull).open("wb") as nowhere:
        ready = database.query(_QUERIES["maps"]).to_arrow().combine_chunks()
        for query in _QUERIES.values():
            if not all(ready.equals(each) for each in _read_back(database, query, ready.schema)):
                raise BenchmarkError(f"the outputs of this query differ: {query}")

        def run(query: str, target: str) -> None:
            result = database.query(query)
            result.to_arrow() if target == "to_arrow" else result.write(nowhere, target)

        base = seconds(partial(pyarrow.parquet.write_table, ready, nowhere))
        lines = [["pyarrow, Parquet", duration(base), "", "", ""]]
        for target in ("to_arrow", *_FORMATS):
            times = [seconds(partial(run, query, target)) for query in _QUERIES.values()]
            lines.append([target, *(it for t in times for it in (duration(t), ratio(t / base)))])
    print(_ABOUT.lstrip())
    print(table([f"{len(ready):,} links", "Maps", "Ratio", "Elements", "Ratio"], lines))


def _read_back(database: Database, query: str, schema: pa.Schema) -> Iterator[pa.Table]:
    csv, json = pyarrow.csv, pyarrow.json
    readers = {
        "parquet": pyarrow.parquet.read_table,
        "csv": partial(
            csv.read_csv,
            parse_options=csv.ParseOptions(newlines_in_values=True),
            convert_options=csv.ConvertOptions(column_types=schema),
        ),
        "jsonl": partial(json.read_json, parse_options=json.ParseOptions(explicit_schema=schema)),
    }
    result = database.query(query)
    yield result.to_arrow()
    for format in _FORMATS:
        result.write(stream := io.BytesIO(), format, exact=True)
        yield readers[format](pa.BufferReader(stream.getbuffer()))


if __name__ == "__main__":
    main()
