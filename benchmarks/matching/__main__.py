"""Rows matched without labels: python -m benchmarks.matching FOLDER [--splink PYTHON] [--rows N...]

FOLDER is the unpacked `matching` data set. A third of its sets, chosen by a hash of the name, was
held out while the method was developed. --rows times made-up lists of people instead.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.matching import scoring
from benchmarks.matching.made_up import COLUMNS, People
from benchmarks.tables import table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--splink", metavar="PYTHON", help="a Python that has Splink")
    parser.add_argument("--rows", type=int, nargs="+", default=[], help="in each of two lists")
    arguments = parser.parse_args()
    if arguments.folder:
        print(table(["Names", "Sets", "Mean F1"], _names(arguments.folder / "names")), end="\n\n")
        sets = sorted((arguments.folder / "records").iterdir())
        rows = [row for folder in sets for row in _records(folder, arguments.splink)]
        print(table(["Records", "By", "F1", "Time", "Processor time"], rows), end="\n\n")
    if arguments.rows:
        header = ["Rows in each list", "F1", "Time", "Processor time", "Peak memory"]
        print(table(header, list(map(_people, arguments.rows))))


def _names(folder: Path) -> Iterator[list[str]]:
    found = {
        each: scoring.f1(scoring.found_pairs(each, ["title"]), scoring.gold_pairs(each))
        for each in sorted(folder.iterdir())
    }
    for title, wanted in ("Development", [False]), ("Held out", [True]), ("All", [False, True]):
        own = [score for each, score in found.items() if scoring.is_held_out(each) in wanted]
        yield [title, str(len(own)), f"{fmean(own):.3f}"]


def _records(folder: Path, splink: str | None) -> Iterator[list[str]]:
    columns, gold = scoring.compared_columns(folder), scoring.gold_pairs(folder)
    started = time.perf_counter(), time.process_time()
    pairs = scoring.found_pairs(folder, columns)
    outcomes = {
        "pagebase": (pairs, [time.perf_counter() - started[0], time.process_time() - started[1]])
    }
    if splink:
        script = Path(__file__).with_name("splink_peer.py")
        done = subprocess.run([splink, script, folder, *columns], capture_output=True, check=True)
        told = json.loads(done.stdout.splitlines()[-1])
        outcomes["Splink"] = {(left, right) for left, right in told["pairs"]}, told["seconds"]
    title = folder.name + " (held out)" * scoring.is_held_out(folder)
    for name, (found, seconds) in outcomes.items():
        yield [title, name, f"{scoring.f1(found, gold):.3f}", *(f"{it:.1f} s" for it in seconds)]


def _people(count: int) -> list[str]:
    """The whole command, from two CSV files to a third."""
    lists = People(1).lists(count)
    with TemporaryDirectory() as name:
        files = [Path(name, f"{each}.csv") for each in ("left", "right", "matched")]
        for file, rows in zip(files, lists, strict=False):
            with file.open("w", encoding="utf-8", newline="") as stream:
                writer = csv.DictWriter(stream, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
        command = ["match", name, *map(str, files[:2]), "--on", *COLUMNS, "-o", str(files[2])]
        started = time.perf_counter()
        python = [sys.executable, "-m", "pagebase"]
        _, _, usage = os.wait4(os.posix_spawn(python[0], [*python, *command], os.environ), 0)
        seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        found = scoring.pairs_of(scoring.rows_in(files[2]))
    left, right = ({row["id"] for row in rows} for rows in lists)
    score = scoring.f1(found, {(id, id) for id in left & right})
    times = (f"{it:.1f} s" for it in seconds)
    return [f"{count:,}", f"{score:.3f}", *times, f"{usage.ru_maxrss >> 10:,} MB"]


if __name__ == "__main__":
    main()
