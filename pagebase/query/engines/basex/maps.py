"""Makes BaseX's maps keep their keys in order, since that is the order of a row's columns.

A map with several entries gets one more, which lists its keys. Whatever could see that entry is
replaced by a function of host.xq, as is whatever takes a map of options.
"""

from dataclasses import replace
from typing import Any

from pagebase.query.engines.basex.functions import HOST
from pagebase.query.engines.shared.building import temporary
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import CollectionType, FunctionUse, Placeholder, Switch
from pagebase.query.language.syntax.names import PREDECLARED, Name

_ORDER = tree.Variable(Name(HOST, "order"))
_STAND_INS = {
    **{
        Name(names.MAP, local): Name(HOST, f"map-{local}")
        for local in ("keys", "size", "for-each", "merge", "put", "remove", "find")
    },
    **{
        Name(names.FN, local): Name(HOST, local)
        for local in ("deep-equal", "serialize", "parse-json", "json-doc", "json-to-xml")
    },
}


def keep_key_order(node: Any) -> Any:
    match node:
        case tree.MapConstructor((_, _, *_)):
            return _with_order(node)
        case tree.Lookup(base, None):
            return tree.Call(Name(HOST, "members"), (base,), span=node.span)
        case tree.TypeOperation("instance", operand, type) if _names_entries(type):
            return replace(node, operand=_plain(operand))
        case Switch("typeswitch") if any(_names_entries(t) for c in node.cases for t in c.tests):
            return _typeswitch_on_plain(node)
        case tree.Call(name, arguments) if _is_foreign(name):
            return replace(node, arguments=tuple(map(_plain, arguments)))
    if isinstance(node, FunctionUse) and node.name in _STAND_INS:
        return replace(node, name=_STAND_INS[node.name])
    declared = getattr(node, "type", None)
    if isinstance(declared, tree.Syntax) and _names_entries(declared):
        return replace(node, type=tree.transform(declared, _any_map))
    return node


def _with_order(node: tree.MapConstructor) -> tree.Expr:
    """map { K: V, ... }    becomes    let $k := K return map { $k: V, ..., ORDER: ($k, ...) }"""
    lets, entries = [], []
    for number, entry in enumerate(node.entries):
        if not isinstance(entry.key, tree.Literal):
            key = tree.Call(Name(names.FN, "data"), (entry.key,))
            lets.append(tree.Let(temporary(f"key-{number}"), key))
            entry = replace(entry, key=tree.Variable(lets[-1].variable))
        entries.append(entry)
    order = tree.MapEntry(_ORDER, tree.Sequence(tuple(entry.key for entry in entries)))
    ordered = replace(node, entries=(*entries, order))
    return tree.Flwor(tuple(lets), ordered, span=node.span) if lets else ordered


def _typeswitch_on_plain(node: Switch) -> tree.Expr:
    """The cases test the value without its order, and their variables hold it with."""
    whole = tree.Variable(temporary("operand"))
    cases = tuple(
        replace(case, result=tree.Flwor((tree.Let(case.variable, whole),), case.result))
        if case.variable
        else case
        for case in node.cases
    )
    switch = replace(node, operand=_plain(whole), cases=cases)
    return tree.Flwor((tree.Let(whole.name, node.operand),), switch, span=node.span)


def _plain(value: tree.Expr) -> tree.Expr:
    if isinstance(value, tree.Literal | Placeholder):
        return value
    return tree.Call(Name(HOST, "plain"), (value,), span=value.span)


def _is_foreign(name: Name) -> bool:
    """Whether it is one of BaseX's own functions, or one that takes options and has no stand-in."""
    is_known = name.uri.startswith("urn:pagebase:") or name.uri in PREDECLARED.values()
    return not is_known or name == Name(names.FN, "xml-to-json")


def _names_entries(type: tree.Syntax) -> bool:
    return any(_any_map(part) is not part for part in tree.walk(type))


def _any_map(type: tree.Syntax) -> tree.Syntax:
    if isinstance(type, CollectionType) and type.kind == "map" and type.members:
        return replace(type, members=())
    return type
