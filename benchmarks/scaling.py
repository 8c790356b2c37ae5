"""How time and memory grow from the corpus to several copies of it."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pagebase
from benchmarks import tables
from benchmarks.measuring import note
from benchmarks.memory import Cost, run_watched
from benchmarks.workspace import PAGEBASE, Workspace, made_distinct

_EVERY_LINK = """
    for $a in collection('pages')//a[@href]
    return map { 'page': pb:url($a), 'href': string($a/@href), 'text': normalize-space($a) }
"""


class _Costs(NamedTuple):
    load: Cost
    query_seconds: float
    stream: Cost


def scaling_table(
    workspace: Workspace, copies: int, time_queries: Callable[[pagebase.Database], float]
) -> str:
    one, many = (_measure(workspace, count, time_queries) for count in (1, copies))
    rows = [
        tables.growth_row("Loading", one.load.seconds, many.load.seconds),
        tables.growth_row(
            "Loading, private memory", one.load.peak_bytes, many.load.peak_bytes, tables.megabytes
        ),
        tables.growth_row("Warm queries, geometric mean", one.query_seconds, many.query_seconds),
        tables.growth_row("Writing every link as JSON", one.stream.seconds, many.stream.seconds),
        tables.growth_row(
            "Writing every link, private memory",
            one.stream.peak_bytes,
            many.stream.peak_bytes,
            tables.megabytes,
        ),
    ]
    return tables.table(["Work", "The corpus", f"{copies} times the corpus", "Growth"], rows)


def _measure(
    workspace: Workspace, copies: int, time_queries: Callable[[pagebase.Database], float]
) -> _Costs:
    note(f"measuring the corpus times {copies}")
    with workspace.scratch() as scratch:
        html, path = scratch / "html", scratch / "site.pb"
        write_copies(workspace, copies, html)
        os.sync()  # Or the load would wait for these files to reach the disk.
        load = run_watched([PAGEBASE, "add", path, html])
        shutil.rmtree(html)
        stream = run_watched([PAGEBASE, "query", path, _EVERY_LINK, "--format", "jsonl"])
        with pagebase.Database(path) as database:
            return _Costs(load, time_queries(database), stream)


def write_copies(workspace: Workspace, copies: int, folder: Path) -> None:
    """Each copy has its own folder, so that no page is loaded next to its twins."""
    pages, html = workspace.pages(), workspace.html()
    for number in range(copies):
        for page in pages:
            copy = folder / str(number) / page.relative_to(html)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(made_distinct(page, f"copy {number}"))
