"""Rules that move each test as close as it can go to where its items come from."""

from dataclasses import replace
from typing import Any

from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.language.analysis.page_locality import is_plain_loop
from pagebase.query.language.analysis.static_types import gives_nodes, is_plain_test
from pagebase.query.language.analysis.variables import (
    CONTEXT_ITEM,
    FOCUS_NAMES,
    free_variables,
)
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name


def conjuncts(condition: tree.Expr) -> list[tree.Expr]:
    if isinstance(condition, tree.Logical) and condition.operator == "and":
        return [*conjuncts(condition.left), *conjuncts(condition.right)]
    return [condition]


def _as_test(condition: tree.Expr) -> tree.Expr:
    return condition if is_plain_test(condition) else call("boolean", condition, like=condition)


def _split(predicate: tree.Expr) -> list[tree.Expr]:
    """`[a and b]` is `[a][b]`, if neither counts positions."""
    if not is_plain_test(predicate):
        return [predicate]
    return [_nested(_as_test(each)) for each in conjuncts(predicate)]


def _nested(test: tree.Expr) -> tree.Expr:
    """`[a/@b = 'c']` is `[a[@b = 'c']]`, and `[a/b]` is `[a[b]]`, which the index can answer."""
    match test:
        case tree.GeneralComparison(
            "=", tree.Path(left, tree.Step("attribute" | "child") as last), value
        ):
            if gives_nodes(left) and not free_variables(value) & FOCUS_NAMES:
                return _nested(filtered(left, replace(test, left=last)))
        case tree.Path(
            tree.Step("child") | tree.Path(_, tree.Step("child")) as left, tree.Step() as last
        ):
            return _nested(filtered(left, last))
    return test


def filtered(base: tree.Expr, predicate: tree.Expr) -> tree.Expr:
    """`(a/b)[@c]` becomes `a/b[@c]`."""
    if is_plain_test(predicate):
        match base:
            case tree.Step():
                return replace(base, predicates=(*base.predicates, predicate))
            case tree.Path(_, tree.Step() as last):
                return replace(base, right=filtered(last, predicate))
    return tree.Filter(base, predicate, span=base.span)


def push_predicates(node: Any) -> Any:
    match node:
        case tree.Step(predicates=predicates) if predicates:
            return replace(node, predicates=tuple(p for each in predicates for p in _split(each)))
        case tree.Filter(base, predicate):
            for each in _split(predicate):
                base = filtered(base, each)
            return replace(base, span=node.span)
    return node


def push_where(node: Any) -> Any:
    """Makes conditions predicates, where indexes and joins find them.

    for $a in //a let $t := f($a) where $a/@href = $x
    becomes    for $a in //a[@href = $x] let $t := f($a)
    """
    if not isinstance(node, tree.Flwor):
        return node
    clauses: list[tree.Clause] = []
    for clause in node.clauses:
        if isinstance(clause, tree.Where):
            for condition in conjuncts(clause.condition):
                _place(condition, clauses)
        else:
            clauses.append(clause)
    return replace(node, clauses=tuple(clauses))


def _place(condition: tree.Expr, clauses: list[tree.Clause]) -> None:
    """A condition never passes another, which may be guarding it against an error."""
    needs = free_variables(condition)
    index = len(clauses)
    while index > 1 and isinstance(before := clauses[index - 1], tree.Let):
        if before.variable in needs:
            break
        index -= 1
    loop = clauses[index - 1]
    if is_plain_loop(loop) and loop.variable in needs and not needs & FOCUS_NAMES:
        predicate = _with_focus_for(loop.variable, condition)
        if loop.variable not in free_variables(predicate):
            clauses[index - 1] = replace(loop, source=filtered(loop.source, _as_test(predicate)))
            return
    clauses.insert(index, tree.Where(condition))


def _with_focus_for(variable: Name, node: Any) -> Any:
    """Writes `.` for the variable, wherever the focus is still the outermost one."""
    match node:
        case tree.Variable(name) if name == variable:
            return CONTEXT_ITEM
        case tree.Path(tree.Variable(name), tree.Step() as step) if name == variable:
            return step
        case tree.Path() | tree.SimpleMap():
            return replace(node, left=_with_focus_for(variable, node.left))
        case tree.Filter():
            return replace(node, base=_with_focus_for(variable, node.base))
        case tree.Step():
            return node
    return tree.map_children(node, lambda child: _with_focus_for(variable, child))
