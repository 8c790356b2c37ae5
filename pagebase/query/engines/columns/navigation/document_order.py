"""Sequences of nodes as sets in document order."""

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree


def in_document_order(size: int, iterations: Ints, ids: Ints, forest: Forest) -> Sequences:
    """Each iteration's nodes sorted, and each once. The pairs may come in any order."""
    bits = forest.id_bits(size)
    keys = ids if size == 1 else iterations << bits | ids
    if descents := np.count_nonzero(keys[1:] <= keys[:-1]):
        # The stable sort merges runs that are sorted already.
        keys = np.sort(keys, kind="stable" if descents < 4 or descents * 64 < len(keys) else None)
        keys = keys[run_starts(keys)]
        iterations, ids = keys >> bits, keys & ((1 << bits) - 1)
    if len(ids) and (ids[-1] if size == 1 else ids.max()) >= forest.stored_count:
        # Saxon orders trees as it happens to build them, which only one constructor makes plain.
        if (run_starts(forest.origins(ids)) & ~run_starts(iterations)).any():
            raise Declined("the order of nodes from different constructors")
    return Sequences(size, iterations, Nodes(ids))


def _is_among(sorted_keys: Ints, keys: Ints) -> Mask:
    if not len(sorted_keys):
        return np.zeros(len(keys), np.bool_)
    found: Mask = sorted_keys.take(sorted_keys.searchsorted(keys), mode="clip") == keys
    return found


@evaluates(tree.SetOperation)
def _set_operation(expr: tree.SetOperation, scope: Scope) -> Sequences:
    forest = scope.run.forest
    left, right = evaluate(expr.left, scope), evaluate(expr.right, scope)
    left_ids, right_ids = forest.ids_of(left.items), forest.ids_of(right.items)
    if expr.operator == "union":
        iterations = np.concatenate([left.iterations, right.iterations])
        ids = np.concatenate([left_ids, right_ids])
        return in_document_order(scope.size, iterations, ids, forest)
    bits = forest.id_bits(scope.size)
    others = np.sort(right.iterations << bits | right_ids)
    kept = _is_among(others, left.iterations << bits | left_ids) == (expr.operator == "intersect")
    return in_document_order(scope.size, left.iterations[kept], left_ids[kept], forest)
