"""Views, their runs and their corrections."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagebase import times
from pagebase.database import BaseDatabase
from pagebase.errors import ChecksFailedError
from pagebase.rows.items import Atomic
from pagebase.store.catalog.views import View
from pagebase.web.tasks.results import Answer, Asked, keep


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


def as_json(database: BaseDatabase, method: str, *arguments: str) -> str:
    text: str = getattr(database, method)(*arguments).dumps("json")
    return text


def save(
    database: BaseDatabase, /, name: str, query: str, revision: int | None, **settings: Any
) -> View | None:
    """None if the view is not at this revision, where 0 stands for no view of that name."""
    if revision is not None:
        exists = any(view["name"] == name for view in database.view_list())
        if revision != (database.view_show(name).revision if exists else 0):
            return None
    return database.view_save(name, query, **settings)


def run(
    database: BaseDatabase, name: str, keywords: dict[str, Any], file: Path
) -> tuple[Answer, Outcome]:
    try:
        made = database.view_run(name, stream=True, **keywords)
    except ChecksFailedError as failure:
        made = failure.run
    outcome = Outcome(made.number, made.status, list(map(str, made.problems)), list(made.warnings))
    asked = Asked(
        _reading(name),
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
