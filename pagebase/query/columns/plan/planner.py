"""The order in which a query's tree is rewritten."""

from collections.abc import Mapping

from pagebase.query.columns.plan.filters import push_predicates, push_where
from pagebase.query.columns.plan.lowering import lower
from pagebase.query.columns.plan.page_local import split_page_local
from pagebase.query.columns.plan.steps import shorten_paths, stop_at_first
from pagebase.query.items import Value
from pagebase.query.prepare import Query
from pagebase.query.syntax import tree

_RULES = (push_predicates, shorten_paths, push_where, stop_at_first)


def plan(query: Query, variables: Mapping[str, Value]) -> tree.Expr:
    expr = lower(query, variables)
    for rule in _RULES:
        expr = tree.transform(expr, rule)
    split: tree.Expr = split_page_local(expr)
    return split
