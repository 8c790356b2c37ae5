"""What the catalog keeps for a crawl: how far its walk has come, and what it knows of each page."""

import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, fields
from functools import partial
from typing import NamedTuple

import zstandard

from pagebase.store.catalog.file import Catalog


class FrontierEntry(NamedTuple):
    url: str
    depth: int
    is_done: bool


class Walked(NamedTuple):
    """`digest` is that of the version that was kept, or None for a link page."""

    url: str
    depth: int
    etag: str | None
    last_modified: str | None
    digest: bytes | None
    links: list[str]
    is_feed: bool = False
    downloads: Sequence[str] = ()


@dataclass
class WalkPosition:
    """`submitted` counts the form submissions that were walked to their end.

    `hides_pages` says that the walk may have missed links, and `hides_results` pages of a form's
    results. `awaits_robots` says that it was left with only URLs whose robots.txt fails.
    """

    requested: int = 0
    submitted: int = 0
    hides_pages: bool = False
    hides_results: bool = False
    has_failures: bool = False
    awaits_robots: bool = False


_WALKED = ", ".join(Walked._fields)
_POSITION = ", ".join(each.name for each in fields(WalkPosition))
_PLACES = ", ".join("?" * len(fields(WalkPosition)))


@dataclass
class FrontierChanges:
    """What one batch does to the frontier."""

    is_first: bool = False
    is_last: bool = False
    met: list[FrontierEntry] = field(default_factory=list)
    walked: list[Walked] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    session_parameters: list[tuple[str, str]] = field(default_factory=list)


def _packed(links: list[str]) -> bytes:
    return zstandard.compress("\n".join(links).encode(), 1)


class Frontier:
    def __init__(self, catalog: Catalog, crawl: int) -> None:
        self._select = partial(catalog.select, crawl=crawl)
        self._crawl = crawl

    def unfinished(self) -> WalkPosition | None:
        rows = self._select(f"SELECT {_POSITION} FROM walks WHERE crawl = :crawl")
        return WalkPosition(*rows[0]) if rows else None

    def met(self) -> list[FrontierEntry]:
        rows = self._select(
            "SELECT url, depth, is_done FROM frontier WHERE crawl = :crawl ORDER BY rowid"
        )
        return [FrontierEntry(*row) for row in rows]

    def has_walked(self) -> bool:
        return bool(self._select("SELECT 1 FROM walked WHERE crawl = :crawl LIMIT 1"))

    def walked(self, url: str) -> Walked | None:
        statement = f"SELECT {_WALKED} FROM walked WHERE crawl = :crawl AND url = :url"
        for *columns, packed, is_feed, downloads in self._select(statement, url=url):
            links = zstandard.decompress(packed).decode().split()
            return Walked._make((*columns, links, is_feed, downloads.split()))
        return None

    def session_parameters(self) -> list[tuple[str, str]]:
        """Hosts and names."""
        return self._select("SELECT host, name FROM session_parameters WHERE crawl = :crawl")

    def save(
        self, position: WalkPosition, changes: FrontierChanges, connection: sqlite3.Connection
    ) -> None:
        """Inside the transaction that commits the batch's pages."""
        crawl = self._crawl
        if changes.is_first or changes.is_last:
            connection.execute("DELETE FROM walks WHERE crawl = ?", (crawl,))
        if not changes.is_last:
            connection.execute(
                f"INSERT INTO walks (crawl, {_POSITION}) VALUES (?, {_PLACES})"
                f" ON CONFLICT DO UPDATE SET ({_POSITION}) = ({_PLACES})",
                (crawl, *astuple(position), *astuple(position)),
            )
            connection.executemany(
                "INSERT INTO frontier VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT DO UPDATE SET depth = min(depth, ?3), is_done = ?4",
                [(crawl, *met) for met in changes.met],
            )
        connection.executemany(
            "DELETE FROM walked WHERE crawl = ? AND url = ?",
            [(crawl, url) for url in changes.forgotten],
        )
        connection.executemany(
            f"INSERT OR REPLACE INTO walked (crawl, {_WALKED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (crawl, *columns, _packed(links), is_feed, "\n".join(downloads))
                for *columns, links, is_feed, downloads in changes.walked
            ],
        )
        connection.executemany(
            "INSERT OR IGNORE INTO session_parameters VALUES (?, ?, ?)",
            [(crawl, *parameter) for parameter in changes.session_parameters],
        )
