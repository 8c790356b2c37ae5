"""Sort keys under a collation, which Saxon makes once for each distinct text."""

from typing import Any

from pagebase.query.engines.columns.evaluator import evaluate_atoms, evaluates
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.engines.columns.plan.settings import CollationKey
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import TEXTUAL, types_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XS, Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source

_IS_TEXT: Any = parse(
    Source(". instance of xs:string or . instance of xs:untypedAtomic or . instance of xs:anyURI")
).body


@evaluates(CollationKey)
def _collation_key(expr: CollationKey, scope: Scope) -> Sequences:
    def key_of(text: tree.Expr) -> tree.Expr:
        key = call("collation-key", tree.ContextItem(), tree.Literal("string", expr.collation))
        digits = call("string", tree.Call(Name(XS, "hexBinary"), (key,)))
        of_any = digits if types <= TEXTUAL else tree.If(_IS_TEXT, digits, tree.ContextItem())
        return tree.SimpleMap(text, of_any, span=expr.span)

    value = evaluate_atoms(expr.operand, scope)
    types = types_of(value.items)
    if types.isdisjoint(TEXTUAL):
        return value
    return in_saxon(key_of, [value], scope)
