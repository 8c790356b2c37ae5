"""Makes the standard ways to find an element by id, and to resolve a link, work on HTML.

id('footer')                   becomes    pb:element-with-id('footer', .)
resolve-uri($h, base-uri())    becomes    resolve-uri($h, pb:base-uri(.))

Elsewhere base-uri() stays the page's URL, by which queries tell their pages apart.
"""

import re
from dataclasses import replace
from typing import Any

from pagebase.query.language.rewrites.references import on_context_item
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionReference
from pagebase.query.language.syntax.names import Name

ID_FUNCTIONS = Name(names.FN, "id"), Name(names.FN, "element-with-id")
_WITH_ID = Name(names.PB, "element-with-id")
_RESOLVERS = Name(names.FN, "resolve-uri"), Name(names.PB, "resolve-url")
_BASE_URI = Name(names.FN, "base-uri")
_MENTION = re.compile(r"(id|base-uri)\s*[(#]")


def follow_html(module: tree.Module) -> tree.Module:
    # A name has no escapes, so text without these words has no such call.
    if module.span and not _MENTION.search(module.span.text):
        return module
    return tree.transform(module, _redirected)


def _redirected(node: Any) -> Any:
    match node:
        case tree.Call(name, (_, _)) | FunctionReference(name, 2) if name in ID_FUNCTIONS:
            return replace(node, name=_WITH_ID)
        case tree.Call(name, (ids,)) if name in ID_FUNCTIONS:
            return tree.Call(_WITH_ID, (ids, tree.ContextItem(span=node.span)), span=node.span)
        case FunctionReference(name, 1) if name in ID_FUNCTIONS:
            return on_context_item(_WITH_ID, 1, node)
        case tree.Call(name, (link, base)) if name in _RESOLVERS:
            return replace(node, arguments=(link, _base_of_links(base)))
    return node


def _base_of_links(base: tree.Expr) -> tree.Expr:
    match base:
        case tree.Call(name, () | (_,) as given) if name == _BASE_URI:
            node = given or (tree.ContextItem(span=base.span),)
            return tree.Call(Name(names.PB, "base-uri"), node, span=base.span)
        case tree.Path() | tree.SimpleMap():
            return replace(base, right=_base_of_links(base.right))
    return base
