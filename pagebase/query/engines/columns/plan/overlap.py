"""Which expressions may give the iterations of a loop much the same items.

An expression's *head* is the operand whose items it works on: `$rows` in `count($rows[td])`.
"""

from typing import Any, NamedTuple

from pagebase.query.engines.columns.plan.nodes import Coerce, is_call
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import FOCUS_NAMES, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

HEAD = tree.Variable(Name("slices", "head"))
DOWNWARD_AXES = frozenset({"self", "child", "attribute", "descendant", "descendant-or-self"})


class Overlap(NamedTuple):
    is_likely: bool
    variable: Name | None = None
    """The innermost head, if it is a variable, whose own expression may overlap."""


def head_of(expr: tree.Expr) -> tree.Expr | None:
    match expr:
        case tree.Path(head) | tree.SimpleMap(head) | tree.Filter(head) | Coerce(head):
            return head
        case tree.TypeOperation("treat", head):
            return head
        case tree.Call(_, (head, *_)) if not is_call(expr, "error"):
            return head
        case tree.GeneralComparison(_, left, right):
            return max(left, right, key=_length_class)
    return None


def _length_class(expr: tree.Expr) -> int:
    """A guess at which side of a comparison is the long one."""
    found = overlap_of(expr)
    return (
        2 if found.is_likely else isinstance(expr, tree.Variable) and expr.name not in FOCUS_NAMES
    )


def over_head(expr: tree.Expr) -> Any:
    """The expression with HEAD for its head. Kept with the node, like the overlap."""
    if "over_head" not in expr.__dict__:
        # One node may stand in two places, so only the first is replaced.
        pending = {id(head_of(expr)): HEAD}
        expr.__dict__["over_head"] = tree.map_children(expr, lambda it: pending.pop(id(it), it))
    return expr.__dict__["over_head"]


def overlap_of(expr: tree.Expr) -> Overlap:
    found: Overlap | None = expr.__dict__.get("overlap")
    if found is None:
        found = expr.__dict__["overlap"] = _overlap(expr)
    return found


def _overlap(expr: tree.Expr) -> Overlap:
    if isinstance(expr, tree.Variable):
        return Overlap(False, expr.name)
    if isinstance(expr, tree.Step):
        return Overlap(expr.axis not in DOWNWARD_AXES)
    if (head := head_of(expr)) is None or constructs(expr):
        return Overlap(False)
    last = last_step(expr)
    is_likely = bool(last and overlap_of(last).is_likely) or is_call(expr, "root", "doc")
    if isinstance(expr, tree.Filter | tree.Path) or is_call(expr, "subsequence", "index-of"):
        # The head can be shared by iterations that then take different parts of it.
        is_likely |= bool(free_variables(expr) - free_variables(head))
    if is_call(expr, "count", "exists", "empty", "head") or isinstance(expr, tree.Filter):
        is_likely |= descends(head)
    inner = overlap_of(head)
    return inner._replace(is_likely=is_likely or inner.is_likely)


def descends(expr: tree.Expr) -> bool:
    """Whether it is a path with a step to descendants, which contexts that nest have in common."""
    if (step := last_step(expr)) is None:
        return False
    return step.axis.startswith("descendant") or (
        isinstance(expr, tree.Path) and descends(expr.left)
    )


def last_step(expr: tree.Expr) -> tree.Step | None:
    last = expr.right if isinstance(expr, tree.Path) else expr
    return last if isinstance(last, tree.Step) else None
