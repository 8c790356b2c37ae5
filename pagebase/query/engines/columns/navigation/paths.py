"""The operators that set the focus: `/`, `!` and `[]`."""

from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.navigation import joins
from pagebase.query.engines.columns.navigation.document_order import in_document_order
from pagebase.query.engines.columns.navigation.predicates import select
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes, parts_of
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.analysis.variables import FOCUS
from pagebase.query.language.syntax import tree


def _step_from(contexts: Sequences, step: tree.Step, scope: Scope) -> Sequences:
    joined = joins.join_by_context(contexts, step, scope)
    return joined.listed() if joined else take_step(contexts, step, scope)


@evaluates(tree.Step)
def _step(expr: tree.Step, scope: Scope) -> Sequences:
    return _step_from(scope.lookup(FOCUS), expr, scope)


@evaluates(tree.Path)
def _path(expr: tree.Path, scope: Scope) -> Sequences:
    if joined := joins.join_shared(expr, scope):
        return joined.listed()
    left, forest = evaluate(expr.left, scope), scope.run.forest
    if isinstance(expr.right, tree.Step):
        return _step_from(left, expr.right, scope)
    left = left.with_items(Nodes(forest.ids_of(left.items)))
    result = evaluate(expr.right, scope.over(left)).collect(left.iterations, scope.size)
    is_fresh = isinstance(expr.right, tree.DirectElement | tree.Computed)
    if is_fresh or not any(
        isinstance(part, Nodes | Constructed) for part in parts_of(result.items)
    ):
        return result
    return in_document_order(scope.size, result.iterations, forest.ids_of(result.items), forest)


@evaluates(tree.SimpleMap)
def _simple_map(expr: tree.SimpleMap, scope: Scope) -> Sequences:
    left = evaluate(expr.left, scope)
    return evaluate(expr.right, scope.over(left)).collect(left.iterations, scope.size)


@evaluates(tree.Filter)
def _filter(expr: tree.Filter, scope: Scope) -> Sequences:
    if joined := joins.join_shared(expr, scope):
        return joined.listed()
    return select(evaluate(expr.base, scope), expr.predicate, scope)
