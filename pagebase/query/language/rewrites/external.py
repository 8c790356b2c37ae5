"""Refuses the functions that could reach files whatever limits an engine is given."""

from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import FunctionUse
from pagebase.query.language.syntax.names import FN, Name

EXTERNAL_FUNCTIONS = ("transform", "function-lookup", "load-xquery-module")
EXTERNAL_NAMES = {Name(FN, local) for local in EXTERNAL_FUNCTIONS}


def refuse_external_functions(module: tree.Module) -> tree.Module:
    if not module.may_name(*EXTERNAL_FUNCTIONS):
        return module
    for node in tree.walk(module):
        if isinstance(node, FunctionUse) and node.name in EXTERNAL_NAMES:
            reason = f"{node.name.local}() can reach files and the network"
            raise tree.error_at(node, f"{reason}, so it needs --allow-external")
    return module
