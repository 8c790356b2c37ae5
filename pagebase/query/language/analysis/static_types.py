"""What is sure about the type of a value. Each answer is False in case of doubt."""

from pagebase.query.language.analysis.effects import standard_functions
from pagebase.query.language.analysis.variables import counts_focus
from pagebase.query.language.library.functions import FUNCTIONS
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, MAP, Name


def _declared_to_give(*types: str) -> frozenset[Name]:
    return frozenset(
        name for name, each in FUNCTIONS.items() if each.signature.result.rstrip("?*") in types
    )


GIVE_PAGES = _declared_to_give("document-node()")
GIVE_STRINGS_OR_BOOLEANS = (
    _declared_to_give("xs:string", "xs:boolean")
    | {Name(MAP, "contains")}
    | standard_functions(
        """boolean concat contains contains-token empty ends-with exists false has-children
        local-name lower-case matches name normalize-space not replace starts-with string
        string-join substring substring-after substring-before translate true upper-case"""
    )
)
_GIVE_NODES = GIVE_PAGES | {Name(FN, "root")}


def gives_nodes(expr: tree.Expr) -> bool:
    """Whether every item is a node."""
    match expr:
        case tree.Step() | tree.SetOperation() | tree.Root():
            return True
        case tree.Path(_, last) | tree.Filter(last):
            return gives_nodes(last)
        case tree.Sequence(items):
            return all(map(gives_nodes, items))
        case tree.Call(name):
            return name in _GIVE_NODES
    return False


def is_plain_test(predicate: tree.Expr) -> bool:
    """Whether a predicate judges an item by itself, and not by its position, as a number does."""
    if counts_focus(predicate):
        return False
    match predicate:
        case tree.GeneralComparison() | tree.ValueComparison() | tree.NodeComparison():
            return True
        case tree.Logical() | tree.Quantified() | tree.TypeOperation("instance" | "castable"):
            return True
        case tree.Call(name) if name in GIVE_STRINGS_OR_BOOLEANS:
            return True
        case tree.Path(_, last) if is_plain_test(last):
            return True
    return gives_nodes(predicate)
