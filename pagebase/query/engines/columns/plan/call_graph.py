"""Which declared functions are recursive."""

from collections.abc import Mapping
from typing import Any

from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name


def recursive_functions(declared: Mapping[tuple[Name, int | None], Any]) -> set[int]:
    """The ids of the declarations that lead back to themselves. `declared` holds them first."""
    callees = {
        key: {
            (node.name, node.arity)
            for node in tree.walk(declaration)
            if isinstance(node, extended.FunctionUse) and (node.name, node.arity) in declared
        }
        for key, (declaration, _) in declared.items()
        if key[1] is not None
    }
    found = set()
    for key, direct in callees.items():
        reached, pending = set(direct), list(direct)
        while pending and key not in reached:
            new = callees[pending.pop()] - reached
            reached |= new
            pending += new
        if key in reached:
            found.add(id(declared[key][0]))
    return found
