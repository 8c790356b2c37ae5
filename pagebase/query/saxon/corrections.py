"""Rewrites that make Saxon give the specified answer, or pagebase's where none is specified."""

from collections.abc import Iterable
from dataclasses import replace

from pagebase.query.syntax import names, tree
from pagebase.query.syntax.control import bound_variables
from pagebase.query.syntax.extended import Try, Window
from pagebase.query.syntax.names import Name

_TEMPORARY = "urn:pagebase:saxon:temporary"


def temporary(local: str) -> Name:
    """A variable that cannot hide one of the query's."""
    return Name(_TEMPORARY, local)


def correct(node: tree.Syntax) -> tree.Syntax:
    if isinstance(node, Try):
        return correct_try(node)
    return _correct_flwor(node) if isinstance(node, tree.Flwor) else node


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


def _correct_flwor(node: tree.Flwor) -> tree.Flwor:
    clauses: list[tree.Clause] = []
    for index, clause in enumerate(node.clauses):
        if isinstance(clause, tree.OrderBy):
            clauses.append(replace(clause, stable=True))
        elif isinstance(clause, tree.GroupBy):
            clauses += _groups_in_order(clause, temporary(f"arrival-{index}"))
        elif isinstance(clause, Window) and clauses:
            clauses += _window_in_own_loop(clause)
        else:
            clauses.append(clause)
    return replace(node, clauses=tuple(clauses))


def _groups_in_order(clause: tree.GroupBy, arrival: Name) -> list[tree.Clause]:
    """Saxon gives groups in hash order.

    group by $k    becomes    count $n group by $k order by head($n)
    """
    first = tree.Call(Name(names.FN, "head"), (tree.Variable(arrival),))
    return [tree.Count(arrival), clause, tree.OrderBy((tree.OrderKey(first),))]


def _window_in_own_loop(clause: Window) -> list[tree.Clause]:
    """In Saxon, a window over an empty sequence ends the clauses before it too.

    for WINDOW    becomes    for $t in (for WINDOW return [$w, ...]) let $w := $t?1 ...
    """
    variables = list(bound_variables([clause]))
    packed = temporary("window")
    windows = tree.Flwor((clause,), tree.ArrayConstructor(tuple(map(tree.Variable, variables))))
    return [tree.For(packed, windows), *unpack(packed, variables)]
