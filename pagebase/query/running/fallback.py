"""Runs on Saxon what the column engine declined, on as few pages at a time as it can."""

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from typing import Any

import numpy as np

from pagebase import threads
from pagebase.arrays import Ints, cuts_by_weight
from pagebase.deadline import Deadline
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.plan.nodes import FIRST, call
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.saxon.engine import Saxon
from pagebase.query.engines.shared.building import temporary
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.running import blame, spreading
from pagebase.rows.items import Item, Value, members
from pagebase.store.snapshot import Snapshot
from pagebase.thresholds import RowThreshold

ROWS_PER_RUN: RowThreshold = 800_000
"""About 16 MB of XML, which Saxon builds in a second."""

_SECONDS_TO_FIND_PAGE = 10


class _CannotSplit(Exception):
    pass


@dataclass
class Fallback:
    """For one request. `workers` has one engine for each core."""

    query: Query
    workers: list[Saxon]
    variables: Mapping[str, Value]
    deadline: Deadline
    allow_external: bool
    notes: list[str] = field(default_factory=list)
    cluster: str | None = None

    def whole(self, snapshot: Snapshot) -> list[Item]:
        return self._blaming(self.workers[0], self.query, snapshot, self.deadline)

    def check_statically(self, snapshot: Snapshot) -> bool:
        """Compiles the query, with a body that never runs. False if Saxon foresees an error."""
        main = self.query.main
        assert main.body is not None
        # Saxon passes over an unknown function in a branch of `if`, but not in a loop.
        never = tree.Range(call("year-from-date", call("current-date")), FIRST)
        body = tree.Flwor((tree.For(temporary("never"), never),), main.body)
        query = replace(self.query, main=replace(main, body=body))
        try:
            self._run(self.workers[0], query, snapshot.nothing_but([]), self.deadline)
        except QueryError as error:
            if not blame.is_about_data(error):
                raise
            return False
        return True

    def spread(self, snapshot: Snapshot) -> Iterator[list[Item]]:
        """The answer in batches."""
        runs = _runs_of_pages(snapshot)
        is_worth_it = len(runs) > 1 or (self.cluster is not None and len(runs[0]))
        may_split = is_worth_it and not self.allow_external
        split = spreading.split(self.query, self.variables) if may_split else None
        if split and not split.rest:
            yield from self._local(split.local, snapshot, runs)
        elif split and (items := self._local_then_global(split, snapshot, runs)) is not None:
            yield items
        else:
            if self.cluster is not None:
                self.notes.append("Saxon ran the whole query on the client")
            yield self.whole(snapshot)

    def _local_then_global(
        self, split: spreading.Split, snapshot: Snapshot, runs: list[Ints]
    ) -> list[Item] | None:
        """None if the whole query must decide: it might never have met a value that failed here."""
        assert split.rest
        rows: list[Any] = []
        try:
            for batch in self._local(split.local, snapshot, runs, find_page=False):
                if not spreading.can_travel(split.sent(batch)):
                    raise _CannotSplit
                rows += batch
            variables = {**self.variables, str(spreading.ROWS): split.sent(rows)}
            items: list[Any] = self.workers[0].run(split.rest, snapshot, variables, self.deadline)
        except QueryTimeoutError:
            raise
        except (_CannotSplit, QueryError):
            self.notes.clear()
            return None
        self.notes.append(f"the global part ran on {len(rows):,} rows")
        if split.sorts_only:
            return [item for number in items for item in members(rows[number - 1][-1])]
        return items

    def _local(
        self, query: Query, snapshot: Snapshot, runs: list[Ints], *, find_page: bool = True
    ) -> Iterator[list[Item]]:
        if self.cluster is not None:
            return self._on_cluster(self.cluster, query, snapshot, runs, find_page)
        deadline = Deadline(parent=self.deadline)
        idle: SimpleQueue[Saxon] = SimpleQueue()
        for worker in self.workers:
            idle.put(worker)

        def on_pages(versions: Ints) -> list[Item]:
            worker = idle.get()
            try:
                run = self._blaming if find_page else self._run
                return run(worker, query, snapshot.only(versions), deadline)
            finally:
                idle.put(worker)

        workers = min(len(self.workers), len(runs))
        self.notes.append(f"the page-local part ran in {len(runs)} parts, on {workers} workers")
        return threads.in_order(on_pages, runs, deadline.cancel)

    def _on_cluster(
        self, address: str, query: Query, snapshot: Snapshot, runs: list[Ints], find_page: bool
    ) -> Iterator[list[Item]]:
        from pagebase.query.running.cluster import on_saxon
        from pagebase.query.running.cluster.session import ClusterSession

        with closing(ClusterSession(address, snapshot, self.deadline)) as session:
            self.notes.append(f"the page-local part ran in {len(runs)} parts, on {session.place}")
            for versions, outcome in on_saxon.results(
                session, query, self.variables, snapshot, runs
            ):
                if not isinstance(outcome, QueryError):
                    yield outcome
                elif find_page:
                    pages = snapshot.only(versions)
                    yield self._blaming(self.workers[0], query, pages, self.deadline)
                else:
                    raise outcome

    def _run(self, worker: Saxon, query: Query, pages: Snapshot, deadline: Deadline) -> list[Item]:
        return worker.run(
            query, pages, self.variables, deadline, allow_external=self.allow_external
        )

    def _blaming(
        self, worker: Saxon, query: Query, snapshot: Snapshot, deadline: Deadline
    ) -> list[Item]:
        try:
            return self._run(worker, query, snapshot, deadline)
        except QueryError as error:
            failure, search = error, Deadline(_SECONDS_TO_FIND_PAGE, deadline)

        def fails_alike(pages: Snapshot) -> bool:
            try:
                self._run(worker, query, pages, search)
            except QueryTimeoutError:
                raise
            except QueryError as other:
                return (other.message, other.position) == (failure.message, failure.position)
            return False

        # With external access, every further run would fetch again.
        if blame.is_about_data(failure) and not self.allow_external:
            with suppress(QueryTimeoutError):
                blame.name_page(failure, blame.needed_pages(snapshot, fails_alike), snapshot)
        if failure.page:
            blame.name_remedy(failure)
        raise failure


def _runs_of_pages(snapshot: Snapshot) -> list[Ints]:
    """Every version that the query might list, in runs with about as many rows."""
    versions = snapshot.reachable()
    return np.split(versions, cuts_by_weight(Forest(snapshot).weights(versions), ROWS_PER_RUN))
