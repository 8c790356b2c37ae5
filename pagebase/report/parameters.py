"""A view's parameters, and the series of runs that their values put a run in."""

import json
from collections.abc import Collection, Iterator, Mapping

from pagebase.errors import UsageError
from pagebase.query.formats.cells import cell_text
from pagebase.query.items import from_python
from pagebase.query.prepare import Query
from pagebase.query.syntax import extended, tree
from pagebase.query.syntax.names import Name
from pagebase.store import views
from pagebase.store.runs import Series
from pagebase.store.views import Select, View


def query_parameters(query: Query) -> tuple[str, ...]:
    """The external variables, then those that the query uses without declaring them."""
    prolog = [each for module in (query.main, *query.libraries) for each in module.prolog]
    declared = {d.name: d.external for d in prolog if isinstance(d, tree.VariableDeclaration)}
    external = [name for name, is_external in declared.items() if is_external]
    free = [name for name in _free_variables(query.main, set(declared)) if not name.uri]
    return tuple(dict.fromkeys(map(str, [*external, *free])))


def _free_variables(node: tree.Syntax, bound: set[Name]) -> Iterator[Name]:
    """A clause or a parameter adds to `bound`, for the rest of the expression that it is in."""
    if isinstance(node, tree.Variable) and node.name not in bound:
        yield node.name
    if isinstance(node, tree.Expr | tree.FunctionDeclaration | extended.Case):
        bound = set(bound)
    if isinstance(node, extended.WindowCondition):
        bound.update(name for _, name in node.variables)
    elif isinstance(node, tree.Parameter):
        bound.add(node.name)
    elif isinstance(node, extended.Case) and node.variable:
        bound.add(node.variable)
    for child in tree.children(node):
        yield from _free_variables(child, bound)
    if isinstance(node, tree.Clause):
        bound.update(filter(None, (getattr(node, each, None) for each in ("variable", "position"))))


def parameters_of(view: View, library: Mapping[str, View]) -> list[str]:
    """The view's own, then those of the views that it reads."""
    reached = [view]
    for each in reached:
        reached += [library[n] for n in each.reads if n in library and library[n] not in reached]
    return list(dict.fromkeys(name for each in reached for name in each.parameters))


def refuse_unknown_variables(select: Select, view: View, names: Collection[str]) -> None:
    """A mistyped name would quietly give the report for the default value."""
    known = parameters_of(view, views.current(select)) if names else []
    for name in names:
        if name not in known:
            own = ", ".join(f"${each}" for each in known) or "none"
            raise UsageError(f"the view {view.name!r} has no parameter ${name}; it has {own}")


def series_of(
    select: Select, view: View, variables: Mapping[str, object], collection: str | None
) -> Series:
    """Values count as text, so `--var n=5` and `variables={"n": 5}` are one series."""
    known = parameters_of(view, views.current(select)) if variables else []
    texts = {name: cell_text(from_python(variables[name])) for name in known if name in variables}
    return Series(view.name, json.dumps(texts, sort_keys=True), collection)
