"""The nodes of a plan that make and call functions."""

from pagebase.query.language.analysis.variables import free_variables, scoping_rule
from pagebase.query.language.syntax.extended import FunctionType
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.tree import Expr, syntax


@syntax
class Closure(Expr):
    """A function item, which captures its free variables. `body` converts what has a type.

    A reference to a built-in function has no `signature`.
    """

    parameters: tuple[Name, ...]
    body: Expr
    signature: FunctionType | None = None


@syntax
class Apply(Expr):
    """A call of a function item, a map or an array."""

    function: Expr
    arguments: tuple[Expr, ...]
    makes_nodes: bool = False


@syntax
class FunctionGroup(Expr):
    """Declared functions that are not inlined. They call one another through `variable`."""

    variable: Name
    functions: tuple[Closure, ...]


@syntax
class Invoke(Expr):
    """A call of one function of a group. Within the group, `group` is its variable."""

    group: Expr
    index: int
    arguments: tuple[Expr, ...]
    makes_nodes: bool = False


@syntax
class Fold(Expr):
    """fold-left. `shortcut` has the same value, unless it fails, and takes no steps."""

    items: Expr
    zero: Expr
    step: Closure
    shortcut: Expr | None = None
    reads_only_values: bool = False
    """Whether Saxon could take the steps without the items' nodes. See fold_terms.py."""


@syntax
class RunningTotals(Expr):
    """For each of the numbers, the sum of those up to it."""

    numbers: Expr


@syntax
class SortByKey(Expr):
    """The first members of `pairs`, which are arrays, in the order of their second members."""

    pairs: Expr


@scoping_rule.register
def _free_in_closure(node: Closure) -> frozenset[Name]:
    return free_variables(node.body).difference(node.parameters)


@scoping_rule.register
def _free_in_group(node: FunctionGroup) -> frozenset[Name]:
    return frozenset[Name]().union(*map(free_variables, node.functions)) - {node.variable}
