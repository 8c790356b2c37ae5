"""Tumbling windows that have only a start condition: each ends where the next one starts."""

import numpy as np

from pagebase.query.engines.columns.evaluator import evaluate, holds
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.language.syntax.extended import Window


def windows(clause: Window, tuples: Scope) -> Scope:
    """A loop with one iteration for each window."""
    [(_, first)] = clause.start.variables
    source = evaluate(clause.source, tuples)
    items = tuples.nested(source.iterations)
    items.bindings[first] = each = singles(source.items)
    is_start = holds(clause.start.condition, items)
    starts = np.flatnonzero(is_start)
    inner = tuples.nested(source.iterations.take(starts))
    # The items of a tuple before its first start are in no window.
    latest = np.cumsum(is_start) - 1
    owners = np.append(source.iterations.take(starts), -1)
    kept = np.flatnonzero(owners[latest] == source.iterations)
    inner.bindings[clause.variable] = Sequences(inner.size, latest[kept], each.gather(kept).items)
    inner.bindings[first] = each.gather(starts)
    return inner
