"""Full-text search beside BaseX's full-text index: python -m benchmarks.search --work FOLDER"""

import argparse
import os
import shutil
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from benchmarks import basex
from benchmarks.measuring import Run, folder_bytes, median_seconds, timed
from benchmarks.tables import duration, megabytes, ratio, table
from benchmarks.workspace import PACKAGES, Workspace
from pagebase import Database
from pagebase.query.engines.basex.client import BaseXClient

_SEARCHES = (
    "vacuum",
    "string",
    "the",
    "wal checkpoint",
    "thread safe iterator",
    '"foreign key"',
    '"returns the value"',
    "serializ*",
    "deadlock OR livelock",
    "socket NOT java",
)
_RUNS = 5
# BaseX indexes text nodes, so a page's score is the sum of theirs.
_TOP_TEN = """
let $pages := {pages}
let $ranked :=
  for $hit score $score in {scored}
  group by $id := db:node-pre(root($hit))
  where {condition}
  order by sum($score) descending
  return $hit[1]
for $hit in subsequence($ranked, 1, 10)
return string-join((db:path($hit), root($hit)/*/*/*:title[1], substring($hit, 1, 200)), ' ')
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="as for `python -m benchmarks`")
    workspace = Workspace(parser.parse_args().work, PACKAGES)
    with TemporaryDirectory() as scratch:
        # Without its settings, which name the original's folder.
        home = shutil.copytree(workspace.basex_home() / "data", Path(scratch, "basex/data")).parent
        with (
            Database(Path(scratch, "site.pb")) as database,
            basex.serving(home) as (address, process),
            BaseXClient(address, patience=600) as server,
        ):
            database.add(workspace.html())
            for command in ("OPEN pages", "SET STEMMING true"):
                server.command(command)
            ours = _cost(partial(database.search, ""), os.getpid())
            theirs = _cost(partial(server.command, "CREATE INDEX FULLTEXT"), process.pid)
            builds = zip(("Building", "Its processor time"), ours, theirs, strict=True)
            their_size = sum(file.stat().st_size for file in home.rglob("ftx*"))
            sizes = folder_bytes(database.path / "search"), their_size
            rows = [
                *([name, duration(a), duration(b), ratio(b / a)] for name, a, b in builds),
                ["Size", *map(megabytes, sizes), ratio(sizes[1] / sizes[0])],
                *_races(database, server),
            ]
    print(workspace.summary())
    print(table(["", "pagebase", "BaseX", "Ratio"], rows))


def _cost(work: Callable[[], object], pid: int) -> tuple[float, float]:
    """Seconds on the clock, and seconds of that process's processor time."""

    def used() -> float:
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    before = used()
    return timed(work)[1], used() - before


def _races(database: Database, server: BaseXClient) -> list[list[str]]:
    def search(words: str) -> str:
        return "\n".join(str(row) for row in database.search(words))

    rows, ratios = [], []
    for words in _SEARCHES:
        ours = _seconds(partial(search, words))
        theirs = _seconds(partial(server.command, f"<xquery>{escape(_on_basex(words))}</xquery>"))
        ratios.append(theirs / ours)
        rows.append([f"`{words}`", duration(ours), duration(theirs), ratio(ratios[-1])])
    return [*rows, ["Geometric mean", "", "", ratio(statistics.geometric_mean(ratios))]]


def _seconds(answer: Callable[[], str]) -> float:
    def run() -> Run:
        return Run(*timed(answer))

    first = run()
    assert first.answer, "a search found nothing"
    return median_seconds(run, first, _RUNS, warm_up=True)


def _on_basex(words: str) -> str:
    wanted, _, unwanted = words.partition(" NOT ")
    terms = [wanted.strip('"')] if '"' in wanted else wanted.replace(" OR ", " ").split()
    needed = terms if len(terms) > 1 and " OR " not in wanted else []

    def hits(term: str) -> str:
        options = "map { 'wildcards': true() }" if "*" in term else "map { 'mode': 'phrase' }"
        return f"ft:search('pages', '{term.replace('*', '.*')}', {options})"

    def pages(term: str) -> str:
        return f"map:merge({hits(term)} ! map:entry(db:node-pre(root()), true()))"

    sets = [*needed, *unwanted.split()]
    conditions = [
        f"{'exists' if term in needed else 'empty'}($pages[{place}]($id))"
        for place, term in enumerate(sets, start=1)
    ]
    return _TOP_TEN.format(
        pages=f"({', '.join(map(pages, sets))})",
        scored=f"({', '.join(map(hits, terms))})",
        condition=" and ".join(conditions) or "true()",
    )


if __name__ == "__main__":
    main()
