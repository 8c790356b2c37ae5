"""Runs the page-local part of a query on a few segments at a time, on all cores."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from pagebase.query import threads
from pagebase.query.columns.column import Nodes, concatenate
from pagebase.query.columns.declined import TooLarge
from pagebase.query.columns.evaluator import evaluate, evaluates
from pagebase.query.columns.plan.nodes import PageLocal, PageLocalClauses
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import Sequences, whole
from pagebase.query.deadline import CURRENT, Deadline
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import Name
from pagebase.store.arrays import run_starts

_T = TypeVar("_T")
_P = TypeVar("_P", PageLocal, PageLocalClauses)

ROWS_PER_PART = 10_000_000
"""Enough that each array operation outweighs its call; few enough to bound the memory."""
_ROWS_AT_ONCE_TO_SAVE_MEMORY = 4_000_000


def over_parts(
    pages: tree.Expr, name: Name, scope: Scope, work: Callable[[Scope], _T]
) -> Iterator[_T]:
    """What `work` gives for each run of the pages in turn. It finds them in the variable `name`."""
    started, all_pages = time.perf_counter(), evaluate(pages, scope)
    parts = _parts(all_pages, scope)
    operation = f"pages, in {len(parts)} page-local part{'s' * (len(parts) > 1)}"
    scope.run.trace.add(operation, pages.span, len(all_pages.items), started)
    deadline = Deadline(parent=scope.run.deadline)

    def on_part(part: Sequences) -> list[_T]:
        CURRENT.set(deadline)
        inner = Scope(replace(scope.run, deadline=deadline), scope, np.arange(scope.size))
        inner.bindings[name] = part
        try:
            return [work(inner)]
        except TooLarge:
            if scope.size > 1 or len(part.items) < 2:
                raise
        middle = len(part.items) // 2
        return on_part(part.window(0, middle)) + on_part(part.window(middle, len(part.items)))

    return chain.from_iterable(threads.in_order(on_part, parts, deadline.cancel))


def in_each_part(plan: _P, scope: Scope, work: Callable[[_P, Scope], _T]) -> Iterator[_T]:
    return over_parts(plan.pages, plan.part, scope, lambda part: work(plan, part))


def values_of_parts(expr: PageLocal, scope: Scope) -> Iterator[Sequences]:
    return over_parts(expr.pages, expr.part, scope, lambda part: evaluate(expr.body, part))


def _parts(pages: Sequences, scope: Scope) -> list[Sequences]:
    """Runs of about equal size. Each ends with a segment, unless there are too few of those."""
    if scope.size > 1 or len(pages.items) < 2:
        return [pages]
    forest = scope.run.forest
    ids = forest.ids_of(pages.items)
    rows = int(ids[-1] - ids[0])
    if rows * 8 < ROWS_PER_PART:
        return [pages]
    at_once = ROWS_PER_PART * threads.CORES
    if scope.run.saves_memory:
        at_once = min(at_once, _ROWS_AT_ONCE_TO_SAVE_MEMORY)
    count = -(-rows // at_once) * threads.CORES
    cuts = ids.searchsorted(ids[0] + np.arange(1, count) * rows // count)
    edges = np.flatnonzero(run_starts(forest.segment_numbers(ids)))
    if len(edges) >= count > 1:
        cuts = edges[np.abs(ids[edges] - ids[cuts][:, None]).argmin(axis=1)]
    return [whole(Nodes(part)) for part in np.split(ids, cuts) if len(part)]


@evaluates(PageLocal)
def _page_local(expr: PageLocal, scope: Scope) -> Sequences:
    parts = list(values_of_parts(expr, scope))
    return parts[0] if len(parts) == 1 else whole(concatenate([part.items for part in parts]))
