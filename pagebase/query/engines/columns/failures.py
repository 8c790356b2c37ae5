"""Follows a dynamic error outwards from loop to loop, so that `try` knows whose it is."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.plan.laziness import may_stop_early, reads_all
from pagebase.query.engines.columns.plan.nodes import Coerce, is_call
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree

# These have no loop of their own, so a kernel's iterations are theirs.
_IN_ONE_LOOP = (
    *(tree.Call, tree.Binary, tree.Unary, tree.Range, tree.TypeOperation, tree.Lookup),
    *(tree.MapConstructor, Coerce, tree.DirectElement, tree.Computed),
)


Fact = Callable[[Ints], Sequences]
"""Gives one of the `$err:` variables for some iterations that failed."""


class Facts(NamedTuple):
    code: Fact
    description: Fact
    value: Fact | None = None


class Blame(NamedTuple):
    """For each iteration of `loop`: the iteration of `origin` that failed it, or -1."""

    loop: Scope
    sources: Ints
    origin: Scope
    expr: tree.Expr | None = None
    facts: Facts | None = None
    is_sure: bool = True
    """False if it lies in a variable or an item that the iterations may have no use for."""
    is_late: bool = False
    """Whether other items may come before the one that fails, and be all that is asked for."""


def blame(
    failed: Failed, scope: Scope, expr: tree.Expr | None = None, facts: Facts | None = None
) -> Failed:
    """Says that the iterations which the error marks are those of this loop."""
    marks = np.ones(1, np.bool_) if scope.size == 1 else failed.iterations
    if not failed.is_placed and marks is not None and len(marks) == scope.size:
        failed.blame = Blame(scope, np.where(marks, np.arange(scope.size), -1), scope, expr, facts)
    failed.is_placed = True
    return failed


def leaves(failed: Failed, expr: tree.Expr, scope: Scope) -> None:
    """The error ends the evaluation of this expression in this loop."""
    if not failed.is_placed and (scope.size == 1 or isinstance(expr, _IN_ONE_LOOP)):
        blame(failed, scope, expr)
        if expr.span is None and is_call(expr, "exactly-one", "zero-or-one"):
            failed.code = None  # The planner wrote it, for a check that has another code.
    failed.is_placed = True
    if failed.blame is not None and failed.blame.is_sure:
        failed.blame = blame_within(failed, scope)
    if failed.blame is None:
        return
    if isinstance(expr, tree.Sequence) and not _is_in_first_part(failed, expr):
        failed.blame = failed.blame._replace(is_late=True)
    elif may_stop_early(expr):
        read_in_part(failed)
    elif reads_all(expr):
        failed.blame = failed.blame._replace(is_late=False)


def _is_in_first_part(failed: Failed, expr: tree.Sequence) -> bool:
    first = expr.items[0].span
    return first is not None and any(first is each for each in failed.spans)


def read_in_part(failed: Failed) -> None:
    """The error is in a value of which the first items may be enough."""
    if failed.blame is not None and failed.blame.is_late:
        failed.blame = failed.blame._replace(is_sure=False)


def blame_within(failed: Failed, scope: Scope) -> Blame | None:
    """For a loop that encloses the error's. An iteration's first error is the one that counts."""
    found: Blame | None = failed.blame
    if found is None or found.loop is scope:
        return found
    outer = found.loop.parent
    while outer is not None and outer is not scope:
        outer = outer.parent
    if outer is None:
        return None
    failing = np.flatnonzero(found.sources >= 0)[::-1]
    sources = np.full(scope.size, -1)
    owners = found.loop.map_to(scope)
    sources[owners.take(failing)] = found.sources.take(failing)
    reached, firsts = np.unique(owners, return_index=True)
    is_late = bool(((sources.take(reached) >= 0) & (found.sources.take(firsts) < 0)).any())
    return found._replace(loop=scope, sources=sources, is_late=found.is_late or is_late)


def shared_with(failed: Failed, shared: Scope, places: Ints, scope: Scope) -> None:
    """The error is in a value of another loop, of which this one needs these iterations."""
    found = blame_within(failed, shared)
    if found is not None:
        sources = found.sources.take(places)
        if (sources >= 0).any():
            found = found._replace(loop=scope, sources=sources)
        else:
            found = found._replace(is_sure=False)
    failed.blame, failed.is_placed = found, True
