"""Functions on functions. plan/higher_order.py has those that stand for loops."""

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.closures import call_each, in_order
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import pieces_of
from pagebase.query.engines.columns.values.containers import ARRAY, Containers
from pagebase.query.engines.columns.values.function_items import Functions
from pagebase.query.engines.columns.values.sequences import Sequences


@function("function-arity($function)")
def _arities(scope: Scope, value: Sequences) -> Ints:
    arities = np.ones(scope.size, np.int64)
    for places, part in pieces_of(value.required()):
        if isinstance(part, Functions):
            arities[places] = len(part.closure.parameters)
        elif not isinstance(part, Containers):
            raise Failed("a value that is not a function where one is needed", "XPTY0004")
    return arities


@function("apply($function, $arguments)")
def _apply(scope: Scope, functions: Sequences, arguments: Sequences) -> Sequences:
    arities, arrays = _arities(scope, functions), arguments.required()
    if not isinstance(arrays, Containers) or arrays.type != ARRAY:
        raise Failed("arguments that are not an array", "XPTY0004")
    if (differs := arrays.entries.counts != arities).any():
        raise Failed("too few or too many arguments", "FOAP0001", iterations=differs)
    results = []
    for arity in set(arities.tolist()):
        callers = np.flatnonzero(arities == arity)
        members = arrays.take(callers).entry_numbers.reshape(len(callers), arity).T
        values = [arrays.values.gather(numbers) for numbers in members]
        inner = scope.nested(callers)
        results.append((callers, call_each(functions.items, callers, values, inner)))
    return in_order(results)
