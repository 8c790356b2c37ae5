"""Finds the parts of a plan that treat each page by itself. They run on a few pages at a time.

reverse(collection()//a)    becomes    reverse(PageLocal(collection(), $part, $part//a))
count(collection()//a)      becomes    sum(PageLocal(collection(), $part, count($part//a)))
"""

from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import Any

from pagebase.query.engines.columns.plan.nodes import PageLocal, PageLocalClauses, call, is_call
from pagebase.query.language.analysis.effects import is_page_source, reads_pages
from pagebase.query.language.analysis.page_locality import local_clauses, local_source, substituted
from pagebase.query.language.analysis.variables import bound_by, free_in_order
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_PART = Name("page-local", "part")
# Each part can apply these to its own items. The other function then combines the results.
_COMBINED_BY = {"count": "sum", "distinct-values": "distinct-values", "min": "min", "max": "max"}


def split_page_local(node: Any) -> Any:
    if not reads_pages(node) or is_page_source(node):
        return node
    if pages := local_source(node):
        return _in_parts(node, pages)
    match node:
        case tree.Flwor():
            return _split_flwor(node)
        case tree.Call(name, (items,)) if is_call(node, *_COMBINED_BY):
            if not is_page_source(items) and (pages := local_source(items)):
                return call(_COMBINED_BY[name.local], _in_parts(node, pages), like=node)
        # Whatever is evaluated in a loop is left whole, for joins and hoisting to work on.
        case tree.Path() | tree.SimpleMap():
            return replace(node, left=split_page_local(node.left))
        case tree.Filter():
            return replace(node, base=split_page_local(node.base))
    return tree.map_children(node, split_page_local)


def _in_parts(expr: tree.Expr, pages: tree.Call) -> PageLocal:
    return PageLocal(pages, _PART, substituted(expr, pages, tree.Variable(_PART)), span=expr.span)


def _are_regrouped(lets: tuple[tree.Clause, ...], flwor: tree.Flwor) -> bool:
    """After `group by`, even a variable from before the loop has one value for each member."""
    later = list(dropwhile(lambda each: not isinstance(each, tree.GroupBy), flwor.clauses))
    names = [name for clause in lets for name in bound_by(clause)]
    return bool(later) and not free_in_order((*later, flwor.result)).isdisjoint(names)


def _split_flwor(node: tree.Flwor) -> tree.Expr:
    lets = tuple(takewhile(lambda clause: isinstance(clause, tree.Let), node.clauses))
    if lets:
        rest = node.clauses[len(lets) :]
        if (rest and not isinstance(rest[0], tree.For)) or _are_regrouped(lets, node):
            return replace(node, clauses=(*map(split_page_local, lets), *rest))
        body = tree.Flwor(rest, node.result, span=node.span) if rest else node.result
        return tree.Flwor(
            tuple(map(split_page_local, lets)), split_page_local(body), span=node.span
        )
    pages, local = local_clauses(node.clauses)
    if pages is None:
        return replace(node, clauses=(split_page_local(node.clauses[0]), *node.clauses[1:]))
    local = (substituted(local[0], pages, tree.Variable(_PART)), *local[1:])
    later = node.clauses[len(local) :]
    used = free_in_order((*later, node.result))
    exports = tuple(name for clause in local for name in bound_by(clause) if name in used)
    return replace(node, clauses=(PageLocalClauses(pages, _PART, local, exports), *later))
