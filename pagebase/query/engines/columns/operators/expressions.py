"""Literals, sequences, conditions and operations on types."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from pagebase.query.engines.columns.declined import Declined, NoKernel, failing_in
from pagebase.query.engines.columns.evaluator import evaluate, evaluates, holds
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.plan.nodes import Coerce
from pagebase.query.engines.columns.plan.types import SUBTYPES
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts, item_types
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import DECIMAL, DOUBLE, INTEGER, STRING, Strings
from pagebase.query.engines.columns.values.sequences import Sequences, booleans, chain, singles
from pagebase.query.engines.columns.values.subtypes import marked
from pagebase.query.language.syntax import tree

_NUMBER_READERS = {INTEGER: Decimal, DECIMAL: Decimal, DOUBLE: float}


@evaluates(tree.Literal)
def _literal(expr: tree.Literal, scope: Scope) -> Sequences:
    if expr.type == STRING:
        return singles(Strings.repeated(expr.text, scope.size))
    number = _NUMBER_READERS[expr.type](expr.text)
    return singles(casts.scalars_from([number] * scope.size, expr.type))


@evaluates(tree.Sequence)
def _sequence(expr: tree.Sequence, scope: Scope) -> Sequences:
    return chain([evaluate(item, scope) for item in expr.items], scope.size)


@evaluates(tree.If)
def _conditional(expr: tree.If, scope: Scope) -> Sequences:
    condition = holds(expr.condition, scope)
    branches = []
    for branch, mask in ((expr.then, condition), (expr.otherwise, ~condition)):
        if mask.all():
            return evaluate(branch, scope)
        taken = np.flatnonzero(mask)
        branches.append(evaluate(branch, scope.nested(taken)).collect(taken, scope.size))
    return chain(branches, scope.size)


@evaluates(tree.Logical)
def _logical(expr: tree.Logical, scope: Scope) -> Sequences:
    result = holds(expr.left, scope).copy()
    undecided = np.flatnonzero(result if expr.operator == "and" else ~result)
    inner = scope if len(undecided) == scope.size else scope.nested(undecided)
    result[undecided] = holds(expr.right, inner)
    return booleans(result)


@evaluates(Coerce)
def _coerce(expr: Coerce, scope: Scope) -> Sequences:
    return item_types.coerce(evaluate(expr.operand, scope), expr.type, scope.run.forest)


@evaluates(tree.TypeOperation)
def _type_operation(expr: tree.TypeOperation, scope: Scope) -> Sequences:
    value, forest = evaluate(expr.operand, scope), scope.run.forest
    if expr.operator == "instance":
        return booleans(item_types.is_instance(value, expr.type, forest))
    if expr.operator == "treat":
        return item_types.treat(value, expr.type, forest)
    assert isinstance(expr.type.item, tree.AtomicType)
    value, target = atomize(value, forest), expr.type.item.name.local
    if target == "anyAtomicType":
        raise Declined(f"a cast to xs:{target}")
    try:
        if expr.operator == "castable":
            fewest = 0 if expr.type.occurrence else 1
            has_invalid = value.any_of(~casts.castable(value.items, target))
            return booleans((value.counts >= fewest) & (value.counts <= 1) & ~has_invalid)
        atoms = value.optional().items if expr.type.occurrence else value.required()
        with failing_in(value):
            return value.with_items(casts.cast(atoms, target))
    except NoKernel:
        result = in_saxon(lambda operand: replace(expr, operand=operand), [value], scope)
        if expr.operator == "cast" and target in SUBTYPES:
            return result.with_items(marked(result.items, target))
        return result
