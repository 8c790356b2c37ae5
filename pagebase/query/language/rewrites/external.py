"""Refuses the functions that could reach files whatever limits an engine is given."""

from pagebase.errors import QueryError
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionReference

EXTERNAL_FUNCTIONS = ("transform", "function-lookup", "load-xquery-module")


def refuse_external_functions(module: tree.Module) -> tree.Module:
    # A name has no escapes, so text without these words has no such call.
    if module.span and not any(word in module.span.source.text for word in EXTERNAL_FUNCTIONS):
        return module
    for node in tree.walk(module):
        if (
            isinstance(node, tree.Call | FunctionReference)
            and node.name.uri == names.FN
            and node.name.local in EXTERNAL_FUNCTIONS
        ):
            raise QueryError(
                f"{node.name.local}() can reach files and the network, "
                "so it needs --allow-external",
                position=node.span.position if node.span else None,
            )
    return module
