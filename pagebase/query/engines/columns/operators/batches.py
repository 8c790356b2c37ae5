"""Sends an operation on atomic values to Saxon, once for each distinct set of arguments."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.output import rows_of
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name


def in_saxon(
    build: Callable[..., tree.Expr], arguments: Sequence[Sequences], scope: Scope
) -> Sequences:
    """`build` makes the operation from one variable for each argument."""
    run, started = scope.run, time.perf_counter()
    names = [Name("", f"argument{index}") for index in range(len(arguments))]
    columns: list[Any] = [rows_of(atomize(each, run.forest), run.forest) for each in arguments]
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
