"""python -m benchmarks.json_loading [--megabytes N] [FOLDER...]

Each load is a whole command. A FOLDER holds more .json files to measure.
"""

import argparse
import resource
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import basex
from benchmarks.json_loading import corpora
from benchmarks.measuring import folder_bytes, run_command, timed

_WRITERS = {
    "HTML, Python's manual": corpora.write_html,
    "JSON, answers of 100 items": corpora.write_answers,
    "JSON, one file": corpora.write_one_file,
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--megabytes", type=int, default=30)
    parser.add_argument("folders", nargs="*", type=Path)
    arguments = parser.parse_args()
    print("| Input | MB | pagebase | CPU | BaseX | CPU |\n|---|---:|---:|---:|---:|---:|")
    for name, write in _WRITERS.items():
        with TemporaryDirectory() as scratch:
            write(folder := Path(scratch) / "input", arguments.megabytes * 10**6)
            _print_row(name, folder)
    for folder in arguments.folders:
        _print_row(folder.name, folder)


def _print_row(name: str, folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        add = [sys.executable, "-m", "pagebase", "add", f"{scratch}/site.pb", str(folder)]
        cells = _seconds(partial(run_command, add))
        is_json = any(folder.glob("*.json"))
        peer = partial(basex.load_json, Path(scratch) / "basex", folder)
        cells += _seconds(peer) if is_json else ["", ""]
    print(f"| {name} | {folder_bytes(folder) / 1e6:.0f} | {' | '.join(cells)} |", flush=True)


def _seconds(load: Callable[[], object]) -> list[str]:
    """By the clock, and of processor time."""
    before = _processor_seconds()
    _, seconds = timed(load)
    return [f"{seconds:.2f} s", f"{_processor_seconds() - before:.2f} s"]


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
