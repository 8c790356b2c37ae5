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
from pagebase.query.engines.columns.values.column import Column, Nodes, Scalars, Strings
from pagebase.query.engines.columns.values.keys import first_appearances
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
    firsts, alike = combinations([quick_codes(each) for each in atoms], scope.size)
    atoms = [each.gather(firsts) for each in atoms]
    columns = Shipment(atoms, run.forest, run.deadline, whole_trees=False).rows()
    codes, keys, distinct = distinct_rows(list(zip(*columns, strict=True)) if columns else [()])
    codes = codes.take(alike)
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
    outcomes = [known[key] for key in keys]
    if failed := failure_in(outcomes, codes, scope):
        run.batches_with_errors[operation] = known
        raise failed
    return sequences_from(cast("list[list[Item]]", outcomes)).gather(codes)


def failure_of_batch(error: QueryError) -> Failed:
    """It is no one iteration's error, and may be a static one, so no `try` catches it."""
    failed = Failed(error.message)
    failed.is_placed = True
    return failed


def quick_codes(value: Sequences) -> Ints:
    """A number for each sequence. Those with one number are the same, but others may be too."""
    items = value.items
    if value.has_several or not isinstance(items, Strings | Scalars | Nodes):
        return np.arange(value.size)
    if isinstance(items, Strings):
        own = items.distinct()[0]
    else:
        values = items.ids if isinstance(items, Nodes) else items.values
        if values.dtype == object:
            return np.arange(value.size)
        # By their bits, since 0 and -0 differ.
        own = np.unique(values.view(f"i{values.itemsize}"), return_inverse=True)[1]
    codes = np.zeros(value.size, np.int64)
    codes[value.iterations] = own + 1
    return codes


def combinations(columns: Sequence[Ints], size: int) -> tuple[Ints, Ints]:
    """The first place of each distinct row of codes, and the number of each place's row."""
    firsts, numbers = np.zeros(1, np.int64), np.zeros(size, np.int64)
    for codes in columns:
        numbers, firsts = first_appearances(numbers * (int(codes.max()) + 1) + codes)
    return firsts, numbers


def distinct_rows(rows: Sequence[_T]) -> tuple[Ints, list[str], list[_T]]:
    """A number for each row, and for each number a key and the row."""
    # By repr, since Python holds 1, 1.0 and True to be one key.
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(repr(row), len(numbers)) for row in rows], np.int64)
    places = np.empty(len(numbers), np.int64)
    places[codes] = np.arange(len(codes))
    return codes, list(numbers), [rows[place] for place in places.tolist()]


def failure_in(outcomes: Sequence["Outcome"], codes: Ints, scope: Scope) -> Failed | None:
    """Iteration i has `outcomes[codes[i]]`. Those that have an error fail."""
    is_error = np.array([not isinstance(each, list) for each in outcomes], np.bool_)
    if not is_error.any():
        return None

    def fact(field: int, type: str, sources: Ints) -> Sequences:
        texts = texts_from("" if isinstance(each, list) else each[field] for each in outcomes)
        return singles(Strings(texts, codes.take(sources), type))

    first = cast("RowError", outcomes[int(is_error.argmax())])
    facts = failures.Facts(partial(fact, 0, "QName"), partial(fact, 1, "string"))
    failed = Failed(first.description, iterations=is_error.take(codes))
    return failures.blame(failed, scope, facts=facts)
