"""What the catalog keeps for a crawl: how far its walk has come, and what it knows of each page."""

import sqlite3
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import zstandard

from pagebase.store import disk
from pagebase.store.store import Store


class Met(NamedTuple):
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


@dataclass
class Position:
    """`submitted` counts the form submissions that were walked to their end."""

    requested: int = 0
    submitted: int = 0


@dataclass
class Changes:
    """What one batch does to the frontier."""

    is_first: bool = False
    is_last: bool = False
    met: list[Met] = field(default_factory=list)
    walked: list[Walked] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)


class Frontier:
    def __init__(self, store: Store, crawl: int) -> None:
        self._store = store
        self._crawl = crawl

    def unfinished(self) -> Position | None:
        rows = self._select("SELECT requested, submitted FROM walks WHERE crawl = ?")
        return Position(*rows[0]) if rows else None

    def met(self) -> list[Met]:
        rows = self._select(
            "SELECT url, depth, is_done FROM frontier WHERE crawl = ? ORDER BY rowid"
        )
        return [Met(*row) for row in rows]

    def has_walked(self) -> bool:
        return bool(self._select("SELECT 1 FROM walked WHERE crawl = ? LIMIT 1"))

    def walked(self, url: str) -> Walked | None:
        statement = f"SELECT {', '.join(Walked._fields)} FROM walked WHERE crawl = ? AND url = ?"
        for url_, depth, etag, modified, digest, links in self._select(statement, url):
            return Walked(
                url_, depth, etag, modified, digest, zstandard.decompress(links).decode().split()
            )
        return None

    def kept(self) -> list[tuple[str, int]]:
        """The URL and depth of each page that this crawl has ever stored."""
        return self._select(
            "SELECT url, depth FROM walked WHERE crawl = ? AND digest IS NOT NULL"
            " ORDER BY depth, url"
        )

    def save(self, position: Position, changes: Changes, connection: sqlite3.Connection) -> None:
        """Inside the transaction that commits the batch's pages."""
        crawl = self._crawl
        if changes.is_first or changes.is_last:
            connection.execute("DELETE FROM walks WHERE crawl = ?", (crawl,))
        if not changes.is_last:
            connection.execute(
                "INSERT INTO walks VALUES (?1, ?2, ?3)"
                " ON CONFLICT DO UPDATE SET requested = ?2, submitted = ?3",
                (crawl, position.requested, position.submitted),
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
            "INSERT OR REPLACE INTO walked VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (crawl, *page[:-1], zstandard.compress("\n".join(page.links).encode(), 1))
                for page in changes.walked
            ],
        )

    def _select(self, statement: str, *parameters: object) -> list[Any]:
        with self._store.catalog.reading() as connection, disk.store_errors(self._store.folder):
            return connection.execute(statement, (self._crawl, *parameters)).fetchall()
