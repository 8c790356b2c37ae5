"""pagebase as a contestant."""

from pathlib import Path
from statistics import geometric_mean

import pagebase
from benchmarks.measuring import (
    CAP_SECONDS,
    BenchmarkError,
    CappedError,
    Run,
    median_seconds,
    run_command,
    timed,
)
from benchmarks.workspace import PAGEBASE
from pagebase.errors import PagebaseError, QueryTimeoutError


def run_warm(database: pagebase.Database, engine: str, query: Path) -> Run:
    text = query.read_text(encoding="utf-8")

    def answer() -> tuple[str, str]:
        result = database.query(text, engine=engine, timeout=CAP_SECONDS)
        return result.dumps("items"), result.plan

    try:
        (output, plan), seconds = timed(answer)
    except QueryTimeoutError:
        raise CappedError from None
    except PagebaseError as error:
        raise BenchmarkError(str(error)) from None
    return Run(output, seconds, on_columns=plan.startswith("engine: columns"))


def run_cold(database: Path, engine: str, query: Path) -> Run:
    return run_command([PAGEBASE, "query", database, "--engine", engine, "-f", query])


def mean_seconds(database: pagebase.Database, engine: str, queries: list[Path], runs: int) -> float:
    """The geometric mean of the queries' warm times."""

    def seconds(query: Path) -> float:
        def run() -> Run:
            return run_warm(database, engine, query)

        try:
            run()  # The first use of a column checks it, which takes long in a large database.
            return median_seconds(run, run(), runs, warm_up=True)
        except CappedError:
            raise BenchmarkError(f"{query.stem} took over {CAP_SECONDS:.0f} s") from None

    return geometric_mean(map(seconds, queries))
