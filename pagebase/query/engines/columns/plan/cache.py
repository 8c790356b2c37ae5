"""Keeps the plans of recent queries. A plan depends on no page and on no variable's value."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pagebase.query.engines.columns.plan.lowering import Given, IsKnown
from pagebase.query.engines.columns.plan.planner import plan
from pagebase.query.language.prepare import Query
from pagebase.query.language.recent import Recent
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name

_plans = Recent[tree.Expr]()


@tree.syntax
class _Placeholder(tree.Expr):
    name: Name


@dataclass
class _Trees:
    """In a key, it is compared but not hashed, which would walk the trees every time."""

    query: Query

    def __hash__(self) -> int:
        return 0


def cached_plan(query: Query, names: Collection[str], given: Given, is_known: IsKnown) -> tree.Expr:
    """`names` are those of the variables for which `given` has a value."""

    def placeholder(name: Name) -> tree.Expr | None:
        return _Placeholder(name) if str(name) in names else None

    def filled(node: Any) -> Any:
        return given(node.name) if isinstance(node, _Placeholder) else node

    # Trees are equal whatever their prefixes and positions. Their sources tell those apart.
    sources = tuple(each.span.source for each in (query.main, *query.libraries) if each.span)
    expr = _plans.get(
        (sources, frozenset(names), _Trees(query)),
        sum(len(source.text) for source in sources),
        lambda: plan(query, placeholder, is_known),
    )
    return tree.transform(expr, filled) if names else expr
