"""The syntax tree. Names are resolved, and abbreviations are expanded:

`a//b` is `a/descendant-or-self::node()/b`, `a || b` and `a => f()` are function calls, `..` and
`@a` are steps, and parentheses leave no node: `(b)[1]` is a Filter, `b[1]` a Step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import is_
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

from pagebase.errors import QueryError
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.source import Span

_T = TypeVar("_T")
_S = TypeVar("_S", bound="Syntax")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def syntax(cls: type[_T]) -> type[_T]:
    """A frozen dataclass with the methods of Syntax. To generate its own would slow each start."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` works one out.
    made: Any = dataclass(init=False, repr=False, eq=False)(cls)
    made._defaults = {it.name: it.default for it in fields(made) if it.default is not MISSING}
    return cls


@syntax
class Syntax:
    """Any node. One that a rewrite made up has no span, and equal nodes may differ in theirs."""

    span: Span | None = field(default=None, kw_only=True)

    if not TYPE_CHECKING:

        def __init__(self, *values, **named):
            own, known = self.__dict__, self.__dataclass_fields__.keys()
            own.update(self._defaults)
            own.update(zip(self.__match_args__, values), **named)  # noqa: B905
            if own.keys() != known or len(values) > len(self.__match_args__):
                raise TypeError(f"{type(self).__name__} takes {', '.join(known)}")

        def __setattr__(self, name, value):
            raise FrozenInstanceError(name)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and _values(self) == _values(other))

    def __hash__(self) -> int:
        return hash(_values(self))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={self.__dict__[name]!r}" for name in _fields(self))
        return f"{type(self).__name__}({shown})"


class Expr(Syntax):
    pass


class Clause(Syntax):
    pass


def error_at(node: Syntax, message: str, code: str | None = None) -> QueryError:
    return QueryError(message, code, node.span.position if node.span else None)


def _fields(node: Syntax) -> tuple[str, ...]:
    return node.__match_args__


def _values(node: Syntax) -> tuple[Any, ...]:
    return tuple(map(node.__dict__.__getitem__, node.__match_args__))


def children(node: Syntax) -> list[Syntax]:
    """Kept with the node, since planning a query asks many times."""
    found: list[Syntax] | None = node.__dict__.get("children")
    if found is None:
        found = []
        for name in _fields(node):
            value = node.__dict__[name]
            if type(value) is tuple:
                found += [member for member in value if isinstance(member, Syntax)]
            elif isinstance(value, Syntax):
                found.append(value)
        node.__dict__["children"] = found
    return found


def walk(node: Syntax) -> Iterator[Syntax]:
    """The node and everything below it, parents first."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += reversed(children(current))


def map_children(node: _S, change: Callable[[Any], Any]) -> _S:
    """The node with `change` applied to each child; the same object if nothing changed."""
    old = children(node)
    new = list(map(change, old))
    if all(map(is_, new, old)):
        return node
    remaining = iter(new)
    copy = object.__new__(type(node))
    copy.__dict__["span"] = node.span
    for name in _fields(node):
        value = node.__dict__[name]
        if type(value) is tuple:
            value = tuple([next(remaining) if isinstance(m, Syntax) else m for m in value])
        elif isinstance(value, Syntax):
            value = next(remaining)
        copy.__dict__[name] = value
    return copy


def transform(node: _S, rule: Callable[[Any], Any]) -> _S:
    """Apply `rule` to every node, children first."""
    result: _S = rule(map_children(node, lambda child: transform(child, rule)))
    return result


# Tests and types


@syntax
class NameTest(Syntax):
    """None is a wildcard: `*` has neither part, `*:a` has no uri."""

    uri: str | None
    local: str | None


@syntax
class KindTest(Syntax):
    """`kind` is the keyword, such as `text` or `document-node`."""

    kind: str
    name: Name | None = None
    type_name: Name | None = None
    nillable: bool = False
    root_test: KindTest | None = None


@syntax
class AtomicType(Syntax):
    name: Name


@syntax
class AnyItem(Syntax):
    pass


@syntax
class SequenceType(Syntax):
    """`item` is None for `empty-sequence()`. `occurrence` is empty, `?`, `*` or `+`."""

    item: Syntax | None
    occurrence: str = ""


# Expressions


@syntax
class Literal(Expr):
    """`type` is string, integer, decimal or double. A string's `text` has its escapes expanded."""

    type: str
    text: str


@syntax
class Variable(Expr):
    name: Name


@syntax
class ContextItem(Expr):
    pass


@syntax
class Root(Expr):
    """A leading `/`."""


@syntax
class Sequence(Expr):
    items: tuple[Expr, ...]


@syntax
class Range(Expr):
    left: Expr
    right: Expr


@syntax
class Binary(Expr):
    """`operator` is as written, except that `|` is `union`."""

    operator: str
    left: Expr
    right: Expr


class Arithmetic(Binary):
    pass


class GeneralComparison(Binary):
    pass


class ValueComparison(Binary):
    pass


