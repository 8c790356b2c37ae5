"""Where Saxon, which makes a sequence item by item, may stop before the item that fails."""

from pagebase.query.engines.columns.plan.nodes import Coerce, Limit, is_call
from pagebase.query.language.analysis.static_types import is_plain_test
from pagebase.query.language.syntax import tree

_STOP_EARLY = ("boolean", "empty", "exists", "head", "not", "subsequence", "deep-equal")
_PASS_ITEMS_ON = (
    *("data", "distinct-values", "flatten", "index-of", "insert-before", "one-or-more"),
    *("remove", "tail", "unordered"),
)
_READ_ALL = (
    *(tree.Arithmetic, tree.ValueComparison, tree.Unary, tree.MapConstructor),
    *(tree.ArrayConstructor, tree.DirectElement, tree.Computed),
)


def may_stop_early(expr: tree.Expr) -> bool:
    """Whether the first few items of an operand can settle its value."""
    match expr:
        case tree.Filter(_, predicate):
            return not is_plain_test(predicate)
        case tree.Step(predicates=tests) | tree.Path(_, tree.Step(predicates=tests)):
            return not all(map(is_plain_test, tests))
        case tree.TypeOperation(operator):
            return operator == "instance"
        case tree.Flwor(clauses):
            counts = any(isinstance(each, tree.For) and each.position for each in clauses)
            return counts and any(isinstance(each, tree.Where) for each in clauses)
    is_test = isinstance(expr, tree.GeneralComparison | tree.Quantified | Limit)
    return is_test or is_call(expr, *_STOP_EARLY)


def reads_all(expr: tree.Expr) -> bool:
    """Whether it gives nothing until it has read every item of its operands."""
    match expr:
        case tree.Call(name):
            return name.local not in (*_STOP_EARLY, *_PASS_ITEMS_ON)
        case Coerce(_, type):
            return type.occurrence not in ("*", "+")
        case tree.TypeOperation(operator):
            return operator.startswith("cast")
    return isinstance(expr, _READ_ALL)
