"""What the recipients of messages have been told."""

import json
import sqlite3
from typing import NamedTuple

from pagebase.store.catalog.connections import Select


class Subscription(NamedTuple):
    view: str
    series: str
    recipient: str


class Told(NamedTuple):
    """`run` is an id. Each of the `unsent` messages is a title and a body."""

    run: int | None
    failures: list[str]
    unsent: list[list[str]]


def told(select: Select, subscription: Subscription) -> Told:
    rows = select(
        "SELECT run, failures, unsent FROM notices"
        " WHERE view = :view AND series = :series AND recipient = :recipient",
        **subscription._asdict(),
    )
    [(run, failures, unsent)] = rows or [(None, "[]", "[]")]
    return Told(run, json.loads(failures), json.loads(unsent))


def put(connection: sqlite3.Connection, subscription: Subscription, state: Told) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, ?, ?)",
        (*subscription, state.run, json.dumps(state.failures), json.dumps(state.unsent)),
    )
