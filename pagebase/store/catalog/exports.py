"""What exports have written to each file and table."""

import json
import sqlite3
from typing import NamedTuple

from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.runs import Series


class LastExport(NamedTuple):
    """`run` is a recorded run's id, `size` a file's, and `profile` the run's counts as JSON."""

    run: int | None
    size: int | None
    profile: str


def last(select: Select, target: str) -> LastExport | None:
    statement = "SELECT run, size, profile FROM exports WHERE target = :target"
    return next((LastExport(*row) for row in select(statement, target=target)), None)


def put(connection: sqlite3.Connection, target: str, export: LastExport | None) -> None:
    """None says that no one run tells what the target holds."""
    connection.execute("DELETE FROM exports WHERE target = ?", (target,))
    if export:
        connection.execute(
            "INSERT INTO exports VALUES (?, (SELECT id FROM runs WHERE id = ?), ?, ?)",
            (target, *export),
        )


def appended(select: Select, target: str, time: int) -> list[Series]:
    statement = "SELECT series FROM appended WHERE target = :target AND time = :time"
    return [Series(*json.loads(text)) for (text,) in select(statement, target=target, time=time)]


def put_appended(
    connection: sqlite3.Connection, target: str, time: int, series: Series, *, is_first: bool
) -> None:
    """`is_first` says that the target had no run of this time, whatever it was given before."""
    if is_first:
        connection.execute("DELETE FROM appended WHERE target = ? AND time = ?", (target, time))
    connection.execute(
        "INSERT OR IGNORE INTO appended VALUES (?, ?, ?)", (target, time, json.dumps(series))
    )
