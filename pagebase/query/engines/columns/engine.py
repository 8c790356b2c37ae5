"""The column engine's one entry point."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, TypeAlias

from pagebase.arrays import Ints
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.evaluator import Constant, evaluate
from pagebase.query.engines.columns.functions import is_known
from pagebase.query.engines.columns.operators import flwor
from pagebase.query.engines.columns.plan.cache import cached_plan
from pagebase.query.engines.columns.plan.planner import plan
from pagebase.query.engines.columns.scope import QueryRun, RemoteWorkers, Scope
from pagebase.query.engines.columns.trace import Trace
from pagebase.query.engines.columns.values.column import Column
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.output import in_pieces
from pagebase.query.engines.columns.values.python_items import sequence_from
from pagebase.query.engines.columns.values.result_batches import batches_of
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax.names import Name, is_rows
from pagebase.rows.batch import Batch
from pagebase.rows.items import Item, Value
from pagebase.store.snapshot import Snapshot

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.engine import Saxon

Connect: TypeAlias = Callable[[Snapshot, Deadline], AbstractContextManager[RemoteWorkers]]
"""Gives the workers that take the page-local part of one query."""


@dataclass
class ColumnEngine:
    """For one request. Each method raises Declined rather than give a doubtful answer."""

    variables: Mapping[str, Value]
    deadline: Deadline
    saxon: Callable[[], "Saxon"]
    allow_external: bool = False
    saves_memory: bool = False
    trace: Trace = field(default_factory=Trace)
    connect: Connect | None = None

    def run(self, query: Query, snapshot: Snapshot) -> Iterator[Batch | list[Item]]:
        """The answer in batches."""
        expr = cached_plan(query, self.variables, self._given, is_known)
        with self._scope(query, snapshot, self.trace) as scope:
            forest = scope.run.forest
            for column in flwor.in_parts(expr, scope):
                for batch in in_pieces(column, forest) if self.saves_memory else [column]:
                    self.deadline.check()
                    yield from batches_of(batch, forest, self.deadline)
            if scope.run.workers and not scope.run.workers.is_used:
                self.trace.add(
                    "sent to the cluster: all ran on the client", None, 0, perf_counter()
                )

    def count(self, probe: Query, snapshot: Snapshot) -> int:
        return len(self._evaluate(probe, snapshot)[0])

    def versions(self, probe: Query, snapshot: Snapshot) -> Ints:
        """The version of the page of each stored node that the probe gives."""
        items, forest = self._evaluate(probe, snapshot)
        ids = forest.ids_of(items)
        return forest.versions(ids[ids < forest.stored_count])

    def _evaluate(self, query: Query, snapshot: Snapshot) -> tuple[Column, Forest]:
        with self._scope(query, snapshot, Trace()) as scope:
            return evaluate(plan(query, self._given, is_known), scope).items, scope.run.forest

    def _given(self, name: Name) -> Constant | None:
        if str(name) not in self.variables:
            return None
        return Constant(sequence_from(self.variables[str(name)], is_result=is_rows(name)))

    @contextmanager
    def _scope(self, query: Query, snapshot: Snapshot, trace: Trace) -> Iterator[Scope]:
        with self.connect(snapshot, self.deadline) if self.connect else nullcontext() as workers:
            run = QueryRun(
                snapshot,
                Forest(snapshot),
                self.saxon,
                self.deadline,
                trace,
                self.allow_external,
                self.saves_memory,
                workers,
            )
            with suppress(GeneratorExit):  # The caller has all the items that it wants.
                yield Scope(run)
            if trace is self.trace:
                trace.print_notes()
