"""What a saved match keeps between runs: its entities' ids, and the user's decisions."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from pagebase.store.catalog.connections import Select


class Decision(NamedTuple):
    one: str
    other: str
    is_same: bool
    time: int


def entities(select: Select, view: str) -> dict[int, int]:
    """By the hash of a row."""
    return dict(select("SELECT row, entity FROM entities WHERE view = :view", view=view))


def put_entities(connection: sqlite3.Connection, view: str, changed: Mapping[int, int]) -> None:
    """Nothing is kept for a view that was removed meanwhile."""
    if connection.execute("SELECT 1 FROM view_revisions WHERE view = ?", (view,)).fetchone():
        connection.executemany(
            "INSERT OR REPLACE INTO entities VALUES (?, ?, ?)",
            ((view, row, changed[row]) for row in sorted(changed)),
        )


def decisions(select: Select, view: str) -> list[Decision]:
    """Oldest first."""
    rows = select(
        "SELECT one, other, is_same, time FROM decisions WHERE view = :view ORDER BY time",
        view=view,
    )
    return [Decision(one, other, bool(is_same), time) for one, other, is_same, time in rows]


def put_decision(connection: sqlite3.Connection, view: str, decision: Decision) -> None:
    connection.execute("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)", (view, *decision))


def delete_decision(connection: sqlite3.Connection, view: str, one: str, other: str) -> bool:
    statement = "DELETE FROM decisions WHERE view = ? AND one = ? AND other = ?"
    return connection.execute(statement, (view, one, other)).rowcount > 0


def delete(connection: sqlite3.Connection, view: str) -> None:
    connection.execute("DELETE FROM entities WHERE view = ?", (view,))
    connection.execute("DELETE FROM decisions WHERE view = ?", (view,))
