"""Which crawl stored which page, and what its present walk has found there."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from pagebase.store.catalog.file import Catalog

Fate: TypeAlias = Literal["kept", "failed", "not kept", "not found", "moved", "redirected"]

_ADD = 0
_UNKNOWN = -1
_PAGE = "url = :url AND collection = :collection"


class CrawlPage(NamedTuple):
    """The columns of `crawl_pages`, which its migration describes."""

    url: str
    depth: int | None
    is_new: bool = False
    fate: Fate | None = None
    status: int | None = None
    target: str | None = None


class Confirmed(NamedTuple):
    """A page that was kept at `time`. `checked` is when it was seen before, if it was stored."""

    url: str
    depth: int | None
    time: int
    checked: int | None


@dataclass
class PageChanges:
    """What one batch does to a crawl's pages.

    It may be the opening batch of a run, and the first of a walk. `is_passed` says that the check
    for mass removal is passed.
    """

    is_opening: bool = False
    is_first: bool = False
    is_passed: bool = False
    adopted: list[str] = field(default_factory=list)
    confirmed: list[Confirmed] = field(default_factory=list)
    taken_on: list[CrawlPage] = field(default_factory=list)
    missed: list[CrawlPage] = field(default_factory=list)
    released: list[str] = field(default_factory=list)


class CrawlPages:
    def __init__(self, catalog: Catalog, crawl: int, collection: str) -> None:
        self._catalog = catalog
        self._key = {"crawl": crawl, "collection": collection}

    def take_over(self, crawl: int) -> None:
        """Makes another crawl's pages this one's."""
        if self._select("SELECT 1 FROM crawl_pages WHERE crawl = :other LIMIT 1", other=crawl):
            with self._catalog.writing() as connection:
                connection.execute(
                    "UPDATE OR REPLACE crawl_pages SET crawl = :crawl WHERE crawl = :other",
                    self._key | {"other": crawl},
                )

    def current(self) -> list[CrawlPage]:
        """Those that are still in the collection, the nearest to the start first."""
        rows = self._select(
            "SELECT own.url, depth, is_new, fate, own.status, target FROM crawl_pages AS own"
            " JOIN pages ON pages.url = own.url AND pages.collection = :collection"
            " JOIN versions ON page = pages.id AND superseded IS NULL AND digest IS NOT NULL"
            " WHERE crawl = :crawl ORDER BY depth, own.url"
        )
        return [CrawlPage(*row) for row in rows]

    def shared(self) -> set[str]:
        """Those that another crawl or `add` has stored too."""
        rows = self._select(
            "SELECT url FROM crawl_pages AS own WHERE crawl = :crawl AND (EXISTS ("
            "  SELECT 1 FROM crawl_pages"
            "  WHERE url = own.url AND collection = :collection AND crawl != :crawl"
            ") OR EXISTS ("
            "  SELECT 1 FROM pages JOIN versions ON page = pages.id"
            "  WHERE url = own.url AND collection = :collection AND checked > own.seen"
            "))"
        )
        return {url for (url,) in rows}

    def unknown_beside(self, url: str) -> list[str]:
        """If format 3 left open what stored this page: all such pages at its path."""
        unknown = f"SELECT url FROM crawl_pages WHERE crawl = {_UNKNOWN} AND"
        if not self._select(f"{unknown} {_PAGE}", url=url):
            return []
        rows = self._select(
            f"{unknown} collection = :collection AND url > :path || '?' AND url < :path || '@'",
            path=url.partition("?")[0],
        )
        return [url for (url,) in rows]

    def save(self, changes: PageChanges, connection: sqlite3.Connection) -> None:
        """Inside the transaction that commits the batch's pages, after them."""

        def each(statement: str, rows: Sequence[dict[str, Any]] = ({},)) -> None:
            connection.executemany(statement, [self._key | row for row in rows])

        own = "crawl = :crawl"
        if changes.is_opening:
            each(
                f"UPDATE crawl_pages SET collection = :collection WHERE {own}"
                " AND collection IS NULL AND EXISTS ("
                "  SELECT 1 FROM pages WHERE url = crawl_pages.url AND collection = :collection)"
            )
        if changes.is_first:
            each(f"UPDATE crawl_pages SET fate = NULL WHERE {own}")
        each(
            f"UPDATE OR IGNORE crawl_pages SET {own} WHERE crawl = {_UNKNOWN} AND {_PAGE}",
            [{"url": url} for url in changes.adopted],
        )
        confirmed = [page._asdict() for page in changes.confirmed]
        each(f"DELETE FROM crawl_pages WHERE {_PAGE} AND :checked IS NULL", confirmed)
        each(
            "INSERT OR IGNORE INTO crawl_pages (crawl, url, collection, seen)"
            f" SELECT {_ADD}, :url, :collection, :time WHERE :checked IS NOT NULL AND NOT EXISTS ("
            "  SELECT 1 FROM crawl_pages WHERE url = :url AND seen >= :checked"
            "  AND coalesce(collection = :collection, true))",
            confirmed,
        )
        each(
            "INSERT INTO crawl_pages (crawl, url, collection, seen, depth, is_new, fate)"
            " VALUES (:crawl, :url, :collection, :time, :depth, true, 'kept')"
            " ON CONFLICT DO UPDATE SET seen = :time, depth = :depth, fate = 'kept'",
            confirmed,
        )
        each(f"UPDATE crawl_pages SET seen = :time WHERE {_PAGE} AND seen < :time", confirmed)
        each(
            "INSERT OR IGNORE INTO crawl_pages (crawl, url, collection, seen, depth, is_new)"
            " SELECT :crawl, url, collection, 0, :depth, true FROM pages"
            f" WHERE {_PAGE}",
            [page._asdict() for page in changes.taken_on],
        )
        each(
            "UPDATE crawl_pages SET fate = :fate, status = :status, target = :target"
            f" WHERE {own} AND url = :url",
            [page._asdict() for page in changes.missed],
        )
        each(
            f"DELETE FROM crawl_pages WHERE {own} AND url = :url",
            [{"url": url} for url in changes.released],
        )
        if changes.is_passed:
            each(f"UPDATE crawl_pages SET is_new = false WHERE {own} AND is_new")

    def _select(self, statement: str, **parameters: object) -> list[Any]:
        return self._catalog.select(statement, **self._key, **parameters)
