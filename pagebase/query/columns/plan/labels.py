"""Puts a cheap test before a comparison of visible text with a label.

pb:text(.) = 'Price'    becomes    MayRead(., '=', 'Price') and pb:text(.) = 'Price'
"""

from typing import Any

from pagebase.query.columns.plan.nodes import MayRead, is_call
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import PB, Name

_TEXT = Name(PB, "text")
_MOST_LABELS = 8


def screen_labels(node: Any) -> Any:
    match node:
        case tree.GeneralComparison("=", text, wanted) | tree.ValueComparison("eq", text, wanted):
            relation = "="
        case tree.Call(name, (text, wanted)) if is_call(node, "starts-with", "contains"):
            relation = name.local
        case _:
            return node
    is_list = isinstance(node, tree.GeneralComparison) and isinstance(wanted, tree.Sequence)
    literals = tree.children(wanted) if is_list else [wanted]
    labels = tuple(
        each.text
        for each in literals
        if isinstance(each, tree.Literal) and each.type == "string" and each.text.strip()
    )
    match text:
        case tree.Call(name, (tree.Variable() as item,)) if name == _TEXT:
            if len(labels) == len(literals) <= _MOST_LABELS:
                return tree.Logical("and", MayRead(item, relation, labels), node, span=node.span)
    return node
