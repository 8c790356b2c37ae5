"""Sort keys under a collation, which Saxon makes once for each distinct text."""

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.evaluator import evaluate_atoms, evaluates
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.engines.columns.plan.settings import CollationKey
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import TEXTUAL, types_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XS, Name


@evaluates(CollationKey)
def _collation_key(expr: CollationKey, scope: Scope) -> Sequences:
    def key_of(text: tree.Expr) -> tree.Expr:
        key = call("collation-key", tree.ContextItem(), tree.Literal("string", expr.collation))
        digits = call("string", tree.Call(Name(XS, "hexBinary"), (key,)))
        return tree.SimpleMap(text, digits, span=expr.span)

    value = evaluate_atoms(expr.operand, scope)
    types = types_of(value.items)
    if types.isdisjoint(TEXTUAL):
        return value
    if not types <= TEXTUAL:
        raise Declined("a collation on both text and other values")
    return in_saxon(key_of, [value], scope)
