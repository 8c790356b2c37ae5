"""A view's parameters, and the series of runs that their values put a run in."""

import json
from collections.abc import Collection, Mapping

from pagebase.query.language.parameters import parameters_of, refuse_unknown
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import from_python
from pagebase.store.catalog import views
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.runs import Series
from pagebase.store.catalog.views import View


def refuse_unknown_variables(select: Select, view: View, names: Collection[str]) -> None:
    if names:
        refuse_unknown(names, parameters_of(view, views.current(select)), f"the view {view.name!r}")


def series_of(
    select: Select, view: View, variables: Mapping[str, object], collection: str | None
) -> Series:
    """Values count as text, so `--var n=5` and `variables={"n": 5}` are one series."""
    known = parameters_of(view, views.current(select)) if variables else []
    texts = {name: cell_text(from_python(variables[name])) for name in known if name in variables}
    return Series(view.name, json.dumps(texts, sort_keys=True), collection)
