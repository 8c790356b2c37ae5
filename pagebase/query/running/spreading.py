"""Splits a query that is bound for Saxon into a page-local part and a global part.

The page-local part runs on a few pages at a time, in one worker for each core, so memory stays
bounded. Only values, never nodes, go on to the global part:

    count(collection()//a/f(.))    is    count($rows), where $rows is //a/f(.) of each run of pages
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pagebase.query.engines.columns.plan.nodes import call, is_call
from pagebase.query.engines.columns.plan.types import CONCRETE_TYPES
from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.analysis.page_locality import (
    DIFFER_BY_RUN,
    gives_own_nodes,
    local_clauses,
    local_source,
    substituted,
)
from pagebase.query.language.analysis.variables import bound_by, free_in_order, free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import XS, Name
from pagebase.rows.items import Atomic, Node, Value

ROWS = Name("urn:pagebase:spreading", "rows", "pagebase-spreading")

_ROW = Name(ROWS.uri, "row", ROWS.prefix)


@dataclass(frozen=True)
class Split:
    local: Query
    rest: Query | None
    """Finds the results of `local` in the variable ROWS. None if those are the answer."""
    sorts_only: bool = False
    """Then each row is [keys..., result], and `rest` takes the keys and gives row numbers."""

    def sent(self, rows: list[Any]) -> Value:
        return tuple(row[:-1] for row in rows) if self.sorts_only else tuple(rows)


def split(query: Query, variables: Mapping[str, Value]) -> Split | None:
    nodes = [node for module in (query.main, *query.libraries) for node in tree.walk(module)]
    # The one that is allowed is the call that lists the pages.
    beyond = [node for node in nodes if function_of(node) in DIFFER_BY_RUN]
    if len(beyond) != 1 or any(map(_has_shared_state, nodes)):
        return None
    body = query.main.body
    assert body is not None
    is_closed = all(map(can_travel, variables.values()))
    if local_source(body, is_closed=is_closed):
        return Split(query, None)
    # A subtype, or a name's namespace, would be lost on the way between two workers.
    types = (node.name for node in nodes if isinstance(node, tree.Call | tree.AtomicType))
    if any(name.uri == XS and name.local not in CONCRETE_TYPES for name in types):
        return None
    for part in _unconditional_parts(body):
        if found := _split_at(part, is_whole=part is body, is_closed=is_closed):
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


def _split_at(
    part: tree.Expr, *, is_whole: bool, is_closed: bool
) -> tuple[tree.Expr, tree.Expr, bool] | None:
    """The page-local expression, and what takes the place of `part`."""
    match part:
        case tree.Flwor(clauses, result):
            _, local = local_clauses(clauses, is_closed=is_closed)
            later = clauses[len(local) :]
            if local and later and not any(isinstance(each, extended.Window) for each in local):
                if len(later) == 1 and isinstance(later[0], tree.OrderBy):
                    return *_split_sort(local, later[0], result, is_whole), is_whole
                return *_split_tuples(local, later, result), False
        case tree.Call(_, (counted,)) if is_call(part, "count"):
            if local_source(counted, is_closed=is_closed):
                return part, call("sum", tree.Variable(ROWS)), False
    if local_source(part, is_closed=is_closed) and not gives_own_nodes(part):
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
    uses = (node for node in nodes if isinstance(node, tree.Variable))
    read = {use.name for use in uses if id(use) not in counted}
    read |= {node.variable for node in nodes if isinstance(node, tree.GroupKey)}
    # Only a key that no clause sees before the grouping can travel atomized.
    keys = free_variables(later[0]) if isinstance(later[0], tree.GroupBy) else frozenset()
    used = free_in_order((*later, result))
    bound = dict.fromkeys(name for clause in local for name in bound_by(clause))
    names = [name for name in bound if name in used]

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
    main = substituted(query.main, part, stand_in)
    declaration = tree.VariableDeclaration(ROWS, None, external=True)
    return replace(query, main=replace(main, prolog=(*main.prolog, declaration)))
