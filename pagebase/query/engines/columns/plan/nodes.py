"""What a plan holds beside the parser's nodes.

In a plan every variable has a name of its own, and the focus is three more variables.
"""

from typing import Any

from pagebase.query.engines.columns.plan.types import check_type
from pagebase.query.language.analysis.variables import bound_by, free_in_order, scoping_rule
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, Name
from pagebase.query.language.syntax.tree import Expr, Syntax, syntax

FIRST = tree.Literal("integer", "1")


@syntax
class AnyName(tree.KindTest):
    """A node test that passes any of several names."""

    tests: tuple[tree.NameTest, ...] = ()


@syntax
class Limit(Expr):
    """A FLWOR of which only the first `count` items are needed. It may give more."""

    flwor: Expr
    count: int


@syntax
class Coerce(Expr):
    """The conversion of an argument or a result to its declared type."""

    operand: Expr
    type: tree.SequenceType


@syntax
class PageLocal(Expr):
    """`body` with `part` bound to each run of `pages` in turn, and the results joined."""

    pages: Expr
    part: Name
    body: Expr


@syntax
class PageLocalClauses(tree.Clause):
    """The same for the start of a FLWOR. Later clauses use the variables in `exports`."""

    pages: Expr
    part: Name
    clauses: tuple[tree.Clause, ...]
    exports: tuple[Name, ...]


@scoping_rule.register
def _free_in_parts(node: PageLocal | PageLocalClauses) -> frozenset[Name]:
    return free_in_order(tree.children(node)) - {node.part}


@bound_by.register
def _exports(clause: PageLocalClauses) -> tuple[Name, ...]:
    return clause.exports


@syntax
class MayRead(Expr):
    """False only if the item's text stands in that relation to none of the labels.

    `reading` is the local name of the function that gives the text.
    """

    item: Expr
    reading: str
    relation: str
    labels: tuple[str, ...]


@syntax
class Traced(Expr):
    """fn:trace. Like a constructor, it is evaluated in each iteration."""

    value: Expr
    label: Expr
    makes_nodes: bool = True


@syntax
class HandOver(Expr):
    """Saxon evaluates `batch`, which has one parameter for each operand.

    An operand is `guarded` if an error in it may not be one of the whole expression.
    """

    operands: tuple[Expr, ...]
    guarded: frozenset[int]
    batch: Any
    number: int
    makes_nodes: bool
    looks_outward: bool
    orders_nodes: bool
    needs_subtypes: bool


def call(local: str, *arguments: Expr, like: Syntax | None = None) -> tree.Call:
    return tree.Call(Name(FN, local), arguments, span=like.span if like else None)


def is_call(node: Syntax, *locals: str) -> bool:
    return isinstance(node, tree.Call) and node.name.local in locals and node.name.uri == FN


def coerced(value: tree.Expr, type: tree.SequenceType | None) -> tree.Expr:
    if type is None:
        return value
    check_type(type)
    return Coerce(value, type, span=value.span)