class NodeComparison(Binary):
    pass


class Logical(Binary):
    pass


class SetOperation(Binary):
    pass


@syntax
class Unary(Expr):
    operator: str
    operand: Expr


@syntax
class Path(Expr):
    """`left/right`. Chains nest to the left."""

    left: Expr
    right: Expr


@syntax
class Step(Expr):
    axis: str
    test: NameTest | KindTest
    predicates: tuple[Expr, ...] = ()


EVERYTHING_BELOW = Step("descendant-or-self", KindTest("node"))
"""The step that `//` stands for."""


@syntax
class Filter(Expr):
    base: Expr
    predicate: Expr


@syntax
class SimpleMap(Expr):
    left: Expr
    right: Expr


@syntax
class Call(Expr):
    name: Name
    arguments: tuple[Expr, ...]

    @property
    def arity(self) -> int:
        return len(self.arguments)


@syntax
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@syntax
class TypeOperation(Expr):
    """`operator` is cast, castable, instance or treat."""

    operator: str
    operand: Expr
    type: SequenceType


@syntax
class Lookup(Expr):
    """`base?key`. `?a` has the context item as its base and a string as its key; `?*` no key."""

    base: Expr
    key: Expr | None


# FLWOR. A clause that binds several variables becomes one clause for each.


@syntax
class For(Clause):
    variable: Name
    source: Expr
    position: Name | None = None
    type: SequenceType | None = None
    allowing_empty: bool = False


@syntax
class Let(Clause):
    variable: Name
    value: Expr
    type: SequenceType | None = None


@syntax
class Where(Clause):
    condition: Expr


@syntax
class Count(Clause):
    variable: Name


@syntax
class GroupKey(Syntax):
    """`group by $k := E` becomes `let $k := data(E) group by $k`."""

    variable: Name
    collation: str | None = None


@syntax
class GroupBy(Clause):
    keys: tuple[GroupKey, ...]


@syntax
class OrderKey(Syntax):
    """`empty_greatest` already reflects the prolog's default."""

    value: Expr
    descending: bool = False
    empty_greatest: bool = False
    collation: str | None = None


@syntax
class OrderBy(Clause):
    keys: tuple[OrderKey, ...]
    stable: bool = False


@syntax
class Flwor(Expr):
    clauses: tuple[Clause, ...]
    result: Expr


@syntax
class Quantified(Expr):
    """`quantifier` is some or every."""

    quantifier: str
    bindings: tuple[For, ...]
    condition: Expr


# Constructors


@syntax
class DirectText(Expr):
    """Literal text in a direct constructor, with escapes expanded and boundary space stripped."""

    text: str


@syntax
class DirectAttribute(Syntax):
    """Each part is DirectText or one enclosed expression."""

    name: Name
    parts: tuple[Expr, ...]


@syntax
class DirectElement(Expr):
    """Each part of `content` is DirectText, a nested constructor or one enclosed expression.

    `namespaces` holds the element's own xmlns attributes, as (prefix, uri).
    """

    name: Name
    attributes: tuple[DirectAttribute, ...]
    content: tuple[Expr, ...]
    namespaces: tuple[tuple[str, str], ...] = ()


@syntax
class Computed(Expr):
    """A computed constructor. `kind` is its keyword; a direct comment or instruction is one too."""

    kind: str
    name: Name | Expr | None
    content: Expr


@syntax
class MapEntry(Syntax):
    key: Expr
    value: Expr


@syntax
class MapConstructor(Expr):
    entries: tuple[MapEntry, ...]


@syntax
class ArrayConstructor(Expr):
    """`[a, b]` has one expression for each member; `array { a }` is `curly` and has one in all."""

    members: tuple[Expr, ...]
    curly: bool = False


# Modules


@syntax
class Annotation(Syntax):
    name: Name
    values: tuple[Literal, ...] = ()


@syntax
class Parameter(Syntax):
    name: Name
    type: SequenceType | None = None


@syntax
class FunctionDeclaration(Syntax):
    """`body` is None for an external function."""

    name: Name
    parameters: tuple[Parameter, ...]
    body: Expr | None
    type: SequenceType | None = None
    annotations: tuple[Annotation, ...] = ()

    @property
    def arity(self) -> int:
        return len(self.parameters)


@syntax
class VariableDeclaration(Syntax):
    """`value` is the default of an external variable."""

    name: Name
    value: Expr | None
    type: SequenceType | None = None
    external: bool = False
    annotations: tuple[Annotation, ...] = ()


@syntax
class NamespaceDeclaration(Syntax):
    """An empty prefix declares the default element namespace."""

    prefix: str
    uri: str


@syntax
class Module(Syntax):
    """A library module has a namespace and no body."""

    prolog: tuple[Syntax, ...]
    body: Expr | None
    namespace: NamespaceDeclaration | None = None

    def may_name(self, *locals: str) -> bool:
        """Saves a walk: a name has no escapes, so text without its letters has no use of it."""
        return not self.span or any(local in self.span.source.text for local in locals)
