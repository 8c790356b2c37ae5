"""Casts to xs:QName, whose meaning depends on the namespaces where they are written."""

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import PREDECLARED, XS, Name, is_ncname

_QNAME = tree.AtomicType(Name(XS, "QName"))


def resolved_cast(cast: tree.TypeOperation, module: tree.Module) -> tree.Expr:
    """xs:QName('local:a')    becomes    QName('http://...', 'local:a')"""
    if cast.type.item != _QNAME or cast.operator not in ("cast", "castable"):
        return cast
    match cast:
        case tree.TypeOperation("cast", tree.Literal("string", text) as name):
            prefix, _, local = text.rpartition(":")
            if is_ncname(local) and (uri := _uri_of(prefix, module)) is not None:
                return call("QName", tree.Literal("string", uri), name, like=cast)
        case _ if _uri_of("", module) == "":
            return cast  # Its kernel takes only names without a prefix.
    raise Declined("this cast to xs:QName", cast.span)


def _uri_of(prefix: str, module: tree.Module) -> str | None:
    """None if the prefix is unknown, or does not mean the same throughout the module."""
    uri = PREDECLARED.get(prefix)
    for node in tree.walk(module):
        if isinstance(node, tree.NamespaceDeclaration | extended.ModuleImport):
            uri = node.uri if node.prefix == prefix else uri
        elif isinstance(node, tree.DirectElement) and prefix in dict(node.namespaces):
            return None
    return uri if uri or not prefix else None
