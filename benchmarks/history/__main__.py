"""python -m benchmarks.history FOLDER [--pages 10] [--crawls 100] [--changing 1] [--no-git]

Loads the folder's first pages again and again, with a new time stamp and one new value, and commits
the same files to git. Nothing is compacted. Each time is of one whole command.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.history.crawls import Site
from benchmarks.measuring import BenchmarkError, folder_bytes, note, run_command, timed
from benchmarks.memory import run_watched
from benchmarks.tables import table
from pagebase import Database

_PAGEBASE = [sys.executable, "-m", "pagebase"]
_SITE = "https://shop.example/"
_QUERY = "count({}//a[@href])"

_Command = list[str | Path]


def _day(crawl: int) -> str:
    return (datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=crawl)).isoformat()


def _git(site: Site, *arguments: str) -> str:
    settings = ("user.name=benchmark", "user.email=", "gc.auto=0", "core.compression=-1")
    return run_command(
        [
            "git",
            f"--git-dir={site.folder.with_name('git')}",
            f"--work-tree={site.folder}",
            *(part for setting in settings for part in ("-c", setting)),
            *arguments,
        ]
    ).answer


def _crawl(site: Site, db: Path, options: argparse.Namespace) -> Iterator[tuple[int, int]]:
    """Makes each crawl, and gives the bytes of the database and of git after the first and last."""
    if options.git:
        _git(site, "init")
    for crawl in range(options.crawls):
        site.change(crawl, options.changing)
        with Database(db) as database:
            _, seconds = timed(lambda: database.add(site.folder, base_url=_SITE, at=_day(crawl)))  # noqa: B023
        if options.git:
            _git(site, "add", "--all")
            _git(site, "commit", "--allow-empty", "--message", _day(crawl))
        if crawl in (0, options.crawls - 1):
            note(f"crawl {crawl + 1} was loaded in {seconds:.2f} s")
            if options.git:
                _git(site, "gc", "--prune=now")
            yield folder_bytes(db), folder_bytes(site.folder.with_name("git") / "objects")


def _reads(site: Site, db: Path, options: argparse.Namespace) -> Iterator[list[str]]:
    middle = options.crawls // 2
    get: _Command = [*_PAGEBASE, "get", db, f"{_SITE}0000.html", "--raw", "--as-of", _day(middle)]
    if options.git:
        commit = f"HEAD~{options.crawls - 1 - middle}"
        if run_command(get).answer != _git(site, "show", f"{commit}:0000.html"):
            raise BenchmarkError("pagebase and git give different pages")
    current: _Command = [*_PAGEBASE, "query", db, _QUERY.format("collection()")]
    commands: dict[str, _Command] = {
        "one load of the pages": [*_PAGEBASE, "add", db.with_name("one.pb"), site.folder],
        "query the current pages": current,
        "query as of the middle crawl": [*current, "--as-of", _day(middle)],
        "get one old version": get,
    }
    if options.scan:
        commands["query every version"] = [*_PAGEBASE, "query", db, _QUERY.format("pb:history()")]
    for name, command in commands.items():
        cost = run_watched(command)
        yield [name, f"{cost.seconds:.2f} s", _megabytes(cost.peak_bytes)]


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path, help="of HTML files in UTF-8")
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--crawls", type=int, default=100)
    parser.add_argument("--changing", type=float, default=1, help="the share of pages per crawl")
    parser.add_argument("--git", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--scan", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.html"))[: options.pages]
    if not files or options.crawls < 2:
        parser.error("give a folder of .html files, and at least two crawls")
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "site"), [file.read_bytes() for file in files], random.Random(0))
        db = Path(scratch, "site.pb")
        firsts, lasts = _crawl(site, db, options)
        sizes = [
            [name, _megabytes(first), _megabytes(last), f"{last / first:.2f}"]
            for name, first, last in zip(("pagebase", "git gc"), firsts, lasts, strict=True)
            if first
        ]
        print(table(["", "first crawl", f"{options.crawls} crawls", "ratio"], sizes), end="\n\n")
        print(table(["", "time", "private memory"], list(_reads(site, db, options))))


if __name__ == "__main__":
    main()
