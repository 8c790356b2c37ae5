"""Finds the parts of a plan that treat each page by itself. They run on a few pages at a time.

reverse(collection()//a)    becomes    reverse(PageLocal(collection(), $part, $part//a))
count(collection()//a)      becomes    sum(PageLocal(collection(), $part, count($part//a)))
"""

from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import Any

from pagebase.query.engines.columns.plan.nodes import (
    FOCUS,
    LAST,
    POSITION,
    PageLocal,
    PageLocalClauses,
    Windows,
    bound_by,
    call,
    facts,
    gives_nodes,
    is_call,
    is_page_source,
    is_plain_test,
)
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_PART = Name("page-local", "part")
# Each part can apply these to its own items. The other function then combines the results.
_COMBINED_BY = {"count": "sum", "distinct-values": "distinct-values", "min": "min", "max": "max"}


def split_page_local(node: Any) -> Any:
    if not facts(node).reads_pages or is_page_source(node):
        return node
    if found := _over_part(node):
        return PageLocal(found[0], _PART, found[1], span=node.span)
    match node:
        case tree.Flwor():
            return _split_flwor(node)
        case tree.Call(name, (items,)) if is_call(node, *_COMBINED_BY):
            if not is_page_source(items) and (found := _over_part(items)):
                body = replace(node, arguments=(found[1],))
                each = PageLocal(found[0], _PART, body, span=node.span)
                return call(_COMBINED_BY[name.local], each, like=node)
        # Whatever is evaluated in a loop is left whole, for joins and hoisting to work on.
        case tree.Path() | tree.SimpleMap():
            return replace(node, left=split_page_local(node.left))
        case tree.Filter():
            return replace(node, base=split_page_local(node.base))
    return tree.map_children(node, split_page_local)


def _is_local(node: tree.Syntax) -> bool:
    return not facts(node).reads_pages


def _is_uncounted(expr: tree.Expr) -> bool:
    return _is_local(expr) and not facts(expr).free & {POSITION, LAST}


def _over_part(node: tree.Syntax) -> tuple[tree.Expr, tree.Expr] | None:
    """The pages that an expression runs through in order, and the expression for some of them."""
    match node:
        case tree.Call() if is_page_source(node) and all(map(_is_local, node.arguments)):
            return node, tree.Variable(_PART)
        case tree.Path(left, right) if _is_uncounted(right) and _stays_in_page(left):
            # The results are sorted as a whole, so they must not be nodes of other pages.
            if (_never_leaves(right) or _gives_no_stored_node(right)) and (
                found := _over_part(left)
            ):
                return found[0], replace(node, left=found[1])
        case tree.SimpleMap(left, right) if _is_uncounted(right):
            if found := _over_part(left):
                return found[0], replace(node, left=found[1])
        case tree.Filter(base, predicate) if _is_local(predicate) and is_plain_test(predicate):
            if found := _over_part(base):
                return found[0], replace(node, base=found[1])
        case tree.Flwor(clauses, result) if _is_local(result):
            if (start := _local_clauses(clauses)) and len(start[1]) == len(clauses):
                return start[0], replace(node, clauses=start[1])
    return None


def _stays_in_page(expr: tree.Expr) -> bool:
    """Whether each part's items are nodes of its own pages."""
    match expr:
        case tree.Path(left, right):
            return _stays_in_page(left) and _never_leaves(right) and gives_nodes(right)
        case tree.Filter(base):
            return _stays_in_page(base)
    return is_page_source(expr)


def _never_leaves(expr: tree.Expr) -> bool:
    """Whether an expression can reach no stored node outside its context's page."""
    match expr:
        case tree.Step():
            return True
        case tree.Path(left, right) | tree.SetOperation(_, left, right):
            return _never_leaves(left) and _never_leaves(right)
        case tree.Filter(base):
            return _never_leaves(base)
    return facts(expr).free <= {FOCUS} and not any(is_call(n, "doc") for n in tree.walk(expr))


def _gives_no_stored_node(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.MapConstructor | tree.DirectElement) or (
        isinstance(expr, tree.Call) and is_plain_test(expr) and not gives_nodes(expr)
    )


def _local_clauses(
    clauses: tuple[tree.Clause, ...],
) -> tuple[tree.Expr, tuple[tree.Clause, ...]] | None:
    first = clauses[0]
    if not isinstance(first, tree.For) or first.position or first.allowing_empty:
        return None
    if not (found := _over_part(first.source)):
        return None
    kinds = (tree.For, tree.Let, tree.Where, Windows)
    rest = takewhile(lambda clause: isinstance(clause, kinds) and _is_local(clause), clauses[1:])
    return found[0], (replace(first, source=found[1]), *rest)


def _are_regrouped(lets: tuple[tree.Clause, ...], flwor: tree.Flwor) -> bool:
    """After `group by`, even a variable from before the loop has one value for each member."""
    later = list(dropwhile(lambda each: not isinstance(each, tree.GroupBy), flwor.clauses))
    names = [name for clause in lets for name in bound_by(clause)]
    return bool(later) and not all(
        facts(part).free.isdisjoint(names) for part in (*later, flwor.result)
    )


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
    if not (start := _local_clauses(node.clauses)):
        return replace(node, clauses=(split_page_local(node.clauses[0]), *node.clauses[1:]))
    pages, local = start
    later = node.clauses[len(local) :]
    used = frozenset[Name]().union(*(facts(part).free for part in (*later, node.result)))
    exports = tuple(name for clause in local for name in bound_by(clause) if name in used)
    return replace(node, clauses=(PageLocalClauses(pages, _PART, local, exports), *later))
