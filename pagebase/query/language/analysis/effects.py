"""What an expression does besides giving a value: it may make nodes, or list the stored pages.

Each answer is kept with its node, since planning and evaluating ask many times.
"""

from pagebase.query.language.library.functions import FUNCTIONS, PAGE_SOURCES
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ARRAY, FN, MAP, MATH, PB, XS, Name


def standard_functions(locals: str) -> frozenset[Name]:
    return frozenset(Name(FN, local) for local in locals.split())


_BUILT_IN = frozenset({FN, XS, MAP, ARRAY, MATH, PB})
_RUN_ANY_CODE = standard_functions("function-lookup load-xquery-module transform")
_MAKE_NODES = standard_functions("analyze-string json-to-xml parse-xml parse-xml-fragment") | {
    name for name, function in FUNCTIONS.items() if function.makes_nodes
}
_MAY_CONSTRUCT = (tree.DirectElement, tree.Computed, extended.DynamicCall)


def function_of(node: tree.Syntax) -> Name | None:
    """The function that this very node calls or refers to."""
    return node.name if isinstance(node, extended.FunctionUse) else None


def is_opaque(function: Name) -> bool:
    """Whether it runs a user's code, which may do anything."""
    return function.uri not in _BUILT_IN or function in _RUN_ANY_CODE


def constructs(node: tree.Syntax) -> bool:
    """Whether it may make nodes, so that two evaluations differ. A plan's node can say so."""
    found: bool | None = node.__dict__.get("constructs")
    if found is None:
        function = function_of(node)
        found = node.__dict__["constructs"] = (
            isinstance(node, _MAY_CONSTRUCT)
            or getattr(node, "makes_nodes", False)
            or (function is not None and (function in _MAKE_NODES or is_opaque(function)))
            or any(map(constructs, tree.children(node)))
        )
    return found


def is_page_source(node: tree.Syntax) -> bool:
    """Whether it is a call that gives every page of a collection."""
    return isinstance(node, tree.Call) and node.name in PAGE_SOURCES


def reads_pages(node: tree.Syntax) -> bool:
    """Whether a page source is written in it. Declared functions are not followed."""
    found: bool | None = node.__dict__.get("reads_pages")
    if found is None:
        found = is_page_source(node) or any(map(reads_pages, tree.children(node)))
        node.__dict__["reads_pages"] = found
    return found
