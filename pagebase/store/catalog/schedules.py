"""The crawls and runs that a server does for views by itself."""

import json
import sqlite3
from typing import NamedTuple

from pagebase.store.catalog.connections import Select


class ScheduleRecord(NamedTuple):
    """`settings`, `notify` and `notes` are JSON. The last three are of the last run."""

    view: str
    settings: str
    notify: str | None
    user: str
    due: int
    started: int | None = None
    status: str | None = None
    notes: str = "[]"


_FIELDS = ", ".join(ScheduleRecord._fields)


def find(select: Select, view: str) -> ScheduleRecord | None:
    rows = select(f"SELECT {_FIELDS} FROM schedules WHERE view = :view", view=view)
    return ScheduleRecord(*rows[0]) if rows else None


def due_by(select: Select, time: int) -> list[str]:
    """The views, the longest overdue first."""
    rows = select("SELECT view FROM schedules WHERE due <= :time ORDER BY due", time=time)
    return [view for (view,) in rows]


def put(connection: sqlite3.Connection, record: ScheduleRecord) -> None:
    places = ", ".join("?" * len(record))
    connection.execute(f"INSERT OR REPLACE INTO schedules ({_FIELDS}) VALUES ({places})", record)


def end_run(connection: sqlite3.Connection, view: str, status: str, notes: list[str]) -> None:
    connection.execute(
        "UPDATE schedules SET status = ?, notes = ? WHERE view = ? AND started IS NOT NULL",
        (status, json.dumps(notes), view),
    )


def delete(connection: sqlite3.Connection, view: str) -> None:
    connection.execute("DELETE FROM schedules WHERE view = ?", (view,))
