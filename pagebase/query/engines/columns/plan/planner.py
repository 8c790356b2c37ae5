"""The order in which a query's tree is rewritten."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pagebase.query.engines.columns.plan.filters import push_predicates, push_where
from pagebase.query.engines.columns.plan.labels import screen_labels
from pagebase.query.engines.columns.plan.loops import (
    inline_page_lists,
    limit_results,
    name_order_keys,
)
from pagebase.query.engines.columns.plan.lowering import Given, IsKnown, lower
from pagebase.query.engines.columns.plan.nodes import Traced
from pagebase.query.engines.columns.plan.page_local import split_page_local
from pagebase.query.engines.columns.plan.steps import merge_names, shorten_paths, stop_at_first
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree

# The rules of one pass are applied together, to each node after its children.
PASSES = (
    (inline_page_lists, merge_names, push_predicates, shorten_paths),
    (push_where, name_order_keys, limit_results),
    (stop_at_first, screen_labels),
)


def plan(query: Query, given: Given, is_known: IsKnown) -> tree.Expr:
    expr = lower(query, given, is_known)
    for rules in PASSES:
        expr = rewrite(rules, expr)
    # Parts run at once, which would shuffle the lines of a trace.
    if any(module.may_name("trace") for module in (query.main, *query.libraries)):
        if any(isinstance(node, Traced) for node in tree.walk(expr)):
            return expr
    split: tree.Expr = split_page_local(expr)
    return split


def rewrite(rules: tuple[Callable[[Any], Any], ...], node: Any) -> Any:
    """No rule changes a leaf, and half of all nodes are leaves."""
    if tree.children(node):
        node = tree.map_children(node, partial(rewrite, rules))
        for rule in rules:
            node = rule(node)
    return node
