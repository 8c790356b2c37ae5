"""Has Saxon evaluate an expression that columns declined, on the values that it reads."""

import time
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pagebase.arrays import Ints, cuts_by_weight, run_starts
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.declined import Declined, Failed, TooLarge, TooNarrow
from pagebase.query.engines.columns.evaluator import evaluate_shared, evaluates
from pagebase.query.engines.columns.operators.batches import (
    combinations,
    distinct_rows,
    failure_in,
    failure_of_batch,
    quick_codes,
)
from pagebase.query.engines.columns.operators.styles import are_styled_away
from pagebase.query.engines.columns.plan.nodes import HandOver
from pagebase.query.engines.columns.scope import QueryRun, Scope
from pagebase.query.engines.columns.values.column import Nodes, types_of
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import ARRAY, MAP
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences, stack
from pagebase.query.engines.columns.values.shipping import Shipment
from pagebase.thresholds import RowThreshold, Threshold

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.batch import Outcome

_ROWS_PER_BATCH: RowThreshold = 800_000
_TRIAL_SIZE: Threshold = 100
"""A long loop first sends a few iterations, in case their values cannot travel back."""
_MAY_BE_NEW = frozenset({Constructed.type, MAP, ARRAY})

_Operand = tuple[Sequences, Ints]
"""A value, and which of its sequences each iteration has."""


@evaluates(HandOver)
def _hand_over(expr: HandOver, scope: Scope) -> Sequences:
    operands = [_operand(expr, index, scope) for index in range(len(expr.operands))]
    started = time.perf_counter()
    weights = sum((_weights(expr, *each, scope.run) for each in operands), np.ones(scope.size, int))
    cuts = cuts_by_weight(weights, _ROWS_PER_BATCH)
    if scope.size > 20 * _TRIAL_SIZE and not (cuts <= _TRIAL_SIZE).any():
        cuts = np.append(_TRIAL_SIZE, cuts)
    outcomes: list[Outcome] = []
    codes, parts = [], []
    for part in np.split(np.arange(scope.size), cuts):
        own = [(value, places.take(part)) for value, places in operands]
        try:
            value, answers, numbers = _ask(expr, own, len(part), scope.run)
        except (Failed, TooLarge):
            raise
        except Declined as declined:
            raise TooNarrow(declined.reason, expr.number) from None
        parts.append(value)
        codes.append(numbers + len(outcomes))
        outcomes += answers
    scope.run.trace.add("handed to Saxon", expr.span, len(outcomes), started)
    if failed := failure_in(outcomes, np.concatenate(codes), scope):
        raise failed
    return stack(parts)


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
    return np.where(run_starts(places) & (value.size > 1), weights.take(places), 0)


def _ask(
    expr: HandOver, operands: list[_Operand], size: int, run: QueryRun
) -> tuple[Sequences, list["Outcome"], Ints]:
    """For some iterations: their value, the distinct outcomes, and which of those each has."""
    values, choices = [], []
    for value, places in operands:
        firsts, used = combinations([places], size)
        value = value.gather(places.take(firsts))
        firsts, alike = combinations([quick_codes(value)], value.size)
        values.append(value.gather(firsts))
        choices.append(alike.take(used))
    shipment = Shipment(values, run.forest, run.deadline, whole_trees=expr.looks_outward)
    if shipment.origin_count > 1 and expr.orders_nodes:
        raise Declined("the order of nodes from different constructors")
    if shipment.loses_subtypes and expr.needs_subtypes:
        raise Declined("a value of a derived type as a value for Saxon")
    tables = []
    for index, rows in enumerate(shipment.rows()):
        codes, _, distinct = distinct_rows(rows)
        tables.append(distinct)
        choices[index] = codes.take(choices[index])
    firsts, numbers = combinations(choices, size)
    batch = replace(expr.batch, trees=shipment.trees)
    if expr.looks_outward and run.snapshot.has_layouts:
        hidden = (shipment.numbers_of(partial(are_styled_away, way=it, run=run)) for it in (0, 1))
        batch = replace(batch, styled_away=list(hidden))
    try:
        answers = run.saxon().evaluate_each(
            batch, tables, run.deadline, [each.take(firsts).tolist() for each in choices]
        )
    except QueryTimeoutError:
        raise
    except QueryError as error:
        raise failure_of_batch(error) from None
    results = [each if isinstance(each, list) else [] for each in answers]
    value = shipment.received(sequences_from(results))
    if len(results) < size and expr.makes_nodes and types_of(value.items) & _MAY_BE_NEW:
        # Each iteration makes nodes of its own.
        return shipment.received(sequences_from([results[n] for n in numbers])), answers, numbers
    return value.gather(numbers), answers, numbers
