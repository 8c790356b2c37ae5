"""fn:trace, whose lines read as Saxon's do."""

from decimal import Decimal
from itertools import islice

from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.plan.nodes import Traced
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.output import in_pieces, items_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Item, Node, atomic_text

_TYPES = {str: "string", int: "integer", Decimal: "decimal", float: "double", bool: "boolean"}
_LONGEST_NODE = 200


@evaluates(Traced)
def _traced(expr: Traced, scope: Scope) -> Sequences:
    run, value = scope.run, evaluate(expr.value, scope)
    labels = items_of(evaluate(expr.label, scope).items, run.forest, run.deadline)
    # The whole XML of nested elements may be far larger than their pages.
    shown = (
        _shown(item)
        for piece in in_pieces(value.items, run.forest)
        for item in items_of(piece, run.forest, run.deadline)
    )
    for count, name in zip(value.counts.tolist(), map(cell_text, labels), strict=True):
        lines = [f"{name} [{n}]: {text}\n" for n, text in enumerate(islice(shown, count), 1)]
        run.trace.traced += lines or [f"{name}: empty sequence\n"]
    return value


def _shown(item: Item) -> str:
    if isinstance(item, Node):
        start = " ".join(item.content[:_LONGEST_NODE].split())
        return f"{item.kind}({item.name}): {start}{'...' * (len(item.content) > _LONGEST_NODE)}"
    if isinstance(item, dict | list):
        return cell_text(item)
    type_name = item.type if isinstance(item, Atomic) else _TYPES[type(item)]
    return f"xs:{type_name}: {atomic_text(item)}"
