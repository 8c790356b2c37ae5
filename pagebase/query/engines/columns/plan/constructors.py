"""Gives each constructor the namespaces that hold where it is written."""

from dataclasses import replace
from typing import Any

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import FN, PREDECLARED

_Bindings = tuple[tuple[str, str], ...]


@tree.syntax
class Constructor(tree.Computed):
    """`namespaces` are those of the direct constructors around it, which an element inherits.

    `prefixes` are all that a computed name may use.
    """

    namespaces: _Bindings = ()
    prefixes: _Bindings = ()


def with_namespaces(node: tree.DirectElement | tree.Computed, module: tree.Module) -> tree.Expr:
    """Outer constructors come first: each hands its namespaces on to the next ones within it."""
    namespaces: _Bindings = getattr(node, "namespaces", ())
    if namespaces:
        node = tree.map_children(node, lambda child: _inheriting(child, namespaces))
    if isinstance(node, tree.DirectElement):
        return replace(node, content=tuple(map(_never_nested, node.content)))
    if node.kind == "namespace":
        raise Declined("a computed namespace constructor", node.span)
    prefixes = PREDECLARED | _declared_in(module) | dict(namespaces)
    return Constructor(
        node.kind, node.name, node.content, namespaces, (*prefixes.items(),), span=node.span
    )


def _never_nested(part: tree.Expr) -> tree.Expr:
    """An inlined function's constructor must not look as if it were written here."""
    if isinstance(part, tree.Call) and part.name.uri != FN:
        return tree.Sequence((part,), span=part.span)
    return part


def _declared_in(module: tree.Module) -> dict[str, str]:
    return {
        each.prefix: each.uri
        for each in (module.namespace, *module.prolog)
        if isinstance(each, tree.NamespaceDeclaration | extended.ModuleImport)
        and each.prefix is not None
    }


def _inheriting(node: Any, outer: _Bindings) -> Any:
    if isinstance(node, tree.DirectElement):
        return replace(node, namespaces=(*dict((*outer, *node.namespaces)).items(),))
    if isinstance(node, tree.Computed):
        return Constructor(node.kind, node.name, node.content, outer, span=node.span)
    return tree.map_children(node, lambda child: _inheriting(child, outer))
