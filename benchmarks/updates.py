"""What one page costs to add or replace, in the full database and in an empty one."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import pagebase
from benchmarks import tables
from benchmarks.measuring import BenchmarkError, timed
from benchmarks.workspace import Workspace, made_distinct

_PAGES = 100


def update_tables(workspace: Workspace, time_queries: Callable[[pagebase.Database], float]) -> str:
    pages = workspace.spread_pages(_PAGES)
    with (
        workspace.scratch() as scratch,
        pagebase.Database(shutil.copytree(workspace.database(), scratch / "full.pb")) as full,
        pagebase.Database(scratch / "empty.pb") as empty,
    ):
        os.sync()  # Or the first commit would wait for the copy to reach the disk.
        before = time_queries(full)
        # Creating a database is no part of adding to one.
        empty.add(pages[0], url="https://site.example/first")
        added, replaced = [], []
        for number, page in enumerate(pages):
            file, new_url = scratch / page.name, f"https://site.example/{number}"
            file.write_bytes(made_distinct(page, "new"))
            added.append((_store(empty, file, new_url), _store(full, file, new_url)))
            file.write_bytes(made_distinct(page, "changed"))
            # In the full database this is a page of the bulk load.
            replace = partial(_store, file=file, replaces=True)
            replaced.append((replace(empty, url=new_url), replace(full, url=page.as_uri())))
        after = time_queries(full)
    rows = [
        tables.growth_row(f"{work} one page, {name} of {len(pages)}", *map(average, columns))
        for work, pairs in (("Adding", added), ("Replacing", replaced))
        for columns in [list(zip(*pairs, strict=True))]
        for name, average in (("median", median), ("mean", mean))
    ]
    queries = tables.growth_row("Warm queries, geometric mean", before, after)
    return "\n\n".join(
        [
            tables.table(["Work", "Empty database", "Full database", "Growth"], rows),
            tables.table(["Work", "Before the updates", "After them", "Growth"], [queries]),
        ]
    )


def _store(database: pagebase.Database, file: Path, url: str, *, replaces: bool = False) -> float:
    report, seconds = timed(lambda: database.add(file, url=url))
    if (report.changed if replaces else report.added) != 1:
        raise BenchmarkError(f"{url} was not {'replaced' if replaces else 'added'}: {report}")
    return seconds
