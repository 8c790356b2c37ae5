"""What users have corrected in a view's rows, by key."""

import json
import sqlite3
from typing import Any, NamedTuple

from pagebase.store.catalog.connections import Select


class Correction(NamedTuple):
    """`cells` gives each corrected column's new and old value, encoded as in a run's rows."""

    key: tuple[str, ...]
    cells: dict[str, list[Any]]
    hidden: bool
    time: int


def of_view(select: Select, view: str) -> dict[tuple[str, ...], Correction]:
    rows = select(
        "SELECT key, cells, hidden, time FROM corrections WHERE view = :view ORDER BY time",
        view=view,
    )
    found = (
        Correction(tuple(json.loads(key)), json.loads(cells), bool(hidden), time)
        for key, cells, hidden, time in rows
    )
    return {correction.key: correction for correction in found}


def put(connection: sqlite3.Connection, view: str, correction: Correction) -> None:
    """One that changes nothing is deleted."""
    key = json.dumps(correction.key)
    connection.execute("DELETE FROM corrections WHERE view = ? AND key = ?", (view, key))
    if correction.cells or correction.hidden:
        connection.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?)",
            (view, key, json.dumps(correction.cells), correction.hidden, correction.time),
        )
