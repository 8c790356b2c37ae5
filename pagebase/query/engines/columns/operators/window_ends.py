"""Finds the ends of windows by search, where the condition compares an end with its start.

`$e - $s eq 9` and `name($next) != name($first)` each compare a key of the end with one of the
start. Every key is then computed once, however long the windows are.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, stable_order
from pagebase.query.engines.columns.plan.nodes import is_call
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.column import AS_WRITTEN, INTEGER, concatenate, types_of
from pagebase.query.engines.columns.values.comparing import MIRRORED
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


class KeyComparison(NamedTuple):
    of_end: tree.Expr
    relation: str
    of_start: tree.Expr
    is_negated: bool
    needs_integers: bool


def key_comparison(
    condition: tree.Expr, start: Collection[Name], end: Collection[Name]
) -> KeyComparison | None:
    """`start` and `end` are the variables of each."""

    def reads(expr: tree.Expr, names: Collection[Name]) -> bool:
        return not free_variables(expr).isdisjoint(names)

    if is_negated := is_call(condition, "not"):
        assert isinstance(condition, tree.Call)
        [condition] = condition.arguments
    if not isinstance(condition, tree.GeneralComparison | tree.ValueComparison):
        return None
    left, right = condition.left, condition.right
    relation = _RELATIONS.get(condition.operator, condition.operator)
    if not reads(left, end):
        left, relation, right = right, MIRRORED[relation], left
    written = left
    while isinstance(left, tree.Arithmetic) and left.operator in "+-" and reads(left, start):
        opposite = "+" if left.operator == "-" else "-"
        right = tree.Arithmetic(opposite, right, left.right)
        left = left.left
    if reads(left, start) or reads(right, end) or (is_negated and relation != "eq"):
        return None
    return KeyComparison(left, relation, right, is_negated, left is not written)


def first_matches(
    comparison: KeyComparison, own: Sequences, wanted: Sequences, starts: Ints
) -> Ints | None:
    """For each start: the first item from it on whose key matches, or else the number of items.

    `own` has the key of each item, and `wanted` that of each start. None for keys of other types.
    """
    types = types_of(own.items) | types_of(wanted.items)
    is_text = types <= AS_WRITTEN and not comparison.needs_integers
    if own.has_several or wanted.has_several or not (is_text or types <= {INTEGER}):
        return None
    ranks, bound = keys.ranks(concatenate([own.items, wanted.items]))
    present, sought = ranks[: len(own.items)], ranks[len(own.items) :]
    places, relation = own.iterations, "ne" if comparison.is_negated else comparison.relation
    if comparison.is_negated:
        # An item with no key equals none.
        present, places = np.full(own.size, bound), np.arange(own.size)
        present[own.iterations] = ranks[: len(own.items)]
    firsts = places.searchsorted(starts.take(wanted.iterations))
    ends = starts.copy() if comparison.is_negated else np.full(len(starts), own.size)
    found = _search(present, relation, sought, firsts) if len(present) else firsts
    ends[wanted.iterations] = np.append(places, own.size).take(found)
    return ends


def _search(ranks: Ints, relation: str, sought: Ints, firsts: Ints) -> Ints:
    """The first index from each of `firsts` on that has such a rank, or the length."""
    count = len(ranks)
    if relation == "eq":
        order = np.append(stable_order(ranks), count)
        pairs = ranks.take(order[:-1]) * (count + 1) + order[:-1]
        found = order.take(pairs.searchsorted(sought * (count + 1) + firsts))
        return np.where(ranks.take(found, mode="clip") == sought, found, count)
    if relation == "ne":
        changes = np.append(np.flatnonzero(ranks[1:] != ranks[:-1]) + 1, count)
        later = changes.take(changes.searchsorted(firsts, "right"), mode="clip")
        return np.where(ranks.take(firsts, mode="clip") == sought, later, firsts)
    sign = 1 if relation in ("gt", "ge") else -1
    return _first_at_least(sign * ranks, sign * sought + (relation in ("gt", "lt")), firsts)


def _first_at_least(values: Ints, least: Ints, firsts: Ints) -> Ints:
    """By a binary tree of maxima: up to the first block on the right that has one, then down."""
    if (values[1:] >= values[:-1]).all():
        return np.maximum(values.searchsorted(least), firsts)
    leaves = 1 << len(values).bit_length()
    maxima = np.full(2 * leaves, np.iinfo(np.int64).max)
    maxima[leaves : leaves + len(values)] = values
    for depth in reversed(range(len(values).bit_length())):
        children = maxima[2 << depth : 4 << depth]
        maxima[1 << depth : 2 << depth] = np.maximum(children[::2], children[1::2])
    nodes: Ints = firsts + leaves
    active = np.arange(len(firsts))
    while len(active := active[maxima[nodes[active]] < least[active]]):
        following = nodes[active] + 1
        nodes[active] = np.where(following & 1, following, following >> 1)
    active = np.arange(len(firsts))
    while len(active := active[nodes[active] < leaves]):
        left = 2 * nodes[active]
        nodes[active] = left + (maxima[left] < least[active])
    nodes -= leaves
    return nodes
