"""Sends an operation on atomic values to Saxon, once for each distinct set of arguments."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.declined import Failed, NoKernel, failing_in
from pagebase.query.engines.columns.evaluator import evaluate_atoms
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import Column
from pagebase.query.engines.columns.values.output import rows_of
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences, pair_up
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name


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
    """`build` makes the operation from one variable for each argument."""
    run, started = scope.run, time.perf_counter()
    names = [Name("", f"argument{index}") for index in range(len(arguments))]
    atoms = (atomize(each, run.forest) for each in arguments)
    columns: list[Any] = [rows_of(each, run.forest, run.deadline) for each in atoms]
    rows = list(zip(*columns, strict=True)) if columns else [()] * scope.size
    # By repr, since Python holds 1, 1.0 and True to be one key.
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(repr(row), len(numbers)) for row in rows])
    distinct = [rows[place] for place in np.unique(codes, return_index=True)[1].tolist()]
    operation = build(*map(tree.Variable, names))
    try:
        results = run.saxon().evaluate_each(operation, names, distinct, run.deadline)
    except QueryTimeoutError:
        raise
    except QueryError as error:
        raise Failed(error.message) from None
    run.trace.add("batch to Saxon", operation.span, len(distinct), started)
    return sequences_from(results).gather(codes)
