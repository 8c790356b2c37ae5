"""A view's parameters, and the series of runs that their values put a run in."""

import json
from collections.abc import Collection, Mapping

from pagebase.errors import UsageError
from pagebase.query.formats.cells import cell_text
from pagebase.query.items import from_python
from pagebase.store import views
from pagebase.store.runs import Series
from pagebase.store.views import Select, View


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
