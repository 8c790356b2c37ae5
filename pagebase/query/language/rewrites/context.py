"""Starts each path that has no context from the stored pages.

    //h1    becomes    collection()//h1

Inside a loop or a function that would hide a forgotten variable, so there it is an error.
"""

from dataclasses import replace
from typing import Any

from pagebase.errors import QueryError
from pagebase.query.language.rewrites.html import ID_FUNCTIONS
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import ContextDeclaration, InlineFunction, Window
from pagebase.query.language.syntax.names import Name

_COLLECTION = Name(names.FN, "collection")
_NEEDS_FOCUS = (tree.Root, tree.ContextItem, tree.Step)
_LONGEST_QUOTE = 60

# What encloses an expression, if a path needs its own start there: a word for it, and the
# variable that the path was most likely meant to start from.
_Enclosure = tuple[str, str] | None


def start_paths_from_collection(module: tree.Module) -> tree.Module:
    if any(isinstance(declaration, ContextDeclaration) for declaration in module.prolog):
        return module
    started: tree.Module = _start(module, None)
    return started


def _start(node: Any, enclosure: _Enclosure) -> Any:
    """Visits only what is evaluated without a focus: no predicate, and no right side of a path."""
    match node:
        case tree.Literal() | tree.Variable() | tree.DirectText():
            return node
        case tree.Lookup(base=tree.ContextItem()):
            return node
        case tree.Call(name, (_,)) if name in ID_FUNCTIONS and not enclosure:
            return tree.Path(tree.Call(_COLLECTION, (), span=node.span), node, span=node.span)
        case tree.Root() | tree.ContextItem() | tree.Step():
            if enclosure:
                raise _no_context(node, node, enclosure)
            pages = tree.Call(_COLLECTION, (), span=node.span)
            return tree.Path(pages, node, span=node.span) if isinstance(node, tree.Step) else pages
        case tree.Path() | tree.SimpleMap():
            if enclosure and isinstance(first := _first_step(node), _NEEDS_FOCUS):
                raise _no_context(first, node, enclosure)
            left = _start(node.left, enclosure)
            return node if left is node.left else type(node)(left, node.right, span=node.span)
        case tree.Filter():
            base = _start(node.base, enclosure)
            return node if base is node.base else replace(node, base=base)
        case tree.FunctionDeclaration() | InlineFunction():
            enclosure = ("function", str(node.parameters[0].name) if node.parameters else "page")
        case tree.Flwor() | tree.Quantified():
            return _start_in_loop(node, enclosure)
        case Window():
            inside = ("loop", str(node.variable))
            return tree.map_children(
                node, lambda child: _start(child, enclosure if child is node.source else inside)
            )
    return tree.map_children(node, lambda child: _start(child, enclosure))


def _start_in_loop(loop: tree.Expr, enclosure: _Enclosure) -> tree.Expr:
    def start_part(part: tree.Syntax) -> Any:
        nonlocal enclosure
        started = _start(part, enclosure)
        if isinstance(part, tree.For | Window):
            enclosure = ("loop", str(part.variable))
        return started

    return tree.map_children(loop, start_part)


def _first_step(path: tree.Expr) -> tree.Expr:
    while isinstance(path, tree.Path):
        path = path.left
    return path


def _no_context(first: tree.Expr, path: tree.Expr, enclosure: tuple[str, str]) -> QueryError:
    construct, variable = enclosure
    text = path.span.text if path.span else ""
    if len(text) > _LONGEST_QUOTE or "\n" in text:
        text = text[:_LONGEST_QUOTE].partition("\n")[0] + "..."
    if isinstance(first, tree.Step):
        text = "/" + text
    elif isinstance(first, tree.ContextItem):
        text = text.removeprefix(".")
    elif text == "/":
        text = ""
    return tree.error_at(
        path,
        f"inside a {construct}, a path must say where it starts: write ${variable}{text}, "
        f"or collection(){text} for all pages",
        "XPDY0002",
    )
