"""Puts a cheap test before a comparison of a node's text with a label.

pb:text(.) = 'Price'    becomes    MayRead(...) and pb:text(.) = 'Price'
"""

from typing import Any

from pagebase.query.engines.columns.plan.nodes import MayRead, is_call
from pagebase.query.language.library import constant
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name
from pagebase.thresholds import Threshold

_TEXT = Name(PB, "text")
_MOST_LABELS: Threshold = 8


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
    found = _reading_of(text)
    if not found or len(labels) != len(literals) or len(labels) > _MOST_LABELS:
        return node
    if found[1] == "text" and set("".join(labels)) & set(constant("text", "superscript-digits")):
        return node  # The page may have plain digits there.
    if found[1] == "lower-case" and not (relation == "contains" and labels[0].isascii()):
        return node
    return tree.Logical("and", MayRead(*found, relation, labels), node, span=node.span)


def _reading_of(text: tree.Expr) -> tuple[tree.Variable, str] | None:
    if not (isinstance(text, tree.Call) and len(text.arguments) == 1):
        return None
    if text.name != _TEXT and not is_call(text, "normalize-space", "lower-case"):
        return None
    match text.arguments[0]:
        case tree.Variable() as item:
            return item, text.name.local
        case tree.Call(_, (tree.Variable() as item,)) as inner if text.name != _TEXT:
            # Spaces are passed over anyway.
            if is_call(inner, "string", "normalize-space"):
                return item, text.name.local
    return None
