"""Splits a query that is bound for Saxon into a page-local part and a global part.

The page-local part runs on a few pages at a time, in one worker for each core, so memory stays
bounded. Only values, never nodes, go on to the global part:

    count(collection()//a/f(.))    is    count($rows), where $rows is //a/f(.) of each run of pages
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from pagebase.query.engines.columns.plan.nodes import PAGE_SOURCES, call, is_call, is_page_source
from pagebase.query.engines.columns.values.item_types import CONCRETE_TYPES
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import FN, XS, Name
from pagebase.rows.items import Atomic, Node, Value

ROWS = Name("urn:pagebase:spreading", "rows", "pagebase-spreading")

_ROW = Name(ROWS.uri, "row", ROWS.prefix)
# These see beyond one run of pages, or give another answer in each.
_NOT_LOCAL = {
    *PAGE_SOURCES,
    *(
        Name(FN, local)
        for local in """uri-collection doc doc-available generate-id current-date current-dateTime
        current-time random-number-generator function-lookup trace""".split()  # noqa: SIM905
    ),
}
_TESTS = (tree.GeneralComparison, tree.ValueComparison, tree.Logical, tree.Quantified)


@dataclass(frozen=True)
class Split:
    local: Query
    rest: Query | None
    """Finds the results of `local` in the variable ROWS. None if those are the answer."""
    sorts_only: bool = False
    """Then each row is [keys..., result], and `rest` takes the keys and gives row numbers."""

    def sent(self, rows: list[Any]) -> Value:
        return tuple(row[:-1] for row in rows) if self.sorts_only else tuple(rows)


def split(query: Query) -> Split | None:
    nodes = [node for module in (query.main, *query.libraries) for node in tree.walk(module)]
    named = [node for node in nodes if isinstance(node, tree.Call | extended.FunctionReference)]
    beyond = [node for node in named if node.name in _NOT_LOCAL]
    if len(beyond) != 1 or any(map(_has_shared_state, nodes)):
        return None
    body = query.main.body
    assert body is not None
    if _is_local(body):
        return Split(query, None)
    # A subtype, or a name's namespace, would be lost on the way between two workers.
    types = (node.name for node in nodes if isinstance(node, tree.Call | tree.AtomicType))
    if any(name.uri == XS and name.local not in CONCRETE_TYPES for name in types):
        return None
    for part in _unconditional_parts(body):
        if found := _split_at(part, is_whole=part is body):
            local, rest, sorts_only = found
            return Split(_with_body(query, local), _global(query, part, rest), sorts_only)
    return None


def can_travel(value: Value) -> bool:
    """Whether a value means the same in another worker."""
    if isinstance(value, Node | Atomic):
        return isinstance(value, Atomic) and value.type in CONCRETE_TYPES
    if isinstance(value, dict):
        return all(map(can_travel, [*value, *value.values()]))
    return not isinstance(value, tuple | list) or all(map(can_travel, value))


def _has_shared_state(node: tree.Syntax) -> bool:
    """A global variable may hold a constructed node, which each run would make anew."""
    if isinstance(node, tree.VariableDeclaration) and node.value:
        makers = (tree.DirectElement, tree.Computed, tree.Call, extended.DynamicCall)
        return any(isinstance(each, makers) for each in tree.walk(node.value))
    return isinstance(node, extended.ContextDeclaration)


def _unconditional_parts(expr: tree.Expr) -> Iterator[tree.Expr]:
    """The expression, and those within it that are evaluated once, with no local variable."""
    yield expr
    match expr:
        case tree.Flwor((tree.For(_, inner) | tree.Let(_, inner), *_)):
            yield from _unconditional_parts(inner)
        case tree.Filter(inner) | tree.SimpleMap(inner):
            yield from _unconditional_parts(inner)
        case tree.Call() | tree.Sequence() | tree.DirectElement() | tree.Arithmetic():
            for child in tree.children(expr):
                if isinstance(child, tree.Expr):
                    yield from _unconditional_parts(child)


def _counts_focus(node: tree.Syntax) -> bool:
    match node:
        case tree.Call(name) | extended.FunctionReference(name) if (
            name.uri == FN and name.local in ("position", "last")
        ):
            return True
        case tree.Step():
            return False
        case tree.Path(inner) | tree.SimpleMap(inner) | tree.Filter(inner):
            return _counts_focus(inner)
    return any(map(_counts_focus, tree.children(node)))


def _is_local(expr: tree.Expr) -> bool:
    """Whether its value on all pages is its values on each run of them, end to end."""
    match expr:
        case tree.Path(left, right):
            return _gives_page_nodes(left) and not _counts_focus(right)
        case tree.SimpleMap(left, right):
            return _is_local(left) and not _counts_focus(right)
        case tree.Filter(base, predicate):
            is_test = isinstance(predicate, _TESTS) or _is_navigation(predicate)
            is_test = is_test or is_call(predicate, "not", "contains", "matches", "starts-with")
            return is_test and _is_local(base) and not _counts_focus(predicate)
        case tree.Flwor(clauses):
            return len(_local_clauses(clauses)) == len(clauses)
    return is_page_source(expr)


def _gives_page_nodes(expr: tree.Expr) -> bool:
    match expr:
        case tree.Path(left, right):
            return _gives_page_nodes(left) and _is_navigation(right)
        case tree.Filter(base):
            return _gives_page_nodes(base) and _is_local(expr)
    return isinstance(expr, tree.Call) and _is_local(expr)


def _is_navigation(expr: tree.Expr) -> bool:
    match expr:
        case tree.Path(left, right) | tree.SetOperation(_, left, right):
            return _is_navigation(left) and _is_navigation(right)
        case tree.Filter(base):
            return _is_navigation(base)
    return isinstance(expr, tree.Step)


def _local_clauses(clauses: tuple[tree.Clause, ...]) -> tuple[tree.Clause, ...]:
    first = clauses[0]
    if isinstance(first, tree.For) and not (first.position or first.allowing_empty):
        if _is_local(first.source):
            kinds = (tree.For, tree.Let, tree.Where, extended.Window)
            return tuple(takewhile(lambda clause: isinstance(clause, kinds), clauses))
    return ()


def _split_at(part: tree.Expr, *, is_whole: bool) -> tuple[tree.Expr, tree.Expr, bool] | None:
    """The page-local expression, and what takes the place of `part`."""
    if isinstance(part, tree.Flwor) and (local := _local_clauses(part.clauses)):
        later = part.clauses[len(local) :]
        if later and not any(isinstance(clause, extended.Window) for clause in local):
            if len(later) == 1 and isinstance(later[0], tree.OrderBy):
                return *_split_sort(local, later[0], part.result, is_whole), is_whole
            return *_split_tuples(local, later, part.result), False
    match part:
        case tree.Call(_, (counted,)) if is_call(part, "count") and _is_local(counted):
            return part, call("sum", tree.Variable(ROWS)), False
    if _is_local(part) and not _gives_page_nodes(part):
        return part, tree.Variable(ROWS), False
    return None


def _member(index: int) -> tree.Expr:
    return tree.Lookup(tree.Variable(_ROW), tree.Literal("integer", str(index + 1)))


def _split_sort(
    local: tuple[tree.Clause, ...], order: tree.OrderBy, result: tree.Expr, by_number: bool
) -> tuple[tree.Expr, tree.Expr]:
    row = tree.ArrayConstructor((*(call("data", key.value) for key in order.keys), result))
    keys = tuple(replace(key, value=_member(index)) for index, key in enumerate(order.keys))
    number = Name(ROWS.uri, "number", ROWS.prefix)
    clauses = (tree.For(_ROW, tree.Variable(ROWS), number), replace(order, keys=keys))
    answer = tree.Variable(number) if by_number else _member(len(keys))
    return tree.Flwor(local, row), tree.Flwor(clauses, answer)


def _split_tuples(
    local: tuple[tree.Clause, ...], later: tuple[tree.Clause, ...], result: tree.Expr
) -> tuple[tree.Expr, tree.Expr]:
    """Each tuple travels as an array of the variables that are used later."""
    nodes = [node for part in (*later, result) for node in tree.walk(part)]
    counted = {
        id(node.arguments[0])
        for node in nodes
        if is_call(node, "count") and isinstance(node, tree.Call) and node.arguments
    }
    keys = {node.variable for node in nodes if isinstance(node, tree.GroupKey)}
    uses = [node for node in nodes if isinstance(node, tree.Variable)]
    read = {use.name for use in uses if id(use) not in counted}
    bound = (getattr(clause, field, None) for clause in local for field in ("variable", "position"))
    names = [name for name in dict.fromkeys(bound) if name in keys | {use.name for use in uses}]

    def export(name: Name) -> tree.Expr:
        if name in keys:
            return call("data", tree.Variable(name))
        one = tree.Literal("integer", "1")
        return tree.Variable(name) if name in read else tree.SimpleMap(tree.Variable(name), one)

    lets = (tree.Let(name, _member(index)) for index, name in enumerate(names))
    rest = tree.Flwor((tree.For(_ROW, tree.Variable(ROWS)), *lets, *later), result)
    return tree.Flwor(local, tree.ArrayConstructor(tuple(map(export, names)))), rest


def _with_body(query: Query, body: tree.Expr) -> Query:
    return replace(query, main=replace(query.main, body=body))


def _global(query: Query, part: tree.Expr, stand_in: tree.Expr) -> Query:
    def replaced(node: Any) -> Any:
        return stand_in if node is part else tree.map_children(node, replaced)

    main = replaced(query.main)
    declaration = tree.VariableDeclaration(ROWS, None, external=True)
    return replace(query, main=replace(main, prolog=(*main.prolog, declaration)))
