"""What every contestant has in common: runs, the cap, and comparing answers."""

import html
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

CAP_SECONDS = 60.0
_WARM_UP_SECONDS = 2.0
_MOST_WARM_UPS = 20
_TIMING_SECONDS = 20.0


class BenchmarkError(Exception):
    """A contestant failed, or something that the benchmark needs is missing."""


class CappedError(Exception):
    """A run took longer than the cap, and was stopped."""


@dataclass(frozen=True)
class Run:
    answer: str
    seconds: float


Contestant = Callable[[Path], Run]
"""Runs the query in a file, from its text to serialised output."""


@dataclass(frozen=True)
class Load:
    seconds: float
    peak_bytes: int


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def timed(work: Callable[[], str]) -> Run:
    start = time.perf_counter()
    answer = work()
    return Run(answer, time.perf_counter() - start)


def median_seconds(run: Callable[[], Run], first: Run, runs: int, *, warm_up: bool) -> float:
    """Quick queries get more warm-up runs, for the JVM's compiler. Slow ones get fewer runs."""
    if warm_up:
        for _ in range(min(_MOST_WARM_UPS, int(_WARM_UP_SECONDS / first.seconds))):
            run()
    times = [run().seconds]
    while len(times) < runs and sum(times) < _TIMING_SECONDS:
        times.append(run().seconds)
    return statistics.median(times)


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

    return timed(output)


def run_load(command: Sequence[str | Path]) -> Load:
    """The peak is that of the largest process: the command, or a worker that it waited for."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise BenchmarkError(f"loading failed: {' '.join(map(str, command))}")
    return Load(time.perf_counter() - start, usage.ru_maxrss * 1024)


def folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
