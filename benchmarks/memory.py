"""Runs a command, and watches the private memory of all its processes together."""

import re
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import BenchmarkError

_SAMPLE_SECONDS = 0.05
# Mapped files are left out: the kernel can drop those pages at any time.
_PRIVATE_KILOBYTES = re.compile(r"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_PARENT = re.compile(r"^PPid:\s*(\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def run_watched(command: Sequence[str | Path]) -> Cost:
    """The command's output is thrown away."""
    samples, ended = [0], threading.Event()

    def watch(process: int) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            samples.append(private_bytes(process))

    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        watcher = threading.Thread(target=watch, args=(process.pid,))
        watcher.start()
        try:
            process.wait()
            seconds = time.perf_counter() - start
        finally:
            ended.set()
            watcher.join()
    if process.returncode:
        raise BenchmarkError(f"this failed: {' '.join(map(str, command))}")
    return Cost(seconds, max(samples))


def private_bytes(process: int) -> int:
    """Of a process and its descendants. What they share since a fork counts once for each."""
    children: dict[int, list[int]] = {}
    kilobytes = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has ended since the listing.
            status = (folder / "status").read_text(errors="replace")
            kilobytes[int(folder.name)] = sum(map(int, _PRIVATE_KILOBYTES.findall(status)))
            children.setdefault(int(_PARENT.findall(status)[0]), []).append(int(folder.name))
    family = [process]
    for member in family:
        family += children.get(member, ())
    return 1024 * sum(kilobytes.get(member, 0) for member in family)
