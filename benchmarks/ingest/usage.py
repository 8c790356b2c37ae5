"""The time and memory of a command, with all the processes that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

PAGEBASE = (sys.executable, "-m", "pagebase")

_SAMPLE_SECONDS = 0.02


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def measure(command: Sequence[str | Path]) -> Usage:
    """The peak is the highest sampled sum over the processes, or one's own peak if higher."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(_SAMPLE_SECONDS)
        _, status, used = ended
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"this failed: {' '.join(map(str, command))}")
    seconds = time.perf_counter() - start
    return Usage(seconds, used.ru_utime + used.ru_stime, max(peak, used.ru_maxrss * 1024))


def _resident_bytes(pid: int) -> int:
    total = 0
    with suppress(OSError):  # It may end at any moment.
        folder = Path(f"/proc/{pid}")
        total += int((folder / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        with (folder / f"task/{pid}/children").open() as children:
            total += sum(_resident_bytes(int(child)) for child in children.read().split())
    return total
