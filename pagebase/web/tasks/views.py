"""Views, their runs and their corrections."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagebase.database import Database
from pagebase.errors import ChecksFailedError
from pagebase.store.views import View
from pagebase.web.tasks.results import Answer, keep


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


def as_json(database: Database, method: str, *arguments: str) -> str:
    text: str = getattr(database, method)(*arguments).dumps("json")
    return text


def create(database: Database, /, name: str, query: str, **settings: Any) -> View | None:
    """None if the name is taken."""
    if any(view["name"] == name for view in database.view_list()):
        return None
    return database.view_save(name, query, **settings)


def run(
    database: Database, name: str, keywords: dict[str, Any], file: Path
) -> tuple[Answer, Outcome]:
    try:
        made = database.view_run(name, stream=True, **keywords)
    except ChecksFailedError as failure:
        made = failure.run
    outcome = Outcome(made.number, made.status, list(map(str, made.problems)), list(made.warnings))
    return keep(database, made, file), outcome


def recorded_rows(database: Database, name: str, number: int, file: Path) -> Answer:
    return keep(database, database.view_rows(name, run=number), file)


def diff(
    database: Database, name: str, old: int | None, new: int | None, file: Path
) -> tuple[Answer, Compared]:
    found = database.view_diff(name, old, new)
    return keep(database, found, file), Compared(
        found.old.number, found.new.number, **found.counts()
    )
