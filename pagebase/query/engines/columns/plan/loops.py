"""Rules that spare a FLWOR some of its work."""

from dataclasses import replace
from itertools import count
from typing import Any

from pagebase.query.engines.columns.plan.nodes import Limit, call, is_call
from pagebase.query.language.analysis.effects import is_page_source, reads_pages
from pagebase.query.language.analysis.variables import POSITION, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_numbers = count()
_AT_MOST = frozenset({"<", "<=", "=", "lt", "le", "eq"})


def inline_page_lists(node: Any) -> Any:
    """`let $pages := collection() return $pages//a` becomes `collection()//a`, which splits."""
    if not isinstance(node, tree.Flwor) or any(isinstance(c, tree.GroupBy) for c in node.clauses):
        return node
    first, *rest = node.clauses
    if not (isinstance(first, tree.Let) and _lists_pages(first.value)):
        return node
    if rest and not isinstance(rest[0], tree.For | tree.Let):
        return node
    body = replace(node, clauses=tuple(rest)) if rest else node.result
    variable = tree.Variable(first.variable)
    return inline_page_lists(
        tree.transform(body, lambda each: first.value if each == variable else each)
    )


def _lists_pages(expr: tree.Expr) -> bool:
    return is_page_source(expr) and not free_variables(expr)


def name_order_keys(node: Any) -> Any:
    """`order by f($x)` becomes `let $key := f($x) order by $key`, so that f is page-local."""
    if not isinstance(node, tree.Flwor) or not reads_pages(node):
        return node
    clauses: list[tree.Clause] = []
    for clause in node.clauses:
        if isinstance(clause, tree.OrderBy):
            keys = []
            for key in clause.keys:
                name = Name("order", str(next(_numbers)))
                clauses.append(tree.Let(name, call("data", key.value, like=key.value)))
                keys.append(replace(key, value=tree.Variable(name)))
            clause = replace(clause, keys=tuple(keys))
        clauses.append(clause)
    return replace(node, clauses=tuple(clauses))


def limit_results(node: Any) -> Any:
    """In `(for ... order by ... return R)[position() <= 10]`, most tuples need no R."""
    match node:
        case tree.Filter(tree.Flwor() as flwor, predicate) if _is_sorted(flwor):
            if (most := _last_position(predicate)) is not None:
                return replace(node, base=Limit(flwor, most))
        case tree.Call(_, (tree.Flwor() as flwor, *rest)) if _is_sorted(flwor):
            bounds = [_integer(each) for each in rest]
            if is_call(node, "head") or (is_call(node, "subsequence") and len(rest) == 2):
                if None not in bounds:
                    return replace(
                        node, arguments=(Limit(flwor, sum(filter(None, bounds)) + 1), *rest)
                    )
    return node


def _is_sorted(flwor: tree.Flwor) -> bool:
    return any(isinstance(clause, tree.OrderBy) for clause in flwor.clauses)


def _integer(expr: tree.Expr) -> int | None:
    is_small = isinstance(expr, tree.Literal) and expr.type == "integer" and len(expr.text) < 10
    return int(expr.text) if is_small and isinstance(expr, tree.Literal) else None


def _last_position(predicate: tree.Expr) -> int | None:
    match predicate:
        case tree.Binary(sign, tree.Variable(name), bound) if name == POSITION and sign in _AT_MOST:
            return _integer(bound.right if isinstance(bound, tree.Range) else bound)
    return _integer(predicate)
