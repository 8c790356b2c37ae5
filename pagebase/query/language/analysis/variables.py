"""Which variables an expression binds, and which it reads from outside.

The focus counts as three more variables: its item, position and size.
"""

from collections.abc import Sequence
from functools import singledispatch

from pagebase.query.language.analysis.effects import standard_functions
from pagebase.query.language.library.functions import FUNCTIONS
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ERR, FN, Name

FOCUS, POSITION, LAST = Name("focus", "item"), Name("focus", "position"), Name("focus", "last")
FOCUS_NAMES = frozenset({FOCUS, POSITION, LAST})
CONTEXT_ITEM = tree.Variable(FOCUS)
"""How a plan writes `.`."""

DEFAULT_TO_CONTEXT_ITEM = standard_functions(
    """base-uri data document-uri generate-id has-children local-name name namespace-uri nilled
    node-name normalize-space number path root string string-length"""
)

_NONE = frozenset[Name]()
_ITEM = frozenset({FOCUS})
# By name and arity.
_FOCUS_READ_BY = {
    (Name(FN, "position"), 0): frozenset({POSITION}),
    (Name(FN, "last"), 0): frozenset({LAST}),
    (Name(FN, "function-lookup"), 2): FOCUS_NAMES,
    **{(name, 0): _ITEM for name in DEFAULT_TO_CONTEXT_ITEM},
    **{(name, 1): _ITEM for name in standard_functions("element-with-id id idref lang")},
    **{
        (name, arity): _ITEM
        for name, function in FUNCTIONS.items()
        for arity, parameter in enumerate(function.signature.parameters)
        if parameter.default == "."
    },
}
_BOUND_BY_CATCH = tuple(
    Name(ERR, local)
    for local in "code description value module line-number column-number additional".split()  # noqa: SIM905
)


@singledispatch
def bound_by(node: tree.Syntax) -> tuple[Name, ...]:
    """The variables that this very node binds. A plan registers its own clauses."""
    match node:
        case tree.Clause():
            return tuple(extended.bound_variables([node]))
        case tree.Parameter(name) | extended.Case(variable=Name() as name):
            return (name,)
        case extended.Case(tests=(tree.NameTest(), *_)):
            return _BOUND_BY_CATCH
        case extended.WindowCondition(variables):
            return tuple(name for _, name in variables)
    return ()


def free_variables(node: tree.Syntax) -> frozenset[Name]:
    """Those that it reads and does not bind. Kept with the node, since engines ask many times."""
    found: frozenset[Name] | None = node.__dict__.get("free")
    if found is None:
        found = node.__dict__["free"] = scoping_rule.dispatch(type(node))(node)
    return found


def counts_focus(node: tree.Syntax) -> bool:
    """Whether it asks for the position or the size of the focus that it is given."""
    return not free_variables(node).isdisjoint((POSITION, LAST))


def free_in_order(parts: Sequence[tree.Syntax]) -> frozenset[Name]:
    """The free variables of parts of which each binds for those after it."""
    free = _NONE
    for part in reversed(parts):
        free = (free.difference(bound_by(part)) if free else free) | free_variables(part)
    return free


@singledispatch
def scoping_rule(node: tree.Syntax) -> frozenset[Name]:
    """Finds the free variables of one kind of node. A plan registers its own kinds."""
    return _NONE.union(*map(free_variables, tree.children(node)))


@scoping_rule.register
def _variable(node: tree.Variable) -> frozenset[Name]:
    return frozenset({node.name})


@scoping_rule.register
def _group_key(node: tree.GroupKey) -> frozenset[Name]:
    return frozenset({node.variable})


@scoping_rule.register
def _step(node: tree.Step | tree.ContextItem | tree.Root) -> frozenset[Name]:
    return _NONE.union(*map(free_variables, tree.children(node))) - FOCUS_NAMES | _ITEM


@scoping_rule.register
def _new_focus(node: tree.Path | tree.SimpleMap | tree.Filter) -> frozenset[Name]:
    outer, inner = map(free_variables, tree.children(node))
    return outer | inner - FOCUS_NAMES


@scoping_rule.register
def _call(node: extended.FunctionUse) -> frozenset[Name]:
    own = _FOCUS_READ_BY.get((node.name, node.arity), _NONE)
    return own.union(*map(free_variables, tree.children(node)))


@scoping_rule.register
def _loop(node: tree.Flwor | tree.Quantified | extended.Window) -> frozenset[Name]:
    """A window's conditions do not see the window. Its end sees the variables of its start."""
    return free_in_order(tree.children(node))


@scoping_rule.register
def _function(node: extended.InlineFunction | tree.FunctionDeclaration) -> frozenset[Name]:
    """A function's body has no focus."""
    return free_in_order(tree.children(node)) - FOCUS_NAMES


@scoping_rule.register
def _branch(node: extended.Case | extended.WindowCondition) -> frozenset[Name]:
    return _NONE.union(*map(free_variables, tree.children(node))).difference(bound_by(node))
