"""What every contestant has in common: runs, the cap, and comparing answers."""

import html
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

CAP_SECONDS = 60.0
_WARM_UP_SECONDS = 1.0
_MOST_WARM_UPS = 200
_TIMING_SECONDS = 2.0
_ONE_RUN_SECONDS = 10.0

Outcome = TypeVar("Outcome")


class BenchmarkError(Exception):
    """A contestant failed, or something that the benchmark needs is missing."""


class CappedError(Exception):
    """A run took longer than the cap, and was stopped."""


@dataclass(frozen=True)
class Run:
    answer: str
    seconds: float
    on_columns: bool | None = None


Contestant = Callable[[Path], Run]
"""Runs the query in a file, from its text to serialised output."""


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def timed(work: Callable[[], Outcome]) -> tuple[Outcome, float]:
    start = time.perf_counter()
    outcome = work()
    return outcome, time.perf_counter() - start


def median_seconds(run: Callable[[], Run], first: Run, runs: int, *, warm_up: bool) -> float:
    """Quick queries get more warm-up runs, for the JVM's compiler. Slow ones get fewer runs."""
    if first.seconds > _ONE_RUN_SECONDS:
        return first.seconds
    spent, warm_ups = first.seconds, 0
    while warm_up and spent < _WARM_UP_SECONDS and warm_ups < _MOST_WARM_UPS:
        spent, warm_ups = spent + run().seconds, warm_ups + 1
    times = [run().seconds]
    while len(times) < runs and sum(times) < _TIMING_SECONDS:
        times.append(run().seconds)
    return statistics.median_low(times)


def comparable(answer: str) -> str:
    """The answer without the serialisers' different choices of what to escape."""
    while (plainer := html.unescape(answer)) != answer:
        answer = plainer
    return answer.rstrip("\n")


def run_command(command: Sequence[str | Path]) -> Run:
    def output() -> str:
        try:
            done = subprocess.run(command, capture_output=True, timeout=CAP_SECONDS)
        except subprocess.TimeoutExpired:
            raise CappedError from None
        if done.returncode:
            raise BenchmarkError(done.stderr.decode(errors="replace").strip())
        return done.stdout.decode()

    return Run(*timed(output))


def folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
