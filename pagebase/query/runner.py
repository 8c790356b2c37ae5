"""Runs a query: on columns where it can, and on Saxon where columns declines."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pagebase.errors import (
    DamagedSegmentError,
    PagebaseError,
    QueryError,
    QueryTimeoutError,
    UsageError,
)
from pagebase.query.columns.declined import Declined
from pagebase.query.columns.engine import Columns
from pagebase.query.columns.trace import quote
from pagebase.query.deadline import Deadline
from pagebase.query.items import Item, from_python
from pagebase.query.prepare import Query, prepare
from pagebase.query.result import Result
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

if TYPE_CHECKING:
    from pagebase.query.saxon.engine import Saxon

ENGINES = ("auto", "columns", "saxon")

_T = TypeVar("_T")
_MOST_REPAIRS = 3
_SECONDS_TO_EXPLAIN = 10
"""The most that is spent on a hint, or on finding the page behind an error."""


class Runner:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._saxon: Saxon | None = None
        self._lock = threading.Lock()

    def close(self) -> None:
        if self._saxon:
            self._saxon.close()

    def run(
        self,
        text: str,
        *,
        file: Path | None,
        variables: Mapping[str, object],
        collection: str | None,
        as_of: datetime | None,
        engine: str,
        timeout: float | None,
        allow_external: bool,
        stream: bool = False,
    ) -> Result:
        if engine not in ENGINES:
            raise UsageError(f"there is no engine {engine!r}; choose {', '.join(ENGINES)}")
        if timeout is not None and not timeout > 0:
            raise UsageError("the timeout must be a positive number of seconds")
        deadline = Deadline(timeout)
        values = {name: from_python(value) for name, value in variables.items()}
        query = prepare(text, file=file, variables=values, allow_external=allow_external)

        def answer(snapshot: Snapshot) -> tuple[list[Item], str]:
            columns = Columns(values, deadline, self._get_saxon, allow_external)
            return _Request(query, columns, snapshot).answer(engine)

        def hint() -> str | None:
            from pagebase.query.hints import explain_emptiness

            columns = Columns(values, Deadline(_SECONDS_TO_EXPLAIN), self._get_saxon)
            with suppress(Declined, PagebaseError):
                cause = self._reading(
                    lambda pages: explain_emptiness(query, lambda it: columns.count(it, pages)),
                    as_of,
                    collection,
                )
                return cause and f"The result is empty: {cause}."
            return None

        return Result(*self._reading(answer, as_of, collection), hint)

    def _reading(
        self, read: Callable[[Snapshot], _T], as_of: datetime | None, collection: str | None
    ) -> _T:
        repairs = 0
        while True:
            try:
                with self._store.snapshot(as_of=as_of, collection=collection) as snapshot:
                    return read(snapshot)
            except DamagedSegmentError as error:
                if (repairs := repairs + 1) > _MOST_REPAIRS:
                    raise
                self._store.repair(error.segment)

    def _get_saxon(self) -> "Saxon":
        with self._lock:
            if self._saxon is None:
                from pagebase.query.saxon.engine import Saxon

                self._saxon = Saxon()
            return self._saxon


@dataclass
class _Request:
    query: Query
    columns: Columns
    snapshot: Snapshot

    def answer(self, engine: str) -> tuple[list[Item], str]:
        """The items, and the text of --explain."""
        started = time.perf_counter()
        if engine == "saxon":
            items, lines = self._on_saxon(self.snapshot), ["engine: saxon, as asked"]
        else:
            try:
                items = self.columns.run(self.query, self.snapshot)
                lines = ["engine: columns", *self.columns.trace.lines()]
            except Declined as declined:
                items, lines = self._fall_back(declined.with_traceback(None), engine)
        milliseconds = (time.perf_counter() - started) * 1000
        return items, "\n".join([*lines, f"{len(items):,} items in {milliseconds:.1f} ms"])

    def _fall_back(self, declined: Declined, engine: str) -> tuple[list[Item], list[str]]:
        from pagebase.query.pruning import pages_that_matter

        position = declined.span.position if declined.span else None
        refusal = QueryError(
            f"the column engine does not run {declined.reason}; --engine auto hands it to Saxon",
            position=position,
        )
        if engine == "columns" and not declined.may_be_error:
            self._on_saxon(self.snapshot, only_static=True)
            raise refusal
        versions = pages_that_matter(
            self.query, lambda it: self.columns.versions(it, self.snapshot)
        )
        pages = self.snapshot if versions is None else self.snapshot.only(versions)
        items = self._on_saxon(pages)
        if engine == "columns":
            raise refusal
        place = f" in line {position.line}" if position else ""
        excerpt = f": {quote(declined.span)}" if declined.span else ""
        lines = ["engine: saxon", f"columns declined {declined.reason}{place}{excerpt}"]
        if versions is not None:
            lines.append(
                f"the index left {len(pages.current()):,} of {len(self.snapshot.current()):,} pages"
            )
        return items, lines

    def _saxon_run(self, snapshot: Snapshot, deadline: Deadline) -> list[Item]:
        columns = self.columns
        return columns.saxon().run(
            self.query, snapshot, columns.variables, deadline, allow_external=columns.allow_external
        )

    def _on_saxon(self, snapshot: Snapshot, *, only_static: bool = False) -> list[Item]:
        from pagebase.query import blame

        try:
            return self._saxon_run(
                snapshot.only([]) if only_static else snapshot, self.columns.deadline
            )
        except QueryError as error:
            if not blame.is_about_data(error):
                raise
            if only_static:
                return []
            # With external access a second run could fetch again, or do worse.
            if not self.columns.allow_external:
                with suppress(QueryTimeoutError):
                    blame.name_page(error, self._pages_behind(error, snapshot), snapshot)
            raise

    def _pages_behind(self, error: QueryError, snapshot: Snapshot) -> list[int]:
        from pagebase.query.blame import needed_pages

        deadline = self.columns.deadline.at_most(_SECONDS_TO_EXPLAIN)

        def fails_alike(pages: Snapshot) -> bool:
            try:
                self._saxon_run(pages, deadline)
            except QueryTimeoutError:
                raise
            except QueryError as other:
                return (other.message, other.position) == (error.message, error.position)
            return False

        return needed_pages(snapshot, fails_alike)
