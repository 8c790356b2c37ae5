"""Which expressions compare texts by the default collation."""

from pagebase.query.language.analysis.effects import function_of, standard_functions
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ARRAY, Name

_COLLATING = standard_functions(
    """collation-key compare contains contains-token deep-equal default-collation distinct-values
    ends-with index-of max min sort starts-with substring-after substring-before"""
) | {Name(ARRAY, "sort")}
_GIVE_NUMBERS = standard_functions("avg count last number position string-length sum")


def uses_default_collation(node: tree.Syntax) -> bool:
    """Whether this very node may. The keys of `order by` and `group by` are left out."""
    if isinstance(node, tree.GeneralComparison | tree.ValueComparison):
        return not any(map(_is_no_text, tree.children(node)))
    if isinstance(node, extended.Switch):
        return node.keyword == "switch"
    return function_of(node) in _COLLATING


def _is_no_text(expr: tree.Syntax) -> bool:
    match expr:
        case tree.Literal(type):
            return type != "string"
        case tree.Call(name):
            return name in _GIVE_NUMBERS
    return isinstance(expr, tree.Arithmetic | tree.Range | tree.Unary)
