"""Saved views and their revisions."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from pagebase import times
from pagebase.errors import ConflictError, NotFoundError
from pagebase.store.catalog import matches
from pagebase.store.catalog.connections import Select

_COLUMNS = (
    "view, language, query, key, description, parameters, reads, collection, folder,"
    " revision, saved, modules, checks"
)
_CURRENT = (
    f"SELECT {_COLUMNS} FROM view_revisions WHERE (view, revision) IN"
    " (SELECT view, max(revision) FROM view_revisions GROUP BY view)"
)


@dataclass(frozen=True)
class View:
    """One revision of a view. `reads` names the views that it reads itself, and `checks` are
    the conditions that each of its rows must meet.

    A stylesheet runs on the rows of the one view that it reads, or else on the pages of
    `collection`. `modules` has the text of each module that it imports, by its path from `folder`.
    It is None in a revision of format 3 whose modules are still read from there.
    """

    name: str
    language: Literal["xquery", "xslt", "match"]
    query: str
    key: tuple[str, ...] = ()
    description: str = ""
    parameters: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    collection: str | None = None
    folder: str | None = field(default=None, compare=False)
    revision: int = field(default=0, compare=False)
    saved: datetime = field(default=times.from_microseconds(0), compare=False)
    modules: Mapping[str, str] | None = field(default_factory=dict, hash=False, repr=False)
    checks: tuple[str, ...] = ()

    @property
    def on(self) -> str | None:
        return self.reads[0] if self.language == "xslt" and self.reads else None


def current(select: Select) -> dict[str, View]:
    """Every view's last revision, by name."""
    return {row[0]: _view(row) for row in select(f"{_CURRENT} ORDER BY view")}


def revisions(select: Select, name: str) -> list[View]:
    """Oldest first, and never none."""
    statement = f"SELECT {_COLUMNS} FROM view_revisions WHERE view = :name ORDER BY revision"
    if name.isprintable() and (rows := select(statement, name=name)):
        return [_view(row) for row in rows]
    known = ", ".join(map(repr, current(select)))
    remedy = f"the database has: {known}" if known else "save one with `pagebase view save`"
    raise NotFoundError(f"there is no view {name!r}; {remedy}")


def find(
    select: Select, name: str, revision: int | None = None, as_of: datetime | None = None
) -> View:
    """That revision; else the one in force at `as_of`, if the view existed then; else the last."""
    known = revisions(select, name)
    if revision is None:
        return ([view for view in known if as_of and view.saved <= as_of] or known)[-1]
    if not 1 <= revision <= len(known):
        raise NotFoundError(
            f"the view {name!r} has no revision {revision}; its last is {len(known)}"
        )
    return known[revision - 1]


def require_kept(select: Select, view: View) -> None:
    """For a write that rests on an earlier read. A view made anew counts its revisions anew."""
    if all(each.saved != view.saved for each in revisions(select, view.name)):
        raise ConflictError(f"the view {view.name!r} was removed and made anew meanwhile")


def insert(connection: sqlite3.Connection, view: View, revision: int) -> View:
    saved = times.now()
    connection.execute(
        f"INSERT INTO view_revisions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            view.name,
            view.language,
            view.query,
            json.dumps(view.key),
            view.description,
            json.dumps(view.parameters),
            json.dumps(view.reads),
            view.collection,
            view.folder,
            revision,
            saved,
            json.dumps(view.modules),
            json.dumps(view.checks),
        ),
    )
    return replace(view, revision=revision, saved=times.from_microseconds(saved))


def keep_modules(connection: sqlite3.Connection, view: View, modules: Mapping[str, str]) -> None:
    """Only for a revision that has not kept its own yet."""
    connection.execute(
        "UPDATE view_revisions SET modules = ? WHERE view = ? AND revision = ? AND modules IS NULL",
        (json.dumps(modules), view.name, view.revision),
    )


def with_modules_on_disk(select: Select) -> list[View]:
    """Of the views' last revisions."""
    rows = select(f"{_CURRENT} AND modules IS NULL")
    return list(map(_view, rows))


def delete(connection: sqlite3.Connection, name: str) -> None:
    """The view's runs, corrections, decisions and schedule go with it."""
    connection.execute("DELETE FROM view_revisions WHERE view = ?", (name,))
    connection.execute("DELETE FROM corrections WHERE view = ?", (name,))
    matches.delete(connection, name)
    connection.execute("DELETE FROM notices WHERE view = ?", (name,))
    connection.execute("DELETE FROM schedules WHERE view = ?", (name,))


def _view(row: tuple[Any, ...]) -> View:
    name, language, query, key, description, parameters, reads, collection, folder, *rest = row
    revision, saved, modules, checks = rest
    return View(
        name,
        language,
        query,
        tuple(json.loads(key)),
        description,
        tuple(json.loads(parameters)),
        tuple(json.loads(reads)),
        collection,
        folder,
        revision,
        times.from_microseconds(saved),
        modules and json.loads(modules),
        tuple(json.loads(checks)),
    )
