"""Which expressions treat each page by itself.

An expression is page-local if its value on all pages is its values on each run of them, end to
end. `collection()//a[@href]` is; `(collection()//a)[1]` and `collection()//a/doc(@href)` are not.
Such an expression can run in parts, and a page that gives it nothing can be left out.
"""

from itertools import takewhile
from typing import Any, TypeGuard

from pagebase.query.language.analysis.effects import (
    function_of,
    is_opaque,
    is_page_source,
    reads_pages,
    standard_functions,
)
from pagebase.query.language.analysis.static_types import (
    GIVE_PAGES,
    GIVE_STRINGS_OR_BOOLEANS,
    is_plain_test,
)
from pagebase.query.language.analysis.variables import (
    CONTEXT_ITEM,
    FOCUS,
    counts_focus,
    free_variables,
)
from pagebase.query.language.library.functions import FUNCTIONS
from pagebase.query.language.syntax import extended, tree

MAY_LIST_PAGES = standard_functions("function-lookup") | {
    name for name, function in FUNCTIONS.items() if function.lists_pages
}
DIFFER_BY_RUN = standard_functions(
    """current-date current-dateTime current-time function-lookup generate-id
    random-number-generator trace"""
) | {name for name, function in FUNCTIONS.items() if not function.is_page_local}
"""These give another answer in each process that holds only one run of pages."""

_STAY_IN_TREE = standard_functions("head innermost outermost reverse root tail")
_OF_ONE_TUPLE = (tree.For, tree.Let, tree.Where, extended.Window)


def local_source(expr: tree.Syntax, *, is_closed: bool = False) -> tree.Call | None:
    """The one call that lists the pages of a page-local expression; None for any other.

    A query `is_closed` if no variable, and no function that it calls, gives a node from outside.
    """
    match expr:
        case tree.Call() if is_page_source(expr):
            return None if any(map(reads_pages, expr.arguments)) else expr
        case tree.Path(left, right) if _is_of_one_item(right) and gives_own_nodes(left):
            # A path sorts its nodes and drops repeats, so no two pages may give the same ones.
            if is_closed or _never_leaves(right) or _gives_no_stored_node(right):
                return local_source(left, is_closed=is_closed)
        case tree.SimpleMap(left, right) if _is_of_one_item(right):
            return local_source(left, is_closed=is_closed)
        case tree.Filter(base, predicate) if not reads_pages(predicate):
            if is_plain_test(predicate):
                return local_source(base, is_closed=is_closed)
        case tree.Flwor(clauses, result) if not reads_pages(result):
            source, local = local_clauses(clauses, is_closed=is_closed)
            return source if len(local) == len(clauses) else None
    return None


def local_clauses(
    clauses: tuple[tree.Clause, ...], *, is_closed: bool = False
) -> tuple[tree.Call | None, tuple[tree.Clause, ...]]:
    """The call that lists a FLWOR's pages, and its page-local start, which may be empty."""
    first, *rest = clauses
    if is_plain_loop(first) and (source := local_source(first.source, is_closed=is_closed)):
        local = takewhile(lambda it: isinstance(it, _OF_ONE_TUPLE) and not reads_pages(it), rest)
        return source, (first, *local)
    return None, ()


def is_plain_loop(clause: tree.Clause) -> TypeGuard[tree.For]:
    """Whether it makes one tuple of each item, whatever the other items are."""
    return isinstance(clause, tree.For) and not (clause.position or clause.allowing_empty)


def gives_own_nodes(expr: tree.Expr) -> bool:
    """Whether it lists pages and gives, for each by itself, nodes of that page."""
    match expr:
        case tree.Path(left, right):
            return _is_navigation(right) and gives_own_nodes(left)
        case tree.Filter(base, predicate):
            return is_plain_test(predicate) and gives_own_nodes(base)
    return is_page_source(expr)


def substituted(node: Any, reader: tree.Expr, stand_in: tree.Expr) -> Any:
    """The node with `stand_in` in the place of `reader`, a part of it that reads pages."""
    if node is reader:
        return stand_in
    if not reads_pages(node):
        return node
    return tree.map_children(node, lambda child: substituted(child, reader, stand_in))


def _is_of_one_item(expr: tree.Expr) -> bool:
    return not (reads_pages(expr) or counts_focus(expr))


def _is_navigation(expr: tree.Expr) -> bool:
    """Whether it gives only nodes of the tree of its context node."""
    match expr:
        case tree.Step() | tree.ContextItem() | tree.Root():
            return True
        case tree.Path(left, right) | tree.SetOperation(_, left, right):
            return _is_navigation(left) and _is_navigation(right)
        case tree.Filter(nodes) | tree.TypeOperation("treat", nodes):
            return _is_navigation(nodes)
        case tree.Sequence(parts):
            return all(map(_is_navigation, parts))
        case tree.Call(name, parts) if name in _STAY_IN_TREE:
            return all(map(_is_navigation, parts))
    return expr == CONTEXT_ITEM


def _never_leaves(expr: tree.Expr) -> bool:
    """Whether it gives no node but new ones and those of the page of its context node."""
    match expr:
        case tree.Step():
            return True
        case tree.Path(left, right) | tree.SetOperation(_, left, right):
            return _never_leaves(left) and _never_leaves(right)
        case tree.Filter(base):
            return _never_leaves(base)
    functions = filter(None, map(function_of, tree.walk(expr)))
    return free_variables(expr) <= {FOCUS} and not any(
        function in GIVE_PAGES or is_opaque(function) for function in functions
    )


def _gives_no_stored_node(expr: tree.Expr) -> bool:
    if isinstance(expr, tree.Call):
        return expr.name in GIVE_STRINGS_OR_BOOLEANS
    return isinstance(expr, tree.MapConstructor | tree.DirectElement | tree.Computed)
