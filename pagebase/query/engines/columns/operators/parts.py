"""Runs the page-local part of a query on a few segments at a time, on all cores or a cluster."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeAlias, TypeVar

import numpy as np

from pagebase import threads
from pagebase.arrays import run_starts
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.declined import TooLarge
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.operators.timings import Timings
from pagebase.query.engines.columns.plan.nodes import PageLocal, PageLocalClauses
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes, concatenate
from pagebase.query.engines.columns.values.sequences import Sequences, whole
from pagebase.thresholds import RowThreshold, Threshold

_T = TypeVar("_T")
Local: TypeAlias = PageLocal | PageLocalClauses
_P = TypeVar("_P", bound=Local)

ROWS_PER_PART: RowThreshold = 10_000_000
"""Enough that each array operation outweighs its call; few enough to bound the memory."""
_ROWS_AT_ONCE_TO_SAVE_MEMORY = 4_000_000
_MOST_PAGES_PER_PART: Threshold = 50_000
"""A tiny page has few rows, but its URL and its item in the result take as much room as any."""


def in_each_part(plan: _P, scope: Scope, work: Callable[[_P, Scope], _T]) -> Iterator[_T]:
    """What `work`, a module's function, gives for each run of the plan's pages in turn."""
    run, started, pages = scope.run, time.perf_counter(), evaluate(plan.pages, scope)

    def note(parts: list[Sequences], place: str) -> None:
        operation = f"pages, in {len(parts)} page-local part{'s' * (len(parts) > 1)}{place}"
        run.trace.add(operation, plan.pages.span, len(pages.items), started)

    place = ""
    if run.workers and scope.size == 1 and len(pages.items):
        if send := run.workers.sender(plan, scope, work):
            parts = _parts(pages, scope, run.workers.threads, apart=True)
            note(parts, f" on {run.workers.place}")
            return chain.from_iterable(send(parts))
        place = " on the client, as each would carry too large a value to the cluster"
    timings = Timings.of(plan)
    is_alone = timings.favour_one_thread and scope.size == 1 and not run.saves_memory
    parts = _runs(pages, scope) if is_alone else _parts(pages, scope, threads.CORES)
    note(parts, place)
    deadline = Deadline(parent=run.deadline)
    on_thread = partial(on_part, plan, scope, work, deadline)
    results = threads.in_order(on_thread, parts, deadline.cancel)
    return chain.from_iterable(timings.timed(results, on_one_thread=is_alone))


def on_part(
    plan: _P, scope: Scope, work: Callable[[_P, Scope], _T], deadline: Deadline, pages: Sequences
) -> list[_T]:
    """One result, unless the pages had to be halved."""
    inner = Scope(replace(scope.run, deadline=deadline), scope, np.arange(scope.size))
    inner.bindings[plan.part] = pages
    try:
        return [work(plan, inner)]
    except TooLarge:
        if scope.size > 1 or len(pages.items) < 2:
            raise
    middle = len(pages.items) // 2
    halves = pages.window(0, middle), pages.window(middle, len(pages.items))
    return [each for half in halves for each in on_part(plan, scope, work, deadline, half)]


def values_of_parts(expr: PageLocal, scope: Scope) -> Iterator[Sequences]:
    return in_each_part(expr, scope, _body)


def _body(expr: PageLocal, part: Scope) -> Sequences:
    return evaluate(expr.body, part)


def _runs(pages: Sequences, scope: Scope) -> list[Sequences]:
    """As few as memory allows."""
    runs = scope.run.forest.in_bounded_runs(scope.run.forest.ids_of(pages.items))
    return [pages] if len(runs) == 1 else [whole(Nodes(run)) for run in runs]


def _parts(pages: Sequences, scope: Scope, cores: int, *, apart: bool = False) -> list[Sequences]:
    """Runs of about equal size. Each ends with a segment, unless there are too few of those.

    Cores that are `apart` do not share one memory.
    """
    if scope.size > 1 or len(pages.items) < 2:
        return [pages]
    forest = scope.run.forest
    ids = forest.ids_of(pages.items)
    rows = int(ids[-1] - ids[0])
    if rows * 8 < ROWS_PER_PART:
        return _runs(pages, scope)
    at_once = ROWS_PER_PART * cores
    if scope.run.saves_memory:
        at_once = min(at_once, _ROWS_AT_ONCE_TO_SAVE_MEMORY * (cores if apart else 1))
    count = -(-rows // at_once) * cores
    if apart or scope.run.saves_memory:
        count = max(count, len(ids) // _MOST_PAGES_PER_PART)
    cuts = ids.searchsorted(ids[0] + np.arange(1, count) * rows // count)
    edges = np.flatnonzero(run_starts(forest.segment_numbers(ids)))
    if len(edges) >= count > 1:
        midpoints = (ids[edges[:-1]] + ids[edges[1:]]) // 2
        cuts = edges[midpoints.searchsorted(ids[cuts])]
    parts = (part for part in np.split(ids, cuts) if len(part))
    return [whole(Nodes(run)) for part in parts for run in forest.in_bounded_runs(part)]


@evaluates(PageLocal)
def _page_local(expr: PageLocal, scope: Scope) -> Sequences:
    parts = list(values_of_parts(expr, scope))
    return parts[0] if len(parts) == 1 else whole(concatenate([part.items for part in parts]))
