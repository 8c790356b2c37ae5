"""The nodes for the parts of XQuery 3.1 that tree.py leaves out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.tree import (
    Annotation,
    Call,
    Clause,
    Count,
    Expr,
    For,
    Let,
    NameTest,
    Parameter,
    SequenceType,
    Syntax,
    syntax,
)

# Types


@syntax
class CollectionType(Syntax):
    """`kind` is map or array. `map(*)` has no `members`; `map(K, V)` has two."""

    kind: str
    members: tuple[SequenceType, ...]


@syntax
class FunctionType(Syntax):
    """`function(*)` has no result."""

    parameters: tuple[SequenceType, ...]
    result: SequenceType | None


# Functions


class Placeholder(Expr):
    """A `?` in place of an argument."""


@syntax
class FunctionReference(Expr):
    name: Name
    arity: int


FunctionUse = Call | FunctionReference


@syntax
class InlineFunction(Expr):
    parameters: tuple[Parameter, ...]
    body: Expr
    type: SequenceType | None = None
    annotations: tuple[Annotation, ...] = ()


@syntax
class DynamicCall(Expr):
    function: Expr
    arguments: tuple[Expr, ...]


# Branches


@syntax
class Case(Syntax):
    """One branch. Its `tests` are values in a switch, types in a typeswitch and names in a catch.

    The default branch has none.
    """

    tests: tuple[Expr | SequenceType | NameTest, ...]
    result: Expr
    variable: Name | None = None


@syntax
class Switch(Expr):
    """`keyword` is switch or typeswitch. The last case is the default."""

    keyword: str
    operand: Expr
    cases: tuple[Case, ...]


@syntax
class Try(Expr):
    body: Expr
    catches: tuple[Case, ...]


# Windows


@syntax
class WindowCondition(Syntax):
    """`variables` pairs each with its keyword: none for the item, then at, previous and next."""

    variables: tuple[tuple[str, Name], ...]
    condition: Expr


@syntax
class Window(Clause):
    """`kind` is tumbling or sliding."""

    kind: str
    variable: Name
    source: Expr
    start: WindowCondition
    end: WindowCondition | None = None
    only_end: bool = False
    type: SequenceType | None = None


# Declarations


@syntax
class ModuleImport(Syntax):
    prefix: str | None
    uri: str
    locations: tuple[str, ...]


@syntax
class ContextDeclaration(Syntax):
    value: Expr | None
    type: Syntax | None = None
    external: bool = False


@syntax
class Setting(Syntax):
    """A declaration that holds no expression, such as `declare base-uri "x"`.

    `keyword` follows `declare`. An option or a decimal format may have a `name`. `value` is the
    rest, as XQuery text.
    """

    keyword: str
    value: str
    name: Name | None = None


def bound_variables(clauses: Iterable[Clause]) -> Iterator[Name]:
    """The variables that these clauses bind, in order."""
    for clause in clauses:
        if isinstance(clause, For | Let | Count | Window):
            yield clause.variable
        if isinstance(clause, For) and clause.position:
            yield clause.position
        if isinstance(clause, Window):
            for condition in filter(None, (clause.start, clause.end)):
                yield from (name for _, name in condition.variables)
