"""python -m benchmarks.views [--database site.pb] [--quick] [--only diff] [--rows 1000000]

Each figure is one whole command that writes to a file. The rows are the links of a made-up site,
or of a copy of the database given.
"""

import argparse
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measuring import note, timed
from benchmarks.tables import ratio, table
from pagebase import Database

_PAGEBASE = [sys.executable, "-m", "pagebase"]
_LINKS_PER_PAGE = 500
_LINKS = "for $a at $id in subsequence(collection()//a, {first}, {count}) return "
_MAP = "map { 'id': $id, 'url': pb:url($a), 'text': string($a), 'href': string($a/@href) }"
_ELEMENT = "<link id='{$id}' url='{pb:url($a)}'><text>{string($a)}</text></link>"
# Of every hundred rows, one changes and one goes.
_CHANGED = _MAP.replace("string($a),", "concat(string($a), '!'[$id mod 100 = 1]),")
_NEXT_DAY = f"if ($id mod 100 = 0) then () else {_CHANGED}"
_PANDAS_DIFF = """
import sys, pandas
old, new = (pandas.read_parquet(file) for file in sys.argv[1:3])
both = old.merge(new, on="id", how="outer", suffixes=(" old", " new"), indicator=True)
differs = both["_merge"] != "both"
for column in old.columns.drop("id"):
    differs |= both[f"{column} old"] != both[f"{column} new"]
both[differs].to_csv(sys.argv[3])
"""

Command = Sequence[str | Path]


class Bench:
    def __init__(self, database: Database, folder: Path, repeats: int, cpu: bool) -> None:
        self.database = database
        self.folder = folder
        self.repeats = repeats
        self.cpu = cpu

    def runs(self, count: int) -> Iterator[list[str]]:
        links = _LINKS.format(first=1, count=count)
        halves = [_LINKS.format(first=1 + part * count // 2, count=count // 2) for part in (0, 1)]
        for part, half in enumerate(halves):
            self.database.view_save(f"half{part}-{count}", half + _MAP, key="id")
        union = f"pb:view('half0-{count}'), pb:view('half1-{count}')"
        cases = [
            ("maps", links + _MAP, ["id"], "csv"),
            ("maps", links + _MAP, ["id"], "jsonl"),
            ("elements", links + _ELEMENT, ["id"], "csv"),
            ("elements", links + _ELEMENT, ["id"], "items"),
            ("two views united", union, [], "csv"),
        ]
        for rows, text, key, format in cases:
            name = self.database.view_save(f"{rows}-{count}", text, key=key).name
            if not len(self.database.view_runs(name)):
                self.database.view_run(name, stream=True)
            output: Command = ["--format", format, "-o", self.folder / "out"]
            query, run = self._seconds(
                [*_PAGEBASE, "query", self.database.path, text, *output],
                [*_PAGEBASE, "view", "run", self.database.path, name, *output],
            )
            note(f"{count:,} rows, {rows}, {format}: {query:.2f} s and {run:.2f} s")
            yield [f"{count:,}", rows, format, f"{query:.2f} s", f"{run:.2f} s", ratio(run / query)]

    def diff(self, count: int) -> list[str]:
        note(f"{count:,} rows: diff")
        name, sizes = f"diff-{count}", [self.database.info().run_bytes]
        files = [self.folder / f"{day}.parquet" for day in ("old", "new")]
        for row, file in zip((_MAP, _NEXT_DAY), files, strict=True):
            self.database.view_save(name, _LINKS.format(first=1, count=count) + row, key="id")
            self.database.view_run(name).write(file)
            sizes.append(self.database.info().run_bytes)
        out = self.folder / "out.csv"
        ours, pandas = self._seconds(
            [*_PAGEBASE, "view", "diff", self.database.path, name, "-o", out],
            [sys.executable, "-c", _PANDAS_DIFF, *files, out],
        )
        first, second = (f"{(sizes[day + 1] - sizes[day]) / 1000:,.1f} kB" for day in (0, 1))
        return [f"{count:,}", f"{ours:.2f} s", f"{pandas:.2f} s", first, second]

    def _seconds(self, *commands: Command) -> list[float]:
        """The median of each, run in turns. Slow commands run once."""
        rounds = [list(map(self._once, commands))]
        while len(rounds) < self.repeats and max(rounds[0]) < 2:
            rounds.append(list(map(self._once, commands)))
        return [statistics.median(own) for own in zip(*rounds, strict=True)]

    def _once(self, command: Command) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        _, wall = timed(lambda: subprocess.run(command, check=True, stderr=subprocess.DEVNULL))
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before if self.cpu else wall


def _make_site(database: Database, folder: Path, links: int) -> None:
    generator = random.Random(1)
    words = ["".join(generator.choices("aeioubcdfglmnprst", k=7)) for _ in range(20_000)]
    for host in ("north", "south"):
        (folder / host).mkdir()
        for page in range(links // _LINKS_PER_PAGE // 2):
            pairs = (generator.sample(words, 2) for _ in range(_LINKS_PER_PAGE))
            body = "".join(f'<li><a href="/{a}/{b}.html">{a} {b}</a>' for a, b in pairs)
            (folder / host / f"{page}.html").write_text(f"<!doctype html><ul>{body}</ul>")
        database.add(folder / host, base_url=f"https://{host}.example/")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--database", type=Path, help="a corpus with enough links; it is copied")
    parser.add_argument("--quick", action="store_true", help="up to 1,000 rows, once each")
    parser.add_argument("--rows", type=int, action="append", help="this many rows; repeatable")
    parser.add_argument("--only", choices=["run", "diff"], help="just this table")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    counts = options.rows or ([1000] if options.quick else [10, 10_000, 100_000, 1_000_000])
    with tempfile.TemporaryDirectory() as scratch, Database(Path(scratch, "site.pb")) as database:
        if options.database:
            shutil.copytree(options.database, database.path)
        else:
            _make_site(database, Path(scratch), max(*counts, 2 * _LINKS_PER_PAGE))
        [links] = database.query("count(collection()//a)")
        counts = [min(count, links) for count in counts]
        bench = Bench(database, Path(scratch), 1 if options.quick else 3, options.cpu)
        if options.only != "diff":
            runs = [row for count in counts for row in bench.runs(count)]
            header = ["Rows", "Kind", "Format", "`query`", "`view run`", "Ratio"]
            print(table(header, runs), end="\n\n")
        if options.only != "run":
            header = ["Rows", "`view diff`", "pandas", "First run on disk", "Next run, 2% changed"]
            print(table(header, map(bench.diff, counts)))


if __name__ == "__main__":
    main()
