"""Runs a query: on columns where it can, and on Saxon where columns declines."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, NoReturn, TypeVar

from pagebase import threads
from pagebase.confinement import UNCONFINED, Confinement
from pagebase.deadline import Deadline
from pagebase.errors import DamagedSegmentError, PagebaseError, QueryError
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.engine import ColumnEngine, Connect
from pagebase.query.engines.columns.trace import Trace, quote
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.parameters import refuse_text_as_position, refuse_unused_variables
from pagebase.query.language.prepare import Query, prepare
from pagebase.query.language.row_columns import row_columns
from pagebase.query.running.named_rows import link_rows, views_read_by
from pagebase.query.running.reach import pages_for, searches
from pagebase.query.running.request import ArticleReader, Request, ThingReader, ViewReader
from pagebase.rows.batch import Batch
from pagebase.rows.items import Item, Value, from_python
from pagebase.rows.result import Result
from pagebase.rows.spool import Items, Spool
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.engine import Saxon
    from pagebase.query.running.fallback import Fallback
    from pagebase.query.running.searching import PageSearch

_T = TypeVar("_T")
_MOST_REPAIRS = 3
_MOST_HAND_OVERS = 40
_SECONDS_FOR_A_HINT = 10


def _no_rows(*_: object) -> NoReturn:
    raise QueryError("views, articles and extracted rows cannot be read here")


class Runner:
    def __init__(
        self,
        store: Store,
        read_articles: ArticleReader = _no_rows,
        read_view: ViewReader = _no_rows,
        confinement: Confinement = UNCONFINED,
        read_things: ThingReader = _no_rows,
    ) -> None:
        self.store = store
        self.confinement = confinement
        self.read_articles = read_articles
        self.read_things = read_things
        self.read_view = read_view
        self._workers: list[Saxon] = []
        self._lock = threading.Lock()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def run(
        self, request: Request, as_of: datetime | None = None, collection: str | None = None
    ) -> Result:
        return self.reading(lambda snapshot: self.answer(request, snapshot), as_of, collection)

    def answer(self, request: Request, snapshot: Snapshot) -> Result:
        """For use within `reading`, where several queries must see the same pages."""
        query, values = self._prepared(request, snapshot)
        snapshot = self._pages_for(query, snapshot, request.deadline, request.progress)
        names = row_columns(query.main.body)
        if request.engine == "basex":
            from pagebase.query.engines.basex.engine import answer_on_basex

            return Result(
                *answer_on_basex(
                    self.store, query, values, snapshot, request.deadline, request.allow_external
                ),
                columns=names,
            )

        connect = None if request.cluster is None else _connector(request.cluster)

        def hint() -> str | None:
            from pagebase.query.running.hints import explain_emptiness

            deadline = Deadline(_SECONDS_FOR_A_HINT)
            columns = ColumnEngine(values, deadline, self.get_saxon, connect=connect)
            with suppress(Declined, PagebaseError):
                cause = self.reading(
                    lambda pages: explain_emptiness(
                        query,
                        partial(columns.count, snapshot=self._pages_for(query, pages, deadline)),
                    ),
                    snapshot.as_of,
                    snapshot.collection,
                )
                return cause and f"The result is empty: {cause}."
            return None

        columns = ColumnEngine(
            values,
            request.deadline,
            self.get_saxon,
            request.allow_external,
            request.stream,
            connect=connect,
        )
        choice = _EngineChoice(request, query, columns, snapshot, self.get_workers)
        return Result(*choice.answer(), hint, names)

    def search_in(
        self,
        snapshot: Snapshot,
        deadline: Deadline,
        progress: Callable[[int, int | None], None] | None = None,
    ) -> "PageSearch":
        """It first indexes the pages that need it."""
        from pagebase.query.running.searching import PageSearch

        def answer(query: str, pages: Snapshot) -> list[Item]:
            return self.answer(Request(query, deadline=deadline), pages).items

        return PageSearch(self.store.full_text, snapshot, answer, deadline.check, progress)

    def _pages_for(
        self,
        query: Query,
        snapshot: Snapshot,
        deadline: Deadline,
        progress: Callable[[int, int | None], None] | None = None,
    ) -> Snapshot:
        if searches(query):
            snapshot = snapshot.with_search(self.search_in(snapshot, deadline, progress).versions)
        return pages_for(query, snapshot, deadline)

    def _prepared(self, request: Request, snapshot: Snapshot) -> tuple[Query, Mapping[str, Value]]:
        values = {name: from_python(value) for name, value in request.variables.items()}
        query = prepare(
            request.text,
            file=request.file,
            files=ModuleFiles(request.file, self.confinement, request.modules),
            # A view that another query reads takes only those that it has a use for.
            variables=() if request.is_read else values,
            offered=values if request.is_read else (),
            allow_external=request.allow_external,
        )
        if values and request.checks_names and not request.is_read:
            refuse_unused_variables(query, views_read_by(query), values, snapshot)
        refuse_text_as_position(query, values)
        return link_rows(query, values, self, request, snapshot)

    def reading(
        self,
        read: Callable[[Snapshot], _T],
        as_of: datetime | None = None,
        collection: str | None = None,
    ) -> _T:
        """What `read` makes of a snapshot. It starts again if a segment had to be rebuilt."""
        repairs = 0
        while True:
            try:
                with self.store.snapshot(as_of=as_of, collection=collection) as snapshot:
                    return read(snapshot)
            except DamagedSegmentError as error:
                if (repairs := repairs + 1) > _MOST_REPAIRS:
                    raise
                self.store.repair(error.segment)

    def get_workers(self) -> list["Saxon"]:
        """One for each core. Each starts its process when it is first used."""
        with self._lock:
            if not self._workers:
                from pagebase.query.engines.saxon.engine import Saxon

                for _ in range(threads.CORES):
                    self._workers.insert(0, Saxon(*self._workers[:1]))
            return self._workers

    def get_saxon(self) -> "Saxon":
        return self.get_workers()[0]


@dataclass
class _EngineChoice:
    """Answers one request on the engine that it names, or else on the first that can."""

    request: Request
    query: Query
    columns: ColumnEngine
    snapshot: Snapshot
    workers: Callable[[], list["Saxon"]]

    def answer(self) -> tuple[Items, str]:
        """The items, and the text of --explain."""
        started = time.perf_counter()
        items: Items
        if self.request.engine == "saxon":
            items, lines = self._fallback().whole(self.snapshot), ["engine: saxon, as asked"]
        else:
            outcome = self._on_columns(self.query)
            if isinstance(outcome, Declined):
                items, lines = self._with_hand_overs(outcome) or self._fall_back(outcome)
            else:
                items, lines = outcome, ["engine: columns", *self.columns.trace.lines()]
        milliseconds = (time.perf_counter() - started) * 1000
        return items, "\n".join([*lines, f"{len(items):,} items in {milliseconds:.1f} ms"])

    def _on_columns(self, query: Query) -> Items | Declined:
        try:
            return self._collect(self.columns.run(query, self.snapshot))
        except Declined as declined:
            # Its frames hold every array that the attempt made.
            declined.__traceback__ = declined.__context__ = None
            if isinstance(declined, Failed):
                declined.blame = None
            return declined

    def _with_hand_overs(self, declined: Declined) -> tuple[Items, list[str]] | None:
        """On columns again, with each expression that it declines handed to Saxon."""
        request = self.request
        # What a worker of a cluster can reach outside is not what the client can.
        if request.engine == "columns" or (request.cluster and request.allow_external):
            return None
        from pagebase.query.running.handing_over import HandOvers

        hand_overs = HandOvers(self.query, self.columns.variables, request.allow_external)
        outcome: Items | Declined = declined
        for _ in range(_MOST_HAND_OVERS):
            assert isinstance(outcome, Declined)
            if (query := hand_overs.after(outcome)) is None:
                break
            self.columns.trace = Trace()
            if not isinstance(outcome := self._on_columns(query), Declined):
                # An expression that no iteration reached can still hold a static error.
                if not self._fallback().check_statically(self.snapshot):
                    break
                lines = [*map(_declined_line, hand_overs.reasons), *self.columns.trace.lines()]
                return outcome, ["engine: columns", *dict.fromkeys(lines)]
        return None

    def _collect(self, batches: Iterable[Batch | list[Item]]) -> Items:
        return Spool(batches, spills=self.request.stream)

    def _fallback(self) -> "Fallback":
        from pagebase.query.running.fallback import Fallback

        columns = self.columns
        return Fallback(
            self.query,
            self.workers(),
            columns.variables,
            columns.deadline,
            columns.allow_external,
            cluster=self.request.cluster,
        )

    def _fall_back(self, declined: Declined) -> tuple[Items, list[str]]:
        from pagebase.query.running.pruning import pages_that_matter

        saxon, snapshot = self._fallback(), self.snapshot
        position = declined.span.position if declined.span else None
        refusal = QueryError(
            f"the column engine does not run {declined.reason}; --engine auto hands it to Saxon",
            position=position,
        )
        if self.request.engine == "columns" and not declined.may_be_error:
            saxon.check_statically(snapshot)
            raise refusal
        versions = pages_that_matter(self.query, lambda it: self.columns.versions(it, snapshot))
        pages = snapshot if versions is None else snapshot.only(versions)
        try:
            items = self._collect(saxon.spread(pages))
        except QueryError as error:
            # Saxon gives some errors no position, but columns met this one too.
            if declined.may_be_error and error.code and not error.position:
                error.position = position
            raise
        if self.request.engine == "columns":
            raise refusal
        lines = ["engine: saxon", _declined_line(declined)]
        if versions is not None:
            lines.append(
                f"the index left {len(pages.current()):,} of {len(snapshot.current()):,} pages"
            )
        return items, [*lines, *saxon.notes]


def _declined_line(declined: Declined) -> str:
    span = declined.span
    place = f" in line {span.position.line}: {quote(span)}" if span else ""
    return f"columns declined {declined.reason}{place}"


def _connector(address: str) -> Connect:
    from pagebase.query.running.cluster.on_columns import ColumnSession

    return lambda snapshot, deadline: closing(ColumnSession(address, snapshot, deadline))
