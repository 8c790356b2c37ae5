"""Pieces of the trees that rewrites build."""

from collections.abc import Iterable
from dataclasses import replace

from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import Try
from pagebase.query.language.syntax.names import Name

_TEMPORARY = "urn:pagebase:host:temporary"


def temporary(local: str) -> Name:
    """A variable that cannot hide one of the query's."""
    return Name(_TEMPORARY, local)


def correct_try(node: Try) -> Try:
    """Saxon cannot catch an error once a part of the value has been written into a node.

    try { E }    becomes    try { [E]?1 }
    """
    return replace(node, body=_member(tree.ArrayConstructor((node.body,)), 1))


def _member(array: tree.Expr, position: int) -> tree.Expr:
    return tree.Lookup(array, tree.Literal("integer", str(position)))


def unpack(array: Name, variables: Iterable[Name]) -> list[tree.Let]:
    """Binds each variable to the next member of the array."""
    return [
        tree.Let(name, _member(tree.Variable(array), position))
        for position, name in enumerate(variables, start=1)
    ]
