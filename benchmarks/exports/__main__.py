"""python -m benchmarks.exports [--rows 1000000] [--only csv] [--again] [--cap SECONDS]"""

import gc
import signal
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from benchmarks.exports.work import NAMES, Sample, Work, Workshop
from benchmarks.measuring import CappedError, note
from benchmarks.tables import ratio, table

_TIMING_SECONDS = 1.5
_MOST_RUNS = 9
# A cap below pagebase's own time would prove nothing.
_LEAST_CAP = 1.2
_ABOUT = """
Both sides start from the rows as Python dicts, with 8 columns. pandas has the quicker floats
where pagebase has decimals, except in the lines that say "decimals". Its time is that of
`DataFrame(rows)` and the writer; "Writer alone" starts from a ready DataFrame. "Again" exports to
the filled table, with a hundredth of the rows changed; pandas cannot update by key, so it replaces
the table. A ratio is pandas' time over pagebase's.
"""


@click.command()
@click.option("--rows", "sizes", type=int, multiple=True, default=(1000, 1_000_000))
@click.option("--only", type=click.Choice(NAMES), multiple=True, default=NAMES)
@click.option("--again", is_flag=True, help="Only the repeated exports to SQL.")
@click.option("--cap", type=float, default=20.0, help="Stop a run of pandas after so many seconds.")
@click.option("--cpu", is_flag=True, help="Count this process's CPU time, on a busy machine.")
def main(sizes: tuple[int, ...], only: tuple[str, ...], again: bool, cap: float, cpu: bool) -> None:
    only = tuple(name for name in only if name.endswith(" again") or not again)
    clock = time.process_time if cpu else time.perf_counter
    per_row: dict[str, list[str]] = {name: [] for name in only}
    print(_ABOUT.lstrip())
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        workshop = Workshop(Path(folder), servers)
        for size in sizes:
            sample = Sample(size)
            gc.freeze()
            framing = _seconds(Work(sample.make_frame), clock, None)
            lines = []
            for name in only:
                note(f"{name}, {size:,} rows")
                mine, peer = workshop.contest(name, sample)
                ours = _seconds(mine, clock, None)
                per_row[name].append(f"{ours / size * 1e6:,.2f} µs")
                theirs = _peer_cells(peer, ours, framing, clock, max(cap, _LEAST_CAP * ours))
                lines.append([name, _duration(ours), *theirs])
            header = [f"{size:,} rows", "pagebase", "pandas", "Ratio", "Writer alone", "Ratio"]
            print(table(header, lines), end="\n\n", flush=True)
    header = ["pagebase, for each row", *(f"of {size:,}" for size in sizes)]
    print(table(header, ([name, *cells] for name, cells in per_row.items())))


def _peer_cells(
    peer: Work | None, ours: float, framing: float, clock: Callable[[], float], cap: float
) -> list[str]:
    if peer is None:
        return ["none", "", "", ""]
    try:
        alone = _seconds(peer, clock, cap)
    except CappedError:
        return [f"capped at {cap:.0f} s", f"> {ratio((cap + framing) / ours)}", "", ""]
    whole = [_duration(framing + alone), ratio((framing + alone) / ours)]
    return whole + ([_duration(alone), ratio(alone / ours)] if peer.writes else ["", ""])


def _seconds(work: Work, clock: Callable[[], float], cap: float | None) -> float:
    """The median of a few runs, or the only one if it is slow."""
    times: list[float] = []
    while len(times) < _MOST_RUNS and sum(times) < _TIMING_SECONDS:
        work.prepare()
        with _capped(cap):
            start = clock()
            work.run()
            times.append(clock() - start)
    return statistics.median_low(times)


@contextmanager
def _capped(seconds: float | None) -> Iterator[None]:
    class Stop(BaseException):
        """No library's handler takes it for an error of its own."""

    stops: list[object] = []

    def stop(*details: object) -> None:
        stops.append(details)
        raise Stop

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    try:
        yield
    except (Stop, Exception):
        # A library may fail in its own way while it tidies up after the stop.
        if stops:
            raise CappedError from None
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


if __name__ == "__main__":
    main()
