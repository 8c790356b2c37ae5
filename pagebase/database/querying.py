"""The methods that search and run queries, and mirror the pages to BaseX for them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.database.base import Base, Location
from pagebase.deadline import Deadline
from pagebase.errors import UsageError
from pagebase.query.running.request import Request
from pagebase.rows.result import Result
from pagebase.text_files import read_text
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.ingest.loader import Progress
    from pagebase.query.engines.basex.sync import SyncReport
    from pagebase.rows.items import Item
    from pagebase.rows.spool import Items
    from pagebase.store.snapshot import Snapshot

DEFAULT_SEARCH_LIMIT = 10


class QueryMethods(Base):
    def query(
        self,
        query: str | None = None,
        *,
        file: Location | None = None,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
        engine: str = "auto",
        cluster: str | None = None,
        timeout: float | None = None,
        cancel: Event | None = None,
        allow_external: bool = False,
        stream: bool = False,
        progress: Progress | None = None,
    ) -> Result:
        """Runs XPath or XQuery 3.1, given as text or in a file.

        Another thread can stop it by setting `cancel`. With `stream` a large result waits in a
        temporary file instead of in memory. `progress` follows the indexing for `pb:search`.
        """
        path = None if file is None else Path(file)
        request = Request(
            query_text(query, path),
            file=path,
            variables=variables or {},
            engine=engine,
            cluster=cluster,
            deadline=Deadline(timeout, cancel=cancel),
            allow_external=allow_external,
            stream=stream,
            checks_names=True,
            progress=progress,
        )
        moment = times.latest(as_of)
        result = self._get_runner().run(request, moment, collection)
        result._as_seen = partial(self._as_seen, request, moment, collection)
        return result

    def _as_seen_by(
        self,
        query: str,
        variables: Mapping[str, object],
        collection: str | None,
        as_of: datetime | None,
        engine: str,
    ) -> Callable[[Items], Items]:
        """The same, for a result that was kept apart from its request."""
        request = Request(query, variables=variables, engine=engine)
        return partial(self._as_seen, request, as_of, collection)

    def search(
        self,
        words: str,
        *,
        limit: int | None = DEFAULT_SEARCH_LIMIT,
        collection: str | None = None,
        as_of: Time | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """A row of url, title, score and snippet for each page with these words, best first.

        Any text is a search. It may hold "a phrase", a prefix*, AND, OR, NOT and brackets.
        A `limit` of None gives every match. The first search indexes the pages, and tells
        `progress` how many are done, of how many.
        """
        if not isinstance(words, str):
            raise UsageError("give the words to search for as one text")
        if limit is not None and limit < 0:
            raise UsageError(f"the limit is {limit}; give 0 or more")
        runner = self._get_runner()

        def read(snapshot: Snapshot) -> Result:
            count, hits = runner.search_in(snapshot, Deadline(), progress).hits(words, slice(limit))
            urls = snapshot.urls([hit.version for hit in hits])
            rows: list[Item] = [
                {"url": url, "title": hit.title, "score": hit.score, "snippet": hit.snippet}
                for url, hit in zip(urls, hits, strict=True)
            ]
            return Result(
                rows,
                hint=lambda: None if count else "No page matches.",
                columns=("url", "title", "score", "snippet"),
            )

        return runner.reading(read, times.latest(as_of), collection)

    def sync(
        self,
        address: str | None = None,
        *,
        collection: str | None = None,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Mirrors the current pages to basex://USER@HOST:PORT, for queries with engine="basex".

        Only what changed is sent. Without an address, it goes to the last one, with the last
        `collection`. The password is read from PAGEBASE_BASEX_PASSWORD.
        """
        from pagebase.query.engines.basex.sync import sync

        return sync(self._store, address, collection, progress)


def query_text(query: str | None, file: Path | None) -> str:
    if query is not None and file is None:
        return query
    if query is not None or file is None:
        raise UsageError("give the query either as text or as a file")
    return read_text(file, "the query")
