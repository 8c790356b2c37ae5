"""Runs a query: on columns where it can, and on Saxon where columns declines."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pagebase.errors import (
    DamagedSegmentError,
    PagebaseError,
    QueryError,
    UsageError,
)
from pagebase.query import threads
from pagebase.query.columns.declined import Declined
from pagebase.query.columns.engine import Columns
from pagebase.query.columns.trace import quote
from pagebase.query.deadline import Deadline
from pagebase.query.items import Item, from_python
from pagebase.query.prepare import Query, prepare
from pagebase.query.result import Items, Result
from pagebase.query.spool import Spool
from pagebase.query.variables import refuse_text_as_position
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

if TYPE_CHECKING:
    from pagebase.query.fallback import Fallback
    from pagebase.query.saxon.engine import Saxon

ENGINES = ("auto", "columns", "saxon")

_T = TypeVar("_T")
_MOST_REPAIRS = 3
_SECONDS_FOR_A_HINT = 10


class Runner:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._workers: list[Saxon] = []
        self._lock = threading.Lock()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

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
        refuse_text_as_position(query, values)

        def answer(snapshot: Snapshot) -> tuple[Items, str]:
            columns = Columns(values, deadline, self._get_saxon, allow_external, stream)
            collect = Spool if stream else _as_list
            return _Request(query, columns, snapshot, self._get_workers, collect).answer(engine)

        def hint() -> str | None:
            from pagebase.query.hints import explain_emptiness

            columns = Columns(values, Deadline(_SECONDS_FOR_A_HINT), self._get_saxon)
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

    def _get_workers(self) -> list["Saxon"]:
        """One for each core. Each starts its process when it is first used."""
        with self._lock:
            if not self._workers:
                from pagebase.query.saxon.engine import Saxon

                self._workers = [Saxon() for _ in range(threads.CORES)]
            return self._workers

    def _get_saxon(self) -> "Saxon":
        return self._get_workers()[0]


@dataclass
class _Request:
    query: Query
    columns: Columns
    snapshot: Snapshot
    workers: Callable[[], list["Saxon"]]
    collect: Callable[[Iterable[list[Item]]], Items]

    def answer(self, engine: str) -> tuple[Items, str]:
        """The items, and the text of --explain."""
        started = time.perf_counter()
        items: Items
        if engine == "saxon":
            items, lines = self._fallback().whole(self.snapshot), ["engine: saxon, as asked"]
        else:
            try:
                items = self.collect(self.columns.run(self.query, self.snapshot))
                lines = ["engine: columns", *self.columns.trace.lines()]
            except Declined as declined:
                # Its frames hold every array that the attempt made.
                declined.__traceback__ = declined.__context__ = None
                items, lines = self._fall_back(declined, engine)
        milliseconds = (time.perf_counter() - started) * 1000
        return items, "\n".join([*lines, f"{len(items):,} items in {milliseconds:.1f} ms"])

    def _fallback(self) -> "Fallback":
        from pagebase.query.fallback import Fallback

        columns = self.columns
        return Fallback(
            self.query, self.workers(), columns.variables, columns.deadline, columns.allow_external
        )

    def _fall_back(self, declined: Declined, engine: str) -> tuple[Items, list[str]]:
        from pagebase.query.pruning import pages_that_matter

        saxon, snapshot = self._fallback(), self.snapshot
        position = declined.span.position if declined.span else None
        refusal = QueryError(
            f"the column engine does not run {declined.reason}; --engine auto hands it to Saxon",
            position=position,
        )
        if engine == "columns" and not declined.may_be_error:
            saxon.check_statically(snapshot)
            raise refusal
        versions = pages_that_matter(self.query, lambda it: self.columns.versions(it, snapshot))
        pages = snapshot if versions is None else snapshot.only(versions)
        try:
            items = self.collect(saxon.spread(pages))
        except QueryError as error:
            # Saxon gives some errors no position, but columns met this one too.
            if declined.may_be_error and error.code and not error.position:
                error.position = position
            raise
        if engine == "columns":
            raise refusal
        place = f" in line {position.line}" if position else ""
        excerpt = f": {quote(declined.span)}" if declined.span else ""
        lines = ["engine: saxon", f"columns declined {declined.reason}{place}{excerpt}"]
        if versions is not None:
            lines.append(
                f"the index left {len(pages.current()):,} of {len(snapshot.current()):,} pages"
            )
        return items, [*lines, *saxon.notes]


def _as_list(batches: Iterable[list[Item]]) -> list[Item]:
    items: list[Item] = []
    for batch in batches:
        items += batch
    return items
