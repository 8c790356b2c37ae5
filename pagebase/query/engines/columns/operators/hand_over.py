"""Has Saxon evaluate an expression that columns declined, on the values that it reads."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pagebase.arrays import Ints, cuts_by_weight, run_starts
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.declined import Declined, Failed, TooLarge, TooNarrow
from pagebase.query.engines.columns.evaluator import evaluate_shared, evaluates
from pagebase.query.engines.columns.operators.batches import (
    distinct_rows,
    failure_of_batch,
    without_errors,
)
from pagebase.query.engines.columns.plan.nodes import HandOver
from pagebase.query.engines.columns.scope import QueryRun, Scope
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences, stack
from pagebase.query.engines.columns.values.shipping import Shipment
from pagebase.thresholds import RowThreshold

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.batch import Outcome

_ROWS_PER_BATCH: RowThreshold = 800_000

_Operand = tuple[Sequences, Ints]
"""A value, and which of its sequences each iteration has."""


@evaluates(HandOver)
def _hand_over(expr: HandOver, scope: Scope) -> Sequences:
    operands = [_operand(expr, index, scope) for index in range(len(expr.operands))]
    started = time.perf_counter()
    weights = sum((_weights(expr, *each, scope.run) for each in operands), np.ones(scope.size, int))
    outcomes: list[Outcome] = []
    codes, batches = [], []
    try:
        for part in np.split(np.arange(scope.size), cuts_by_weight(weights, _ROWS_PER_BATCH)):
            own = [(value, places.take(part)) for value, places in operands]
            shipment, answers, numbers = _ask(expr, own, len(part), scope.run)
            codes.append(numbers + len(outcomes))
            outcomes += answers
            batches.append((shipment, len(outcomes) - len(answers), numbers))
        scope.run.trace.add("handed to Saxon", expr.span, len(outcomes), started)
        results = without_errors(outcomes, np.concatenate(codes), scope)
        parts = []
        for shipment, first, numbers in batches:
            if expr.makes_nodes:
                # Each iteration makes nodes of its own.
                rows = [results[first + number] for number in numbers.tolist()]
                parts.append(shipment.received(sequences_from(rows)))
            else:
                rows = results[first : first + int(numbers.max()) + 1]
                parts.append(shipment.received(sequences_from(rows)).gather(numbers))
        return stack(parts)
    except (Failed, TooLarge):
        raise
    except Declined as declined:
        raise TooNarrow(declined.reason, expr.number) from None


def _operand(expr: HandOver, index: int, scope: Scope) -> _Operand:
    try:
        value, places = evaluate_shared(expr.operands[index], scope)
    except Failed as failed:
        if index in expr.guarded:
            raise TooNarrow(failed.reason, expr.number) from None
        raise
    return value, np.arange(scope.size) if places is None else places


def _weights(expr: HandOver, value: Sequences, places: Ints, run: QueryRun) -> Ints:
    """About how much each iteration adds to what the one before it needs."""
    weights = value.counts
    if isinstance(value.items, Nodes) and len(tops := value.items.ids):
        tops = run.forest.roots(tops) if expr.looks_outward else tops
        sizes = (run.forest.ends(tops) - tops) * run_starts(tops)
        weights = weights + np.bincount(value.iterations, sizes, value.size).astype(np.int64)
    return weights.take(places) * run_starts(places) * (value.size > 1)


def _ask(
    expr: HandOver, operands: list[_Operand], size: int, run: QueryRun
) -> tuple[Shipment, list["Outcome"], Ints]:
    """The distinct outcomes of some iterations, and which of them each has."""
    used = [np.unique(places, return_inverse=True) for _, places in operands]
    values = [value.gather(own) for (value, _), (own, _) in zip(operands, used, strict=True)]
    shipment = Shipment(values, run.forest, run.deadline, whole_trees=expr.looks_outward)
    if shipment.origin_count > 1 and expr.orders_nodes:
        raise Declined("the order of nodes from different constructors")
    tables, choices = [], []
    firsts, numbers = np.zeros(1, np.int64), np.zeros(size, np.int64)
    for rows, (_, places) in zip(shipment.rows(), used, strict=True):
        codes, _, distinct = distinct_rows(rows)
        tables.append(distinct)
        choices.append(codes.take(places))
        pairs = numbers * len(distinct) + choices[-1]
        _, firsts, numbers = np.unique(pairs, return_index=True, return_inverse=True)
    batch = replace(expr.batch, trees=shipment.trees)
    try:
        answers = run.saxon().evaluate_each(
            batch, tables, run.deadline, [each.take(firsts).tolist() for each in choices]
        )
    except QueryTimeoutError:
        raise
    except QueryError as error:
        raise failure_of_batch(error) from None
    return shipment, answers, numbers
