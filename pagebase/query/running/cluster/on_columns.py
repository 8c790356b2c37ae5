"""The column engine's page-local parts, on workers in place of threads."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pagebase.deadline import Deadline
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.operators.parts import Local, on_part
from pagebase.query.engines.columns.plan.nodes import is_call
from pagebase.query.engines.columns.scope import Lazy, QueryRun, Scope, Sender
from pagebase.query.engines.columns.trace import NOTE, Trace
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.sequences import Sequences, whole
from pagebase.query.engines.saxon.engine import Saxon
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.source import Span
from pagebase.query.running.cluster.excerpt import Excerpt, Questions, columns_read_by
from pagebase.query.running.cluster.packing import (
    pack_for_client,
    pack_for_workers,
    unpack_on_client,
)
from pagebase.query.running.cluster.session import ClusterSession

LARGEST_SHARED_BYTES = 32 << 20
"""Every task carries the outer variables that it reads."""

_per_thread = threading.local()


class ColumnSession(ClusterSession):
    """A session as the column engine's `RemoteWorkers`."""

    @property
    def threads(self) -> int:
        return self.cluster.threads

    def sender(self, plan: Local, scope: Scope, work: Callable[[Any, Scope], Any]) -> Sender | None:
        packed = _PackedPlan(self, plan, scope, work)
        return None if packed.is_too_large else packed.results


@dataclass
class _Shared:
    """What all the tasks have in common. A variable whose value failed holds that failure."""

    plan: Local
    work: Callable[[Any, Scope], Any]
    variables: dict[Name, Sequences | Declined]
    settings: tuple[bool, bool]


class _WorkerTrace(Trace):
    """A worker's trace, which the client adds to its own."""

    def __init__(self) -> None:
        self.entries: list[tuple[str, Span | None, int, float]] = []

    def add(self, operation: str, span: Span | None, rows: int, started: float) -> None:
        self.entries.append((operation, span, rows, time.perf_counter() - started))


class _PackedPlan:
    """One page-local part of a plan, ready to be sent."""

    def __init__(
        self, session: ClusterSession, plan: Local, scope: Scope, work: Callable[[Any, Scope], Any]
    ) -> None:
        run = self._run = scope.run
        self._session = session
        self._plan = plan
        variables = {name: _value_of(name, scope) for name in free_variables(plan)}
        settings = run.allow_external, run.saves_memory
        self._packed, ids = pack_for_workers(_Shared(plan, work, variables, settings), run.forest)
        self._shared_segments = np.unique(run.forest.segment_numbers(ids))
        self._columns = columns_read_by([plan])
        self._opens_pages = any(is_call(node, "doc") for node in tree.walk(plan))

    @property
    def is_too_large(self) -> bool:
        return len(self._packed) > LARGEST_SHARED_BYTES

    def results(self, parts: Sequence[Sequences]) -> Iterator[list[Any]]:
        # A worker's spans lie in its own copy of the text.
        spans = {
            (span.source.text, span.start, span.end): span
            for node in tree.walk(self._plan)
            if (span := node.span)
        }
        excerpts = map(self._excerpt, parts)
        work = partial(_work, self._packed)
        for _, packed in self._session.in_order(work, excerpts, self._answered):
            outcome, entries = unpack_on_client(packed, self._run.forest)
            if isinstance(outcome, Declined):
                raise outcome
            for operation, span, rows, seconds in entries:
                own = span and spans.get((span.source.text, span.start, span.end))
                started = time.perf_counter() - seconds
                label = operation if operation.startswith(NOTE) else f"on the workers, {operation}"
                self._run.trace.add(label, own, rows, started)
            yield outcome

    def _excerpt(self, part: Sequences) -> Excerpt:
        forest = self._run.forest
        ids = forest.ids_of(part.items)
        numbers = np.union1d(self._shared_segments, forest.segment_numbers(ids))
        excerpt = Excerpt(
            forest.only(numbers), forest.versions(ids), self._session.snapshot.has_layouts
        )
        return excerpt.with_columns(self._columns, self._session.snapshot)

    def _answered(self, excerpt: Excerpt, questions: Questions) -> Excerpt:
        excerpt, forest = excerpt.answered(questions, self._session.snapshot), self._run.forest
        reached = [excerpt.versions, *excerpt.listed_versions]
        if self._opens_pages:
            reached.append(excerpt.found_versions)
        numbers = forest.segment_numbers(forest.documents(np.concatenate(reached)))
        excerpt.forest = forest.only(np.union1d(self._shared_segments, numbers))
        return excerpt


def _value_of(name: Name, scope: Scope) -> Sequences | Declined:
    try:
        return scope.lookup(name)
    except Declined as declined:
        return declined


def _work(packed: bytes, excerpt: Excerpt, deadline: Deadline) -> bytes:
    shared: _Shared = pickle.loads(packed)
    forest, trace = excerpt.forest, _WorkerTrace()
    scope = Scope(QueryRun(excerpt, forest, _get_saxon, deadline, trace, *shared.settings))
    for name, value in shared.variables.items():
        scope.bindings[name] = Lazy(partial(_fail, value)) if isinstance(value, Declined) else value
    first_new, pages = forest.node_count, whole(Nodes(forest.documents(excerpt.versions)))
    outcome: object
    try:
        outcome = on_part(shared.plan, scope, shared.work, deadline, pages)
    except Declined as declined:
        outcome = declined
    return pack_for_client((outcome, trace.entries), forest, first_new)


def _fail(declined: Declined, _: Scope) -> Sequences:
    raise declined


def _get_saxon() -> Saxon:
    """For batches of calls. It never holds pages, so it can serve every database."""
    saxon: Saxon = _per_thread.__dict__.setdefault("saxon", Saxon())
    return saxon
