"""Has Saxon evaluate an expression in one batch, once for each distinct set of arguments."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from pagebase.arrays import Ints, texts_from
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns import failures
from pagebase.query.engines.columns.declined import Failed, NoKernel, failing_in
from pagebase.query.engines.columns.evaluator import evaluate_atoms
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import Column, Strings
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences, pair_up, singles
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.rows.items import Item

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.batch import Outcome, RowError

_T = TypeVar("_T")


def evaluate_binary(
    expr: tree.Binary, scope: Scope, kernel: Callable[[Column, Column], Column]
) -> Sequences:
    """An operator on two optional atomic values: by the kernel if it takes them, else by Saxon."""
    operands = [evaluate_atoms(expr.left, scope), evaluate_atoms(expr.right, scope)]
    iterations, left, right = pair_up(*operands)
    try:
        with failing_in(pairs := Sequences(scope.size, iterations, left)):
            return pairs.with_items(kernel(left, right))
    except NoKernel:
        return binary_in_saxon(expr, operands, scope)


def binary_in_saxon(expr: tree.Binary, operands: Sequence[Sequences], scope: Scope) -> Sequences:
    return in_saxon(lambda left, right: replace(expr, left=left, right=right), operands, scope)


def in_saxon(
    build: Callable[..., tree.Expr], arguments: Sequence[Sequences], scope: Scope
) -> Sequences:
    """An operation on atomic values. `build` makes it from one variable for each argument."""
    from pagebase.query.engines.columns.values.shipping import Shipment
    from pagebase.query.engines.saxon.batch import Batch

    run, started = scope.run, time.perf_counter()
    names = tuple(Name("", f"argument{index}") for index in range(len(arguments)))
    operation = build(*map(tree.Variable, names))
    atoms = [atomize(each, run.forest) for each in arguments]
    columns = Shipment(atoms, run.forest, run.deadline, whole_trees=False).rows()
    rows = list(zip(*columns, strict=True)) if columns else [()] * scope.size
    codes, keys, distinct = distinct_rows(rows)
    # After an error, `try` asks again for the same rows.
    known = run.batches_with_errors.get(operation, {})
    if asked := [place for place, key in enumerate(keys) if key not in known]:
        batch = Batch(Query(tree.Module((), operation)), names)
        tables = list(zip(*(distinct[place] for place in asked), strict=True))
        try:
            answers = run.saxon().evaluate_each(batch, tables, run.deadline)
        except QueryTimeoutError:
            raise
        except QueryError as error:
            raise failure_of_batch(error) from None
        known = known | dict(zip((keys[place] for place in asked), answers, strict=True))
        run.trace.add("batch to Saxon", operation.span, len(asked), started)
    try:
        return sequences_from(without_errors([known[key] for key in keys], codes, scope)).gather(
            codes
        )
    except Failed:
        run.batches_with_errors[operation] = known
        raise


def failure_of_batch(error: QueryError) -> Failed:
    """It is no one iteration's error, and may be a static one, so no `try` catches it."""
    failed = Failed(error.message)
    failed.is_placed = True
    return failed


def distinct_rows(rows: Sequence[_T]) -> tuple[Ints, list[str], list[_T]]:
    """A number for each row, and for each number a key and the row."""
    # By repr, since Python holds 1, 1.0 and True to be one key.
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(repr(row), len(numbers)) for row in rows], np.int64)
    places = np.empty(len(numbers), np.int64)
    places[codes] = np.arange(len(codes))
    return codes, list(numbers), [rows[place] for place in places.tolist()]


def without_errors(outcomes: Sequence["Outcome"], codes: Ints, scope: Scope) -> list[list[Item]]:
    """Iteration i has `outcomes[codes[i]]`. Those that have an error fail."""
    is_error = np.array([not isinstance(each, list) for each in outcomes], np.bool_)
    if not is_error.any():
        return cast("list[list[Item]]", outcomes)

    def fact(field: int, type: str, sources: Ints) -> Sequences:
        texts = texts_from("" if isinstance(each, list) else each[field] for each in outcomes)
        return singles(Strings(texts, codes.take(sources), type))

    first = cast("RowError", outcomes[is_error.argmax()])
    facts = failures.Facts(partial(fact, 0, "QName"), partial(fact, 1, "string"))
    failed = Failed(first.description, iterations=is_error.take(codes))
    raise failures.blame(failed, scope, facts=facts)
