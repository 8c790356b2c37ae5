"""fn:sort with a key, which is a sequence of any length."""

import numpy as np

from pagebase.arrays import Ints, stable_order
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.plan.function_nodes import SortByKey
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.variables import CONTEXT_ITEM
from pagebase.query.language.syntax import tree

_ITEM, _KEY = (tree.Lookup(CONTEXT_ITEM, tree.Literal("integer", place)) for place in "12")


@evaluates(SortByKey)
def _sort_by_key(expr: SortByKey, scope: Scope) -> Sequences:
    pairs = evaluate(expr.pairs, scope)
    each = scope.over(pairs)
    items, sort_keys = evaluate(_ITEM, each), evaluate(_KEY, each)
    return pairs.with_items(items.items.take(_order_of(sort_keys, pairs.iterations)))


def _order_of(sort_keys: Sequences, groups: Ints) -> Ints:
    """Within each group, value by value. Only keys that are equal so far go on to the next value.

    A key that has ended is the least, and NaN comes next.
    """
    order, tied, runs = np.arange(sort_keys.size), np.arange(sort_keys.size), groups
    for index in range(int(sort_keys.counts.max(initial=0))):
        members = order[tied]
        has_more = sort_keys.counts[members] > index
        values = sort_keys.items.take(sort_keys.offsets[members[has_more]] + index)
        ranks, bound = keys.ranks(values)
        codes = runs * (bound + 2)
        codes[has_more] += np.where(keys.is_nan(values), 1, ranks + 2)
        by_code = stable_order(codes)
        order[tied], codes = members[by_code], codes[by_code]
        runs = np.append(0, codes[1:] != codes[:-1]).cumsum()
        is_tied = (np.bincount(runs)[runs] > 1) & has_more[by_code]
        tied, runs = tied[is_tied], runs[is_tied]
        if not len(tied):
            break
    return order
