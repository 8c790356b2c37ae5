"""python -m benchmarks.checks DATA

DATA holds the data sets `tables` and `fields`. Each table, and each site's records, is stored as a
page that a positional view reads. The view runs, the page changes, and the view runs again.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zlib import crc32

import click

from benchmarks.checks.changes import FAULTS, ORDINARY, Table
from benchmarks.tables import table as markdown_table
from pagebase import ChecksFailedError, Database

_FEWEST_ROWS = 6
_RULE = """//tr ! map:merge((
  map { 'id': string(@id) }, for $td at $n in td return map { 'c' || $n: string($td) }
))"""


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--held-out", is_flag=True, help="The third of the tables that was set aside.")
@click.option("--seed", default=1)
@click.option("--show", is_flag=True, help="Print each run that went the wrong way.")
def main(data: Path, held_out: bool, seed: int, show: bool) -> None:
    tables = [own for name, own in _tables(data) if (crc32(name.encode()) % 3 == 0) == held_out]
    chance, failed = Random(seed), defaultdict(list)
    with TemporaryDirectory() as work, Database(Path(work, "site.pb")) as database:
        for number, table in enumerate(tables):
            other = tables[number - 1]
            for change in (*FAULTS, *ORDINARY):
                if pair := change(table, other, chance):
                    first_id = len(table[0]) - len(pair[1][0])  # Rows leave at the top.
                    problems = _problems(database, Path(work, "page.html"), *pair, first_id)
                    failed[change].append(bool(problems))
                    if show and bool(problems) != (change in FAULTS):
                        _show(change.__name__, *pair, problems)
    lines = [
        [change.__name__.replace("_", " "), f"{sum(runs)} of {len(runs)}"]
        for change, runs in failed.items()
    ]
    print(markdown_table(["Change", "Runs that fail"], sorted(lines)))


def _tables(data: Path) -> Iterator[tuple[str, Table]]:
    gold = json.loads((data / "tables/gold.json").read_text())
    rows = {name: page["rows"][1:] for name, page in gold.items()}
    for file in sorted(data.glob("fields/*/gold.json")):
        pages = list(json.loads(file.read_text()).values())
        fields = sorted({name for page in pages for name in page} - {"url"})
        rows[file.parent.name] = [[[*page.get(n, []), ""][0] for n in fields] for page in pages]
    for name, own in rows.items():
        columns = [list(column) for column in zip(*own, strict=False) if any(column)]
        if len(own) >= _FEWEST_ROWS and len(columns) > 1:
            yield name, columns


def _problems(database: Database, page: Path, before: Table, after: Table, first: int) -> list[str]:
    def store(table: Table, first_id: int) -> None:
        cells = ("".join(f"<td>{escape(it)}" for it in row) for row in zip(*table, strict=True))
        rows = "".join(f"<tr id={n}>{own}" for n, own in enumerate(cells, first_id))
        page.write_text(f"<meta charset=utf-8><table>{rows}</table>")
        database.add(page)

    store(before, 0)
    database.view_save("table", _RULE, key="id")
    database.view_run("table", accept=True)
    store(after, first)
    try:
        database.view_run("table", record=False)
    except ChecksFailedError as error:
        return [str(each) for each in error.run.problems]
    return []


def _show(name: str, before: Table, after: Table, problems: list[str]) -> None:
    print(name, len(before[0]), "rows", *problems)
    for number, (old, new) in enumerate(zip(before, after, strict=True), 1):
        if old != new and (not problems or f"'c{number}'" in problems[0]):
            print("   ", [text[:24] for text in old[:5]], [text[:24] for text in new[:5]])


if __name__ == "__main__":
    main()
