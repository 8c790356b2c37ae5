"""Rules that give a path fewer or cheaper steps."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from pagebase.query.engines.columns.plan.filters import filtered
from pagebase.query.engines.columns.plan.nodes import AnyName, call, is_call
from pagebase.query.engines.columns.plan.overlap import descends, last_step, overlap_of
from pagebase.query.language.analysis.static_types import gives_nodes, is_plain_test
from pagebase.query.language.analysis.variables import (
    CONTEXT_ITEM,
    FOCUS,
    counts_focus,
    free_variables,
)
from pagebase.query.language.syntax import tree

_ANY_NODE = tree.KindTest("node")

_ANY_DESCENDANT = tree.Step("descendant", tree.NameTest(None, None))


def merge_names(node: Any) -> Any:
    """`h2 | h3` and `*[self::h2 or self::h3]` are each one step, which the names' lists answer."""
    match node:
        case tree.SetOperation("union", tree.Step() as left, tree.Step() as right):
            tests = (*_names_in(left.test), *_names_in(right.test))
            is_same = (left.axis, left.predicates) == (right.axis, right.predicates)
            if is_same and _names_in(left.test) and _names_in(right.test):
                if all(map(is_plain_test, left.predicates)):
                    return replace(left, test=AnyName("element", tests=tests), span=node.span)
        case tree.Step(axis, tree.NameTest(None, None), (first, *rest)) if axis != "attribute":
            if tests := _own_names(first):
                return replace(node, test=AnyName("element", tests=tests), predicates=tuple(rest))
            match first:
                case tree.GeneralComparison(
                    "=", tree.Call(_, (item,)) as name, tree.Literal("string", text)
                ):
                    if is_call(name, "local-name") and item == CONTEXT_ITEM:
                        return replace(node, test=tree.NameTest(None, text), predicates=tuple(rest))
    return node


def _own_names(predicate: tree.Expr) -> tuple[tree.NameTest, ...]:
    """The names in `[self::a or self::b]`; none for any other predicate."""
    match predicate:
        case tree.Step("self", test, ()):
            return _names_in(test)
        case tree.Logical("or", left, right) if _own_names(left) and _own_names(right):
            return _own_names(left) + _own_names(right)
    return ()


def _names_in(test: tree.NameTest | tree.KindTest) -> tuple[tree.NameTest, ...]:
    return (test,) if isinstance(test, tree.NameTest) else getattr(test, "tests", ())


def shorten_paths(node: Any) -> Any:
    """`//` never lists every node: `a//b` becomes `a/descendant::b`."""
    match node:
        case tree.Path(tree.Path(start, middle), last) if middle == tree.EVERYTHING_BELOW:
            return _below(start, last, node) or node
        case tree.Path(start, last) if start == tree.EVERYTHING_BELOW:
            return _below(CONTEXT_ITEM, last, node) or node
        case tree.Path(tree.Path(_, middle) as owners, tree.Step("attribute", test) as last) if (
            middle == _ANY_DESCENDANT
        ):
            return _path(filtered(owners, tree.Step("attribute", test)), last, node)
        case tree.Path(start, tree.Step() as last) if last != tree.EVERYTHING_BELOW:
            return _path(start, last, node)
        case tree.Path(start, tree.Filter(base, test)) if _is_separable(base, test):
            return filtered(_path(start, base, node), test)
    return node


def _is_separable(base: tree.Expr, test: tree.Expr) -> bool:
    """Whether `a/base[test]` is `(a/base)[test]`, which tests each node once and in one loop."""
    return gives_nodes(base) and is_plain_test(test)


def _path(start: tree.Expr, last: tree.Expr, like: tree.Expr) -> tree.Expr:
    if start == CONTEXT_ITEM and isinstance(last, tree.Step):
        return last
    return tree.Path(start, last, span=like.span)


def _below(start: tree.Expr, last: tree.Expr, like: tree.Expr) -> tree.Expr | None:
    """`start//last`, if there is a short way to it."""
    if counts_focus(last):
        return None
    match last:
        case tree.Step("child", _, predicates) if all(map(is_plain_test, predicates)):
            return _path(start, replace(last, axis="descendant"), like)
        case tree.Step("child", test):
            # Positions count among siblings, so go to the parents and down again.
            named = _path(start, tree.Step("descendant", test, span=last.span), like)
            tests = takewhile(is_plain_test, last.predicates)
            for each in (each for each in tests if free_variables(each) <= {FOCUS}):
                named = filtered(named, each)
            return _path(_path(named, tree.Step("parent", _ANY_NODE), like), last, like)
        case tree.Step("attribute", test):
            has_it = (tree.Step("attribute", test),)
            owners = tree.Step("descendant-or-self", tree.NameTest(None, None), has_it)
            return _path(_path(start, owners, like), last, like)
        case tree.SetOperation("union") | tree.Sequence((_, *_)):
            union: tree.Expr | None = None
            for branch in tree.children(last):
                assert isinstance(branch, tree.Expr)
                if not (found := _below(CONTEXT_ITEM, branch, branch)):
                    return None
                union = tree.SetOperation("union", union, found, span=last.span) if union else found
            return union and _path(start, union, like)
        case tree.Filter(base, test) if _is_separable(base, test):
            return (found := _below(start, base, like)) and filtered(found, test)
        case tree.Path(first, tree.Step() as rest):
            return (found := _below(start, first, like)) and _path(found, rest, like)
    return None


def stop_at_first(node: Any) -> Any:
    """One node proves that there is one: `[following::a]` becomes `[exists(following::a)]`."""
    match node:
        case tree.Step(predicates=predicates) if predicates:
            return replace(node, predicates=tuple(map(_unlisted, predicates)))
        case tree.Filter():
            return replace(node, predicate=_unlisted(node.predicate))
        case tree.Where() | tree.If():
            return replace(node, condition=_unlisted(node.condition))
        case tree.Logical():
            return tree.map_children(node, _unlisted)
        case tree.Call() if is_call(node, "not", "boolean"):
            return tree.map_children(node, _unlisted)
    return node


def _unlisted(condition: tree.Expr) -> tree.Expr:
    step = last_step(condition)
    if not step or (step is condition and step.axis == "parent"):
        return condition
    is_long = descends(condition) or overlap_of(condition).is_likely
    return call("exists", condition, like=condition) if is_long else condition
