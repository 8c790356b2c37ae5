"""Merges the prologs of several modules, since the server can import none of the user's files.

The first module's prefixes and settings hold for all. The others are rewritten not to depend on
theirs, or refused where that cannot be done.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionUse, ModuleImport, Setting
from pagebase.query.language.syntax.names import PREDECLARED, Name

_QNAME = Name(names.XS, "QName")
_CODEPOINTS = f"{names.FN}/collation/codepoint"
_REMEDY = "make them agree, or run this without --engine basex"


def bindings_of(module: tree.Module) -> dict[str, str]:
    """The prefixes that the module itself declares."""
    return {
        each.prefix: each.uri
        for each in (module.namespace, *module.prolog)
        if isinstance(each, tree.NamespaceDeclaration | ModuleImport) and each.prefix is not None
    }


def shared_bindings(modules: Sequence[tree.Module]) -> dict[str, str]:
    shared: dict[str, str] = {}
    for module in reversed(modules[1:]):
        shared |= bindings_of(module)
    return shared | PREDECLARED | bindings_of(modules[0])


def under_bindings(module: tree.Module, shared: dict[str, str], *, is_own: bool) -> tree.Module:
    """The module as it must be written where `shared` holds. `is_own` if it is pagebase's."""
    own = PREDECLARED | bindings_of(module)
    clashes = {prefix: uri for prefix, uri in own.items() if shared.get(prefix, uri) != uri}
    if not clashes:
        return module

    def qname(lexical: str) -> tree.Expr:
        uri = clashes[lexical.rpartition(":")[0]]
        parts = tree.Literal("string", uri), tree.Literal("string", lexical)
        return tree.Call(Name(names.FN, "QName"), parts)

    def rewrite(node: Any) -> Any:
        match node:
            case tree.DirectElement(name, attributes):
                used = [name, *(each.name for each in attributes if each.name.prefix)]
                needed = {each.prefix: each.uri for each in used if each.prefix in clashes}
                return replace(node, namespaces=tuple((needed | dict(node.namespaces)).items()))
            case tree.Computed(_, Name() as name) if name.prefix and name.prefix in clashes:
                return replace(node, name=qname(str(name)))
            case tree.Call(name, (tree.Literal("string", text),)) if name == _QNAME:
                return qname(text) if text.rpartition(":")[0] in clashes else node
        if not is_own and _resolves_prefixes(node):
            subject = f"the prefix {min(clashes)}" if min(clashes) else "the default namespace"
            raise tree.error_at(
                node, f"this computes a name, and modules differ on {subject}: {_REMEDY}"
            )
        return node

    return tree.transform(module, rewrite)


def _resolves_prefixes(node: tree.Syntax) -> bool:
    match node:
        case tree.Computed("element" | "attribute", tree.Expr()):
            return True
        case tree.TypeOperation("cast" | "castable", _, type):
            return type.item == tree.AtomicType(_QNAME)
    return isinstance(node, FunctionUse) and node.name == _QNAME


def shared_settings(modules: Sequence[tree.Module]) -> list[Setting]:
    """Of the user's modules. Options are dropped: BaseX's own can reach files."""
    declared = [
        {(each.keyword, each.name): each for each in module.prolog if isinstance(each, Setting)}
        for module in modules
    ]
    shared = []
    for key, setting in {key: each for own in declared for key, each in own.items()}.items():
        if setting.keyword in ("option", "base-uri"):
            continue
        # The text is passed on as it stands, so the server must not be able to read it otherwise.
        if "(:" in re.sub(r"\"[^\"]*\"|'[^']*'", "", setting.value):
            raise tree.error_at(setting, "for BaseX, move the comment out of this declaration")
        if setting.keyword == "default collation":
            if setting.value[1:-1] != _CODEPOINTS:
                raise tree.error_at(
                    setting, "on BaseX, name the collation in each call and `order by`"
                )
            continue
        affected = [
            own.get(key)
            for module, own in zip(modules, declared, strict=True)
            if key in own or (not setting.name and _depends_on(module, setting))
        ]
        if any(each != setting for each in affected):
            raise tree.error_at(setting, f"modules differ on this setting: {_REMEDY}")
        shared.append(setting)
    return shared


def _depends_on(module: tree.Module, setting: Setting) -> bool:
    if setting.keyword.endswith("decimal-format"):
        wanted = Name(names.FN, "format-number")
        return any(isinstance(n, FunctionUse) and n.name == wanted for n in tree.walk(module))
    return any(isinstance(n, tree.DirectElement | tree.Computed) for n in tree.walk(module))
