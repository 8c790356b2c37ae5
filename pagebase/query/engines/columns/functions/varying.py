"""Runs a kernel once for each value of the arguments that it needs to be constant."""

from collections.abc import Callable, Sequence

import numpy as np

from pagebase.arrays import run_starts, stable_order
from pagebase.query.engines.columns.declined import Failed, NoKernel
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.keys import first_appearances
from pagebase.query.engines.columns.values.sequences import Sequences, stack
from pagebase.thresholds import Threshold

# Past both, one batch to Saxon is quicker than a call for each.
_MOST_CALLS: Threshold = 2000
_FEWEST_ITERATIONS_PER_CALL = 10


def by_constants(
    run: Callable[[Scope, Sequence[Sequences]], Sequences],
    scope: Scope,
    values: Sequence[Sequences],
    constants: Sequence[Sequences],
) -> Sequences:
    """`constants` are those of the `values` that must be one string in all of a call's loop."""
    groups = np.zeros(1, np.int64)
    for value in constants:
        if (strings := textual(value.required())).constant is None:
            codes, distinct = strings.distinct()
            groups = first_appearances(groups * len(distinct) + codes)[0]
    if not (last := groups.max(initial=0)):
        return run(scope, values)
    if last > _MOST_CALLS and last * _FEWEST_ITERATIONS_PER_CALL > scope.size:
        raise NoKernel("an argument that changes from item to item")
    order = stable_order(groups)
    results = []
    for own in np.split(order, np.flatnonzero(run_starts(groups.take(order)))[1:]):
        scope.run.deadline.check()
        try:
            results.append(run(scope.nested(own), [value.gather(own) for value in values]))
        except Failed as failed:
            raise NoKernel(failed.reason) from None
    places = np.empty(scope.size, np.int64)
    places[order] = np.arange(scope.size)
    return stack(results).gather(places)
