"""Value, general and node comparisons."""

import operator

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask
from pagebase.query.engines.columns.declined import (
    Declined,
    Failed,
    NoKernel,
    failing_at,
    failing_in,
)
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_shared, evaluates
from pagebase.query.engines.columns.operators.batches import binary_in_saxon, evaluate_binary
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    BOOLEAN,
    Column,
    Nodes,
    Scalars,
    Strings,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import (
    MIRRORED,
    are_joinable,
    compare,
    join_keys,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.node_values import equal_text
from pagebase.query.engines.columns.values.sequences import Sequences, booleans, pair_up
from pagebase.query.language.syntax import tree
from pagebase.thresholds import Threshold

_Side = tuple[Sequences, Ints | None]

_MOST_TEXTS: Threshold = 8
_MOST_PARTNERS: Threshold = 8
_VALUE_OPERATORS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_NODE_OPERATORS = {"is": operator.eq, "<<": operator.lt, ">>": operator.gt}


@evaluates(tree.GeneralComparison)
def _general(expr: tree.GeneralComparison, scope: Scope) -> Sequences:
    forest, relation = scope.run.forest, _VALUE_OPERATORS[expr.operator]
    sides = [evaluate_shared(operand, scope) for operand in (expr.left, expr.right)]
    if relation == "eq" and (found := _nodes_among_texts(sides[0], sides[1], scope)) is not None:
        return booleans(found)
    sides = [(atomize(value, forest), places) for value, places in sides]
    if not all(len(value.items) for value, _ in sides):
        return booleans(np.zeros(scope.size, np.bool_))
    # The side that iterations share, or else the shorter one, is looked up from the other.
    left_size, right_size = ((value.size, len(value.items)) for value, _ in sides)
    mirrored = left_size < right_size
    (left, left_places), (right, places) = sides[::-1] if mirrored else sides
    left = left if left_places is None else left.gather(left_places)
    try:
        return booleans(
            _any_pair(MIRRORED[relation] if mirrored else relation, left, right, places)
        )
    except NoKernel:
        operands = [value if at is None else value.gather(at) for value, at in sides]
        return binary_in_saxon(expr, operands, scope)


def _nodes_among_texts(left: _Side, right: _Side, scope: Scope) -> Mask | None:
    """`dt = 'Price'`, without a copy of the nodes' text. None for any other comparison."""
    (nodes, places), (wanted, _) = (
        (left, right) if isinstance(left[0].items, Nodes) else (right, left)
    )
    if not isinstance(nodes.items, Nodes) or wanted.size > 1:
        return None
    strings = wanted.items
    if (
        not (isinstance(strings, Strings) and strings.type in AS_WRITTEN)
        or len(strings) > _MOST_TEXTS
    ):
        return None
    texts = strings.tolist()
    is_equal = scope.run.forest.measure(
        nodes.items.ids, lambda group: equal_text(group.segment, group.rows, texts)
    )
    found = nodes.any_of(is_equal.astype(np.bool_, copy=False))
    return found if places is None else found.take(places)


def _any_pair(relation: str, left: Sequences, right: Sequences, places: Ints | None) -> Mask:
    if places is None and left.is_single and right.is_single:
        with failing_in(left):
            return compare(relation, left.items, right.items, general=True)
    if places is None:
        groups = left.iterations
    else:
        groups = places if left.is_single else places.take(left.iterations)
    if relation == "eq" and right.has_several and are_joinable(left.items, right.items):
        if right.size == 1 and isinstance(left.items, Strings):
            wanted = text_of(right.items).texts
            return left.any_of(left.items.measure(lambda texts: pc.is_in(texts, wanted)))
        found = np.isin(*join_keys(left.items, groups, right.items, right.iterations))
        return left.any_of(found)
    if relation != "eq" and len(right.items) > _MOST_PARTNERS * right.size and len(groups) > 1:
        from pagebase.query.engines.columns.navigation.searches import both_extremes
        from pagebase.query.engines.columns.navigation.slices import Slices

        right = both_extremes(Slices.of(right), left.items) or right
    partners = right.gather(groups)
    items = left.items if partners.is_single else left.items.take(partners.iterations)
    try:
        with failing_in(left), failing_at(partners.iterations, len(left.items)):
            holds = compare(relation, items, partners.items, general=True)
    except Failed:
        if left.has_several or partners.has_several:
            raise NoKernel("an error that an earlier match may forestall") from None
        raise
    return left.any_of(partners.any_of(holds))


@evaluates(tree.ValueComparison)
def _value(expr: tree.ValueComparison, scope: Scope) -> Sequences:
    def kernel(left: Column, right: Column) -> Column:
        return Scalars(compare(expr.operator, left, right), BOOLEAN)

    return evaluate_binary(expr, scope, kernel)


@evaluates(tree.NodeComparison)
def _node(expr: tree.NodeComparison, scope: Scope) -> Sequences:
    forest = scope.run.forest
    operands = [evaluate(each, scope) for each in (expr.left, expr.right)]
    if any(types_of(each.items) - {Nodes.type, Constructed.type} for each in operands):
        raise Failed("a value that is not a node in a node comparison")
    iterations, left, right = pair_up(*operands)
    left_ids, right_ids = forest.ids_of(left), forest.ids_of(right)
    if expr.operator != "is" and (forest.origins(left_ids) != forest.origins(right_ids)).any():
        raise Declined("the order of nodes from different constructors")
    result = _NODE_OPERATORS[expr.operator](left_ids, right_ids)
    return Sequences(scope.size, iterations, Scalars(result, BOOLEAN))
