"""Runs the page-local part of a query on a few segments at a time, on all cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np

from pagebase.query.columns.column import Nodes, concatenate
from pagebase.query.columns.evaluator import evaluate, evaluates
from pagebase.query.columns.plan.nodes import PageLocal
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import Sequences, whole
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import Name
from pagebase.store.arrays import run_starts

_T = TypeVar("_T")

ROWS_PER_PART = 10_000_000
"""Enough that each array operation outweighs its call; few enough to bound the memory."""

_THREADS = getattr(os, "process_cpu_count", os.cpu_count)() or 1


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """By process, since a fork leaves its parent's threads behind."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix="pagebase")


def over_parts(
    pages: tree.Expr, name: Name, scope: Scope, work: Callable[[Scope], _T]
) -> Iterator[_T]:
    """What `work` gives for each run of the pages in turn. It finds them in the variable `name`."""
    started, parts = time.perf_counter(), _parts(evaluate(pages, scope), scope)
    scope.run.trace.add(
        f"pages, in {len(parts)} page-local parts",
        pages.span,
        sum(len(part.items) for part in parts),
        started,
    )

    def on_part(part: Sequences) -> _T:
        inner = scope.nested(np.arange(scope.size))
        inner.bindings[name] = part
        return work(inner)

    if len(parts) == 1 or _THREADS == 1:
        yield from map(on_part, parts)
        return
    running: deque[Future[_T]] = deque()
    try:
        for part in parts:
            running.append(_threads(os.getpid()).submit(on_part, part))
            if len(running) > 2 * _THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BaseException:
        scope.run.stopped.set()
        raise


def _parts(pages: Sequences, scope: Scope) -> list[Sequences]:
    """Runs of about equal size. Each ends with a segment, unless there are too few of those."""
    if scope.size > 1 or len(pages.items) < 2:
        return [pages]
    forest = scope.run.forest
    ids = forest.ids_of(pages.items)
    rows = int(ids[-1] - ids[0])
    if rows * 8 < ROWS_PER_PART:
        return [pages]
    count = -(-rows // (ROWS_PER_PART * _THREADS)) * _THREADS
    cuts = ids.searchsorted(ids[0] + np.arange(1, count) * rows // count)
    edges = np.flatnonzero(run_starts(forest.segment_numbers(ids)))
    if len(edges) >= count > 1:
        cuts = edges[np.abs(ids[edges] - ids[cuts][:, None]).argmin(axis=1)]
    return [whole(Nodes(part)) for part in np.split(ids, cuts) if len(part)]


@evaluates(PageLocal)
def _page_local(expr: PageLocal, scope: Scope) -> Sequences:
    parts = list(over_parts(expr.pages, expr.part, scope, lambda part: evaluate(expr.body, part)))
    return parts[0] if len(parts) == 1 else whole(concatenate([part.items for part in parts]))
