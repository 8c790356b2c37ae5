"""Empties the variables that tell a `catch` where its error arose, as XQuery allows.

An engine would give a place in the program that it was sent, which is not the user's text.
"""

from dataclasses import replace

from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ERR, Name

_PLACES = ("module", "line-number", "column-number", "additional")
_NAMES = tuple(Name(ERR, local) for local in _PLACES)


def empty_error_places(module: tree.Module) -> tree.Module:
    if not (module.may_name("catch") and module.may_name(*_PLACES)):
        return module
    return tree.transform(module, _in_try)


def _in_try(node: tree.Syntax) -> tree.Syntax:
    if not isinstance(node, extended.Try):
        return node
    return replace(node, catches=tuple(map(_in_catch, node.catches)))


def _in_catch(catch: extended.Case) -> extended.Case:
    """catch * { E }    becomes    catch * { let $err:line-number := () return E }"""
    used = {each.name for each in tree.walk(catch.result) if isinstance(each, tree.Variable)}
    lets = tuple(tree.Let(name, tree.Sequence(())) for name in _NAMES if name in used)
    return replace(catch, result=tree.Flwor(lets, catch.result)) if lets else catch
