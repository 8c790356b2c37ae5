"""Views, their runs and their corrections."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pagebase import times
from pagebase.database import BaseDatabase
from pagebase.database.views import charted_number
from pagebase.errors import ChecksFailedError
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic
from pagebase.rows.result import Result
from pagebase.store.catalog.views import View
from pagebase.web.tasks.results import Answer, Asked, keep
from pagebase.web.wording import for_view, with_labels


@dataclass(frozen=True)
class Outcome:
    """`number` is null for a run that was not recorded. `status` is good, accepted or failed."""

    number: int | None
    status: str
    problems: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Compared:
    """The numbers of two runs, and how many records differ between them."""

    old: int
    new: int
    added: int
    removed: int
    changed: int


@dataclass(frozen=True)
class Proposal:
    """A new query for a view. `recovered` has each column's share of the last good values that it
    gives again, and `new_pages` counts the pages that gave no row then and give one now."""

    query: str
    based_on: datetime
    examples: list[str]
    recovered: dict[str, float]
    new_pages: int


@dataclass(frozen=True)
class Moment:
    """A good run at which a record was added, changed or removed, and its cells from then on.
    `numbers` has the cells that hold one."""

    run: int
    change: str
    cells: dict[str, str | None]
    numbers: dict[str, float]


def as_json(database: BaseDatabase, /, method: str, *arguments: str, **keywords: Any) -> str:
    text: str = getattr(database, method)(*arguments, **keywords).dumps("json")
    return text


def runs(database: BaseDatabase, name: str) -> str:
    listed = json.loads(database.view_runs(name).dumps("json"))
    return json.dumps([it | {"problems": list(map(for_view, it["problems"]))} for it in listed])


def corrections(database: BaseDatabase, name: str) -> str:
    listed: list[Any] = database.view_corrections(name).items
    for each in listed:
        each["texts"], each["replaced_texts"] = _texts(each["values"]), _texts(each["replaced"])
    return Result(listed).dumps("json")


def repair(
    database: BaseDatabase, name: str, variables: dict[str, Any], collection: str | None
) -> Proposal:
    based_on = database.view_show(name).saved
    found = database.view_repair(name, variables=variables, collection=collection)
    examples = list(found.examples)
    return Proposal(found.query, based_on, examples, found.recovered, len(found.new_pages))


def history(database: BaseDatabase, name: str, key: list[str], run: int | None) -> list[Moment]:
    rows: list[Any] = database.view_history(name, row=key or None, run=run).items
    moments = []
    for row in rows:
        run_number, _, change = (row.pop(own) for own in ("run", "time", "change"))
        numbers = {column: charted_number(value) for column, value in row.items()}
        known = {column: it for column, it in numbers.items() if it is not None}
        moments.append(Moment(run_number, change, _texts(row), known))
    return moments


def match(database: BaseDatabase, name: str, views: list[str], keywords: dict[str, Any]) -> View:
    for each in views:
        database.view_show(each)  # Any other name would be looked for among the server's files.
    database.match(views, save=name, based_on=0, **keywords)
    return database.view_show(name)


def _texts(values: dict[str, Any]) -> dict[str, str | None]:
    return {column: None if it is None else cell_text(it) for column, it in values.items()}


def run(
    database: BaseDatabase, name: str, keywords: dict[str, Any], file: Path
) -> tuple[Answer, Outcome]:
    try:
        made = database.view_run(name, stream=True, **keywords)
    except ChecksFailedError as failure:
        made = failure.run
    warnings = list(map(with_labels, made.warnings))
    problems = [for_view(str(each)) for each in made.problems]
    outcome = Outcome(made.number, made.status, problems, warnings)
    asked = Asked(
        keywords["query"] or _reading(name),
        keywords["variables"],
        keywords["collection"],
        times.latest(keywords["as_of"]),
    )
    return keep(database, made, file, asked), outcome


def recorded_rows(database: BaseDatabase, name: str, number: int, file: Path) -> Answer:
    """They link to the pages as those were at the time."""
    rows = database.view_rows(name, run=number)
    [run] = [row for row in database.view_runs(name) if row["run"] == number]
    variables = {key: Atomic("untypedAtomic", text) for key, text in run["variables"].items()}
    asked = Asked(_reading(name), variables, run["collection"], run["time"])
    return keep(database, rows, file, asked)


def diff(
    database: BaseDatabase, name: str, old: int | None, new: int | None, file: Path
) -> tuple[Answer, Compared]:
    found = database.view_diff(name, old, new)
    return keep(database, found, file), Compared(
        found.old.number, found.new.number, **found.counts()
    )


def _reading(name: str) -> str:
    """A query for the view's rows, by which one of them can be traced to its page."""
    return f"pb:view('{name}')"  # No view's name has a quote or an ampersand.
