"""The names of a plan's variables, each of which is bound in one place."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_S = TypeVar("_S", bound=tree.Syntax)
_numbers = count()


def fresh_variable(local: str) -> tree.Variable:
    return tree.Variable(Name(f"#made-{next(_numbers)}", local))


def copied(node: _S) -> _S:
    """The same, with new names for the variables that it binds."""
    names = {name: name for name in free_variables(node)}

    def copy(value: Any) -> Any:
        if isinstance(value, Name) and value.uri.startswith("#"):
            if value not in names:
                names[value] = fresh_variable(value.local).name
            return names[value]
        if isinstance(value, tree.Syntax):
            fields: tuple[str, ...] = value.__match_args__
            return replace(value, **{field: copy(getattr(value, field)) for field in fields})
        return tuple(map(copy, value)) if type(value) is tuple else value

    result: _S = copy(node)
    return result


def substitute(node: Any, values: Mapping[Name, tree.Expr]) -> Any:
    """Writes each value for its variable. No value may read the focus where that has changed."""
    if free_variables(node).isdisjoint(values):
        return node
    if isinstance(node, tree.Variable):
        return values[node.name]
    return tree.map_children(node, lambda child: substitute(child, values))


def within(clauses: Any, result: tree.Expr) -> tree.Expr:
    """A FLWOR, unless there is no clause."""
    return tree.Flwor(tuple(clauses), result) if clauses else result
