"""`try` and `error()` in a plan."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ERR, Name

CODE, DESCRIPTION, VALUE = (Name(ERR, local) for local in ("code", "description", "value"))


@tree.syntax
class Raise(tree.Expr):
    """A call of `error()`. Only a `catch` that asks evaluates the arguments.

    One in the library has None, since Saxon words it.
    """

    arguments: tuple[tree.Expr, ...] | None


def lower_try(
    node: extended.Try, names: Mapping[Name, Name], lower: Callable[[Any, Any], Any]
) -> extended.Try:
    """The variables of a `catch` keep their names."""
    inner = {**names, CODE: CODE, DESCRIPTION: DESCRIPTION, VALUE: VALUE}
    catches = tuple(replace(catch, result=lower(catch.result, inner)) for catch in node.catches)
    return replace(node, body=lower(node.body, names), catches=catches)
