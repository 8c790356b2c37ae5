"""Resolves the URL of a stored page against the base URI that its module declares.

doc($url)    becomes    doc($url ! head((pb:resolve-url(., BASE), .)))
"""

from dataclasses import replace
from typing import Any

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    FunctionReference,
    InlineFunction,
    Placeholder,
    Setting,
)
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source

_READ_A_PAGE = Name(names.FN, "doc"), Name(names.FN, "doc-available"), Name(names.PB, "is-stored")
_URL = Name("urn:pagebase:base-uri", "url")


def resolve_page_urls(module: tree.Module) -> tree.Module:
    declared = [d for d in module.prolog if isinstance(d, Setting) and d.keyword == "base-uri"]
    if not declared:
        return module
    base = parse(Source(declared[0].value)).body
    assert base is not None

    def resolved(url: tree.Expr) -> tree.Expr:
        own = tree.ContextItem()
        absolute = tree.Call(Name(names.PB, "resolve-url"), (own, base), span=url.span)
        return tree.SimpleMap(
            url, tree.Call(Name(names.FN, "head"), (tree.Sequence((absolute, own)),))
        )

    def rewrite(node: Any) -> Any:
        match node:
            case tree.Call(name, (Placeholder(),)) | FunctionReference(name, 1) if (
                name in _READ_A_PAGE
            ):
                call = tree.Call(name, (resolved(tree.Variable(_URL)),), span=node.span)
                return InlineFunction((tree.Parameter(_URL),), call, span=node.span)
            case tree.Call(name, (url,)) if name in _READ_A_PAGE:
                return replace(node, arguments=(resolved(url),))
        return node

    return tree.transform(module, rewrite)
